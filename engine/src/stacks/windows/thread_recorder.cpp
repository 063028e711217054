#include <perfring/span.hpp>

#include "lanes/evidence_meter.hpp"
#include "os/counter.hpp"
#include "os/system.hpp"
#include "os/worker.hpp"
#include "stacks/alarm.hpp"
#include "stacks/flight_recorder.hpp"
#include "stacks/windows/system_calls.hpp"
#include "stacks/windows/thread_handle.hpp"

#include <mutex>

namespace perfring::detail::stacks {
namespace {

constexpr std::uint64_t PERIOD_NS = 4 * NS_PER_MS;
/// A copy of the whole stack would keep the thread suspended for too long in every frame.
constexpr std::size_t HEALTHY_STACK_BYTES = std::size_t{32} << 10U;
/// Without cycle counts, a frame's CPU time and its typical one may each be off by a tick.
constexpr std::uint64_t TWO_TICKS_NS = 32 * NS_PER_MS;

/// What the recorder's thread works on. It outlasts the recorder, if the thread does.
struct Recording {
    explicit Recording(MessageQueue<Snapshot>& snapshots) : queue(&snapshots) {}

    void run(os::Worker::Control& control) noexcept;
    /// Samples the thread, if it is awake, for the time since `since_ns`.
    void take_sample(const ThreadHandle& thread, std::uint64_t since_ns) noexcept;

    std::mutex queue_mutex; ///< only the recorder's destructor ever waits for it
    MessageQueue<Snapshot>* queue;
    const std::unique_ptr<Alarm> alarm = Alarm::make();
    const BlockingCalls calls;
    StackBytes stack{};

    std::atomic<SystemThreadId> thread_id{}; ///< 0 while it is stopped
    std::atomic<std::uint64_t> frame_start_ns = 0;
    std::atomic<std::uint64_t> due_ns = 0;
    std::atomic<std::uint64_t> last_running_ns = 0;
    std::atomic<std::uint64_t> last_dropped_ns = 0;
    std::atomic<std::uint64_t> taken = 0;
    std::atomic<std::uint64_t> cpu_ns = 0;
};

void Recording::take_sample(const ThreadHandle& thread, std::uint64_t since_ns) noexcept {
    const std::uint64_t start_ns = frame_start_ns.load();
    const bool in_wait = frame_thread_waits.began_ns.load() != 0;
    const bool is_late = os::steady_ns() > due_ns.load();
    std::optional<Snapshot> snapshot =
        thread.copy(std::span(stack).first(is_late ? stack.size() : HEALTHY_STACK_BYTES));
    if (!snapshot || !calls.call_at(snapshot->registers[PROGRAM_COUNTER]).empty()) {
        return;
    }
    snapshot->frame_start_ns = start_ns;
    snapshot->in_wait = in_wait;
    // A sample that came late does not stand for the frames before its own.
    snapshot->weight_ns = std::min(excess(snapshot->at_ns, since_ns),
                                   std::max(excess(snapshot->at_ns, start_ns), PERIOD_NS));
    const std::scoped_lock lock(queue_mutex);
    if (queue != nullptr && !push_snapshot(*queue, *snapshot)) {
        last_dropped_ns.store(snapshot->at_ns);
    }
    ++taken;
    last_running_ns.store(snapshot->at_ns);
}

void Recording::run(os::Worker::Control& control) noexcept {
    Alarm::ask_for_prompt_wakes();
    ThreadHandle thread;
    std::uint64_t last_ns = os::steady_ns();
    while (!control.is_stopping()) {
        const SystemThreadId id = thread_id.load();
        // A very long frame needs no more than a few hundred samples.
        const std::uint64_t late_ns = excess(last_ns, due_ns.load());
        const std::uint64_t next_ns = last_ns + std::clamp(late_ns / 64, PERIOD_NS, 16 * PERIOD_NS);
        if (const std::uint64_t now_ns = os::steady_ns(); id == SystemThreadId{} || !recording()) {
            control.sleep(NS_PER_SECOND);
            last_ns = os::steady_ns();
        } else if (now_ns + PERIOD_NS / 16 < next_ns) {
            if (!alarm->wait(next_ns - now_ns)) {
                control.sleep(next_ns - now_ns);
            }
        } else {
            if (thread.id() != id) {
                thread = ThreadHandle(id);
            }
            take_sample(thread, std::exchange(last_ns, now_ns));
            cpu_ns.store(os::thread_cpu_ns().value_or(0));
        }
    }
}

/// The FlightRecorder for Windows, which has no signals. A thread of its own suspends the frame
/// thread for each sample, and leaves those that find it blocked to the FrameWatcher.
class ThreadRecorder final : public FlightRecorder {
public:
    explicit ThreadRecorder(MessageQueue<Snapshot>& queue)
        : recording_(std::make_shared<Recording>(queue)) {
        ThreadHandle::prepare();
        has_thread_ = worker_.start(
            [recording = recording_](os::Worker::Control& control) { recording->run(control); });
    }
    ~ThreadRecorder() override {
        if (worker_.is_running() && !worker_.stop()) {
            const std::scoped_lock lock(recording_->queue_mutex);
            recording_->queue = nullptr;
        }
    }

    void follow(std::uint64_t start_ns, std::uint64_t due_ns) noexcept override {
        recording_->due_ns.store(due_ns);
        recording_->frame_start_ns.store(start_ns);
        recording_->thread_id.store(ThreadSampler::calling_thread().id);
        worker_.wake();
    }
    void stop() noexcept override { recording_->thread_id.store({}); }

    [[nodiscard]] std::uint64_t period_ns() const noexcept override { return PERIOD_NS; }
    [[nodiscard]] std::optional<std::uint64_t> cpu_time_error_ns() const noexcept override {
        if (!has_thread_) {
            return std::nullopt;
        }
        return os::exact_cpu_ns(GetCurrentThread()) ? 0 : TWO_TICKS_NS;
    }
    [[nodiscard]] std::optional<std::uint64_t> last_running_ns() const noexcept override {
        return has_thread_ ? std::optional(recording_->last_running_ns.load()) : std::nullopt;
    }
    [[nodiscard]] std::uint64_t last_dropped_ns() const noexcept override {
        return recording_->last_dropped_ns;
    }
    [[nodiscard]] std::uint64_t samples_taken() const noexcept override {
        return recording_->taken;
    }
    [[nodiscard]] std::uint64_t cpu_ns() const noexcept override { return recording_->cpu_ns; }
    void report(Diagnostics& diagnostics) const noexcept override {
        if (!has_thread_) {
            diagnostics.say("no-cpu-stacks",
                            "the frame thread is sampled only while it is blocked, "
                            "since the system would not start a thread for that");
        }
    }

private:
    std::shared_ptr<Recording> recording_;
    os::Worker worker_;
    bool has_thread_ = false;
};

} // namespace

std::unique_ptr<FlightRecorder> FlightRecorder::make(MessageQueue<Snapshot>& queue) {
    return std::make_unique<ThreadRecorder>(queue);
}

} // namespace perfring::detail::stacks
