// What Windows tells of who has the cores: only the CPU time of the game's own threads.
#include "base/arithmetic.hpp"
#include "os/counter.hpp"
#include "os/worker.hpp"
#include "stacks/core_meter.hpp"
#include "stacks/throttle_meter.hpp"
#include "stacks/windows/thread_handle.hpp"

#include <algorithm>

namespace perfring::detail::stacks {
namespace {

/// CPU times may move in steps of a tick, so its progress is that since the restart.
class ThreadTimeMeter final : public CoreMeter {
public:
    void restart(SystemThreadId frame_thread) noexcept override {
        frame_thread_ = frame_thread;
        restarted_ns_ = os::steady_ns();
        first_read_ns_ = 0;
        progress_ = {};
    }
    Progress read_threads() noexcept override;
    CoreUse read_rivals() noexcept override { return {}; }

private:
    /// Each thread takes a system call to read, and most looks at a frame are over sooner than
    /// this.
    static constexpr std::uint64_t GAP_NS = 2 * NS_PER_MS;
    static constexpr std::size_t MOST_THREADS = 256;

    SystemThreadId frame_thread_{};
    std::uint64_t restarted_ns_ = 0;
    std::uint64_t first_read_ns_ = 0;
    Progress progress_{};
    std::array<ThreadHandle, MOST_THREADS> room_;
    std::span<ThreadHandle> threads_;
    std::array<std::uint64_t, MOST_THREADS> first_cpu_ns_{};
};

CoreMeter::Progress ThreadTimeMeter::read_threads() noexcept {
    const std::uint64_t now_ns = os::steady_ns();
    if (now_ns < std::max(restarted_ns_, first_read_ns_ + progress_.elapsed_ns) + GAP_NS) {
        return progress_;
    }
    if (first_read_ns_ == 0) {
        first_read_ns_ = now_ns;
        threads_ = ThreadHandle::open_all(room_);
        std::ranges::transform(threads_, first_cpu_ns_.begin(), &ThreadHandle::cpu_ns);
        return progress_;
    }
    progress_ = {.elapsed_ns = now_ns - first_read_ns_};
    for (std::size_t index = 0; index < threads_.size(); ++index) {
        const ThreadHandle& thread = threads_[index];
        const std::uint64_t used_ns = excess(thread.cpu_ns(), first_cpu_ns_[index]);
        if (thread.id() == frame_thread_) {
            progress_.frame_thread_ns = used_ns;
        } else if (used_ns > progress_.busiest_ns &&
                   thread.name().data() != os::Worker::THREAD_NAME) {
            progress_.busiest = thread.id();
            progress_.busiest_ns = used_ns;
        }
    }
    return progress_;
}

/// A job object can limit the CPU too, but does not count the time that it held a process still.
class NoThrottleMeter final : public ThrottleMeter {
public:
    void read() override {}
    [[nodiscard]] std::uint64_t throttled_ns(std::uint64_t, std::uint64_t) const noexcept override {
        return 0;
    }
};

} // namespace

std::unique_ptr<CoreMeter> CoreMeter::make() {
    return std::make_unique<ThreadTimeMeter>();
}

std::unique_ptr<ThrottleMeter> ThrottleMeter::make() {
    return std::make_unique<NoThrottleMeter>();
}

} // namespace perfring::detail::stacks
