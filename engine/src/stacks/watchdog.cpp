#include "stacks/watchdog.hpp"

#include "os/counter.hpp"
#include "stats/arithmetic.hpp"

#include <poll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace perfring::detail {
namespace {

/// Looks are this far apart, or a 32nd of the time that the frame has been late if that is more.
constexpr std::uint64_t LEAST_GAP_NS = NS_PER_MS;
/// How soon it sees that a very long frame has ended.
constexpr std::uint64_t LONGEST_SLEEP_NS = 50 * NS_PER_MS;

timespec timespec_of(std::uint64_t ns) noexcept {
    return {static_cast<time_t>(ns / NS_PER_SECOND), static_cast<long>(ns % NS_PER_SECOND)};
}

} // namespace

bool Watchdog::start() noexcept {
    alarm_ = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    const auto run = [](void* self) -> void* {
        static_cast<Watchdog*>(self)->run();
        return nullptr;
    };
    return alarm_ >= 0 && thread_.start(run, this);
}

void Watchdog::stop() noexcept {
    watched_frame_start_ns.store(0);
    if (thread_.running()) {
        stopping_.store(true);
        set_alarm(1);
        thread_.join();
    }
    if (has_alarm()) {
        ::close(std::exchange(alarm_, -1));
    }
}

void Watchdog::set_alarm(std::uint64_t at_ns) const noexcept {
    const itimerspec when{{}, timespec_of(at_ns)};
    timerfd_settime(alarm_, TFD_TIMER_ABSTIME, &when, nullptr);
}

void Watchdog::watch(const StackSource::Frame& frame) noexcept {
    const std::uint64_t due_ns = frame.late_ns != 0 ? frame.start_ns + frame.late_ns : 0;
    const SampledThread thread = SampledThread::calling();
    // Whoever reads the same start before and after the rest has read it all for one frame.
    watched_frame_start_ns.store(0);
    due_ns_.store(due_ns, std::memory_order_release);
    thread_id_.store(thread.id, std::memory_order_release);
    stack_top_.store(thread.stack_top, std::memory_order_release);
    cpu_clock_.store(thread.cpu_clock, std::memory_order_release);
    watched_frame_start_ns.store(due_ns != 0 ? frame.start_ns : 0, std::memory_order_release);
    set_alarm(due_ns);
}

bool Watchdog::has_alarm() const noexcept {
    itimerspec left{};
    return timerfd_gettime(alarm_, &left) == 0;
}

void Watchdog::sleep(std::uint64_t most_ns) noexcept {
    pollfd alarm{alarm_, POLLIN, 0};
    const timespec most = timespec_of(most_ns);
    if (ppoll(&alarm, 1, &most, nullptr) <= 0) {
        return;
    }
    std::uint64_t rings = 0;
    if (!has_alarm() || (read(alarm_, &rings, sizeof rings) < 0 && errno != EAGAIN)) {
        obstacle_.store(CpuTrap::Obstacle::no_timer);
        stopping_.store(true);
    }
}

void Watchdog::sample(const SampledThread& thread, std::uint64_t start_ns,
                      std::uint64_t due_ns) noexcept {
    const auto goes_on = [&] {
        return watched_frame_start_ns.load() == start_ns && recording() && !stopping_.load();
    };
    CpuTrap trap(thread, start_ns);
    std::uint64_t counted_ns = due_ns;
    const auto count_until = [&](std::uint64_t ns) {
        return excess(ns, std::exchange(counted_ns, std::max(counted_ns, ns)));
    };
    // A trap springs less often than a look is taken, so its sample stands for several.
    std::uint64_t running_ns = 0;
    const auto empty_trap = [&] {
        if (std::optional<Snapshot> snapshot = trap.take()) {
            snapshot->ns = std::exchange(running_ns, 0) + count_until(snapshot->at_ns);
            sink_(*snapshot);
        }
    };

    CpuTrap::Obstacle obstacle = CpuTrap::Obstacle::none;
    bool ever_set = false;
    for (std::uint64_t next_ns = 0; goes_on(); empty_trap()) {
        const std::uint64_t now_ns = os::steady_ns();
        if (now_ns >= next_ns) {
            next_ns = now_ns + std::max(LEAST_GAP_NS, excess(now_ns, due_ns) / 32);
            ThreadProbe::Look look = probe_.look(thread.id, thread.stack_top);
            if (look.is_running) {
                running_ns += count_until(now_ns);
                obstacle = trap.set(
                    parse_blocked_signals(probe_.read(thread.id, "status")).value_or(UINT64_MAX));
                ever_set |= obstacle == CpuTrap::Obstacle::none;
            } else if (look.blocked && goes_on()) {
                look.blocked->frame_start_ns = start_ns;
                look.blocked->at_ns = now_ns;
                look.blocked->ns = count_until(now_ns);
                sink_(*look.blocked);
            }
        }
        sleep(std::min(next_ns - now_ns, LONGEST_SLEEP_NS));
    }
    // A game blocks every signal for a moment now and then, which is no reason to complain.
    const bool is_lasting =
        obstacle != CpuTrap::Obstacle::signal_blocked || running_ns >= 10 * LEAST_GAP_NS;
    obstacle_.store(!ever_set && is_lasting ? obstacle : CpuTrap::Obstacle::none);
}

void Watchdog::run() noexcept {
    for (std::uint64_t done_ns = 0; !stopping_.load();) {
        const std::uint64_t start_ns = watched_frame_start_ns.load();
        const std::uint64_t due_ns = due_ns_.load();
        const SampledThread thread{thread_id_.load(), stack_top_.load(), cpu_clock_.load()};
        if (start_ns == 0 || start_ns == done_ns || os::steady_ns() < due_ns) {
            sleep(NS_PER_SECOND);
            continue;
        }
        sampling_.store(done_ns = start_ns);
        sample(thread, start_ns, due_ns);
        sampling_.store(0);
    }
}

} // namespace perfring::detail
