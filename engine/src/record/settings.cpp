#include "record/settings.hpp"

#include "os/spin_lock.hpp"
#include "os/system.hpp"
#include "stats/arithmetic.hpp"

#include <bit>
#include <mutex>

namespace perfring::detail {

constinit std::uint32_t recording_session = 0;
constinit std::atomic<std::uint64_t> spans_without_lane = 0;

namespace {

constinit SpinLock settings_lock;
constinit std::atomic<Settings*> current = nullptr;
constinit std::uint32_t last_generation = 0;
constinit std::uint32_t last_session = 0;

PerfClock steady_clock() noexcept {
    return {[](void*) { return os::steady_ns(); }, nullptr, NS_PER_SECOND};
}

} // namespace

Settings::Settings(const Config& config) noexcept
    : buffer_bytes(std::bit_ceil(config.thread_buffer_bytes)), heap(config.memory),
      evidence(config.clock.reader() == nullptr),
      clock_(config.clock.reader() != nullptr ? config.clock : steady_clock()),
      uses_counter_(config.clock.reader() == nullptr && os::counter_is_trustworthy()) {}

bool Settings::publish() noexcept {
    const std::scoped_lock guard(settings_lock);
    if (current.load() != nullptr) {
        return false;
    }
    generation_ = ++last_generation;
    spans_without_lane.store(0);
    current.store(this);
    return true;
}

void Settings::withdraw() noexcept {
    if (current.load() != this) {
        return;
    }
    set_recording(false);
    current.store(nullptr);
    // A writer sets its flag before it looks at `current`: either it saw null or it is seen here.
    for (const Lane* lane : all_lanes()) {
        while (lane->in_use.load()) {
            std::this_thread::yield();
        }
    }
}

Settings* Settings::published() noexcept {
    return current.load();
}

void Settings::set_recording(bool on) noexcept {
    const std::scoped_lock guard(settings_lock);
    if (current.load() != this || on == (session() != 0)) {
        return;
    }
    if (on) {
        last_session = last_session % UINT32_MAX + 1;
    }
    session_.store(on ? last_session : 0);
    for (Lane* lane : all_lanes()) {
        lane->interrupt();
    }
    std::atomic_ref(recording_session).store(session());
}

std::uint64_t Settings::ticks_per_second() const noexcept {
    return uses_counter_ ? os::counter_rate() : clock_.ticks_per_second();
}

} // namespace perfring::detail
