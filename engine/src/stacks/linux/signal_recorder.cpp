#include <perfring/span.hpp>

#include "lanes/evidence_meter.hpp"
#include "os/counter.hpp"
#include "os/process.hpp"
#include "stacks/flight_recorder.hpp"
#include "stacks/linux/cpu_clocks.hpp"
#include "stacks/linux/process_memory.hpp"
#include "stacks/linux/sampling_signal.hpp"

#include <sys/utsname.h>

#include <cstring>

namespace perfring::detail::stacks {
namespace {

constexpr std::uint64_t WANTED_PERIOD_NS = 4 * NS_PER_MS;
/// A copy of the whole stack would cost too much in every frame.
constexpr std::size_t HEALTHY_STACK_BYTES = std::size_t{32} << 10U;
/// A game blocks every signal for a moment now and then. That is no reason to complain.
constexpr std::uint64_t LASTING_NS = 100 * NS_PER_MS;

/// Before Linux 5.10, a timer could fire inside a system call that was about to sleep.
bool cpu_timers_never_interrupt_calls() noexcept {
    utsname system{};
    uname(&system);
    return strverscmp(system.release, "5.10") >= 0;
}

std::uint64_t kernel_tick_ns() noexcept {
    timespec tick{};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    return std::clamp(to_unsigned(tick.tv_nsec), NS_PER_MS, 10 * NS_PER_MS);
}

/// The FlightRecorder for Linux. Each signal takes a sample and arms the timer for the next. So if
/// the game installs a handler of its own, that gets one stray call at most.
class SignalRecorder final : public FlightRecorder {
public:
    explicit SignalRecorder(MessageQueue<Snapshot>& queue) noexcept : queue_(queue) {}

    void follow(std::uint64_t start_ns, std::uint64_t due_ns) noexcept override;
    void stop() noexcept override;
    [[nodiscard]] std::uint64_t period_ns() const noexcept override {
        return rounded_up(WANTED_PERIOD_NS);
    }
    [[nodiscard]] std::optional<std::uint64_t> cpu_time_error_ns() const noexcept override {
        return std::nullopt;
    }
    [[nodiscard]] std::optional<std::uint64_t> last_running_ns() const noexcept override {
        return obstacle_.load() == Obstacle::none ? std::optional(last_running_ns_.load())
                                                  : std::nullopt;
    }
    [[nodiscard]] std::uint64_t last_dropped_ns() const noexcept override {
        return last_dropped_ns_;
    }
    [[nodiscard]] std::uint64_t samples_taken() const noexcept override { return taken_; }
    [[nodiscard]] std::uint64_t cpu_ns() const noexcept override { return cpu_ns_; }
    void report(Diagnostics& diagnostics) const noexcept override;

    /// It runs in the signal handler.
    void take_sample(Snapshot& snapshot) noexcept;

private:
    enum class Obstacle : std::uint8_t { none, old_kernel, signal_taken, signal_blocked, no_timer };

    [[nodiscard]] Obstacle keep_sampling() noexcept;
    [[nodiscard]] std::uint64_t rounded_up(std::uint64_t ns) const noexcept {
        return (ns + tick_ns_ - 1) / tick_ns_ * tick_ns_;
    }
    void arm(std::uint64_t period_ns) noexcept;

    MessageQueue<Snapshot>& queue_;
    os::ForkWatch fork_;
    const bool is_kernel_safe_ = cpu_timers_never_interrupt_calls();
    const std::uint64_t tick_ns_ = kernel_tick_ns();
    // These two change only while the handler is shut out.
    std::optional<SamplingTimer> timer_;
    SampledThread thread_{};

    std::atomic<std::uint64_t> frame_start_ns_ = 0;
    std::atomic<std::uint64_t> due_ns_ = 0;
    std::atomic<std::uint64_t> armed_period_ns_ = 0; // 0 if the timer is not armed
    std::atomic<std::uint64_t> last_running_ns_ = 0;
    std::atomic<std::uint64_t> last_dropped_ns_ = 0;
    std::atomic<std::uint64_t> taken_ = 0;
    std::atomic<std::uint64_t> cpu_ns_ = 0;
    std::atomic<Obstacle> obstacle_ = Obstacle::none;
    std::atomic<Obstacle> lasting_obstacle_ = Obstacle::none;
    std::uint64_t obstacle_since_ns_ = 0;
    std::uint64_t armed_at_ns_ = 0;
    StackBytes stack_{};
};

constinit std::atomic<SignalRecorder*> active_recorder = nullptr;
constinit std::atomic<unsigned> handlers_running = 0;

void SignalRecorder::arm(std::uint64_t period_ns) noexcept {
    armed_period_ns_.store(period_ns);
    if (const std::optional<timer_t> timer = timer_ ? timer_->handle() : std::nullopt) {
        SamplingTimer::arm(*timer, period_ns - tick_ns_);
    }
}

void SignalRecorder::take_sample(Snapshot& snapshot) noexcept {
    snapshot.weight_ns = armed_period_ns_.exchange(0);
    if (snapshot.weight_ns == 0 || !recording()) {
        return;
    }
    const std::uint64_t late_ns = excess(snapshot.at_ns, due_ns_.load());
    snapshot.thread = thread_.id;
    snapshot.frame_start_ns = frame_start_ns_.load();
    snapshot.in_wait = frame_thread_waits.began_ns.load(std::memory_order_relaxed) != 0;
    copy_stack(snapshot, thread_.stack_top,
               std::span(stack_).first(late_ns != 0 ? stack_.size() : HEALTHY_STACK_BYTES));
    if (!push_snapshot(queue_, snapshot)) {
        last_dropped_ns_.store(snapshot.at_ns);
    }
    ++taken_;
    last_running_ns_.store(snapshot.at_ns);
    // A very long frame needs no more than a few hundred samples.
    arm(rounded_up(std::max(WANTED_PERIOD_NS, late_ns / 64)));
    cpu_ns_ += os::steady_ns() - snapshot.at_ns;
}

SignalRecorder::Obstacle SignalRecorder::keep_sampling() noexcept {
    if (!is_kernel_safe_) {
        return Obstacle::old_kernel;
    }
    if (sigset_t blocked{}; pthread_sigmask(SIG_BLOCK, nullptr, &blocked) == 0 &&
                            sigismember(&blocked, SAMPLING_SIGNAL) != 0) {
        return Obstacle::signal_blocked;
    }
    if (const SampledThread thread = ThreadSampler::calling_thread();
        !timer_ || thread.id != thread_.id) {
        stop();
        thread_ = thread;
        if (!timer_.emplace(thread.id, SamplingTimer::Purpose::frame_thread).handle()) {
            return Obstacle::no_timer;
        }
        active_recorder.store(this);
    }
    if (!take_sampling_signal()) {
        return Obstacle::signal_taken;
    }
    block_sampling_in_crash_handlers();
    // The signal may have gone astray, to a handler or a sigwait that the game had for a moment.
    const std::uint64_t now_ns = frame_start_ns_.load();
    const bool is_silent =
        excess(now_ns, std::max(last_running_ns_.load(), armed_at_ns_)) > NS_PER_SECOND;
    if (armed_period_ns_.load() != period_ns() || is_silent) {
        armed_at_ns_ = now_ns;
        arm(period_ns());
    }
    return Obstacle::none;
}

void SignalRecorder::follow(std::uint64_t start_ns, std::uint64_t due_ns) noexcept {
    due_ns_.store(due_ns);
    frame_start_ns_.store(start_ns);
    const Obstacle obstacle = keep_sampling();
    if (obstacle_.exchange(obstacle) != obstacle) {
        obstacle_since_ns_ = start_ns;
    }
    if (obstacle != Obstacle::none) {
        stop();
        if (start_ns - obstacle_since_ns_ >= LASTING_NS) {
            lasting_obstacle_.store(obstacle);
        }
    }
}

void SignalRecorder::stop() noexcept {
    if (!timer_ || fork_.is_in_child()) {
        return;
    }
    active_recorder.store(nullptr);
    while (handlers_running.load() != 0) {
        os::nap();
    }
    timer_.reset();
    armed_period_ns_.store(0);
    give_sampling_signal_back();
}

void SignalRecorder::report(Diagnostics& diagnostics) const noexcept {
    // It is indexed by Obstacle.
    static constexpr std::array<std::string_view, 5> WHY = {
        "", "that needs Linux 5.10", "the game has its own handler for SIGURG",
        "the frame thread has SIGURG blocked", "the system would not give it a timer"};
    if (const Obstacle obstacle = lasting_obstacle_.load(); obstacle != Obstacle::none) {
        diagnostics.say("no-cpu-stacks",
                        "the frame thread is sampled only while it is blocked, since ",
                        WHY[static_cast<std::size_t>(obstacle)]);
    }
}

/// A child has no timer, and a handler that was running on another thread never ends there.
void forget_parents_recorder() noexcept {
    active_recorder.store(nullptr);
    handlers_running.store(0);
    give_sampling_signal_back();
}

} // namespace

void on_frame_thread_signal(Snapshot& snapshot) noexcept {
    // A late signal on a former frame thread must not run beside the present one's.
    const bool is_alone = ++handlers_running == 1;
    if (SignalRecorder* const recorder = active_recorder.load(); recorder != nullptr && is_alone) {
        recorder->take_sample(snapshot);
    }
    --handlers_running;
}

std::unique_ptr<FlightRecorder> FlightRecorder::make(MessageQueue<Snapshot>& queue) {
    os::call_in_forked_child<forget_parents_recorder>();
    return std::make_unique<SignalRecorder>(queue);
}

} // namespace perfring::detail::stacks
