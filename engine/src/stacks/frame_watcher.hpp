#pragma once

#include "os/worker.hpp"
#include "recorder/stack_source.hpp"
#include "stacks/alarm.hpp"
#include "stacks/close_look.hpp"

#include <bitset>

namespace perfring::detail::stacks {

/// Decides when to take a CloseLook: if a frame's work has not reached its wait in the usual time,
/// if a wait makes the frame longer than usual, and in any frame that becomes late. Its thread
/// sleeps through a healthy frame whose wait is marked, and otherwise wakes once to find the wait.
/// It neither allocates nor touches the disk.
class FrameWatcher {
public:
    /// `hurry` is called on the watcher's thread when the sightings should be read soon: in a late
    /// frame, or when their queue is half full.
    FrameWatcher(ThreadSampler& sampler, const FlightRecorder& recorder, Sightings& sightings,
                 std::function<void()> hurry)
        : recorder_(recorder), sightings_(sightings), look_(sampler, sightings),
          hurry_(std::move(hurry)) {}

    /// Its thread keeps `owner` alive, in case it is left behind. False if there is no thread.
    [[nodiscard]] bool start(std::shared_ptr<void> owner) noexcept;
    void stop() noexcept;
    /// Call it on the frame thread, when a frame starts or when frames stop being timed.
    void watch(const StackSource::Frame& frame) noexcept;
    /// The frame thread calls these two as a wait begins and ends, so that no wake-up falls in it.
    void put_off_look() noexcept;
    void bring_back_look() noexcept;

    // These are for other threads.

    /// For a while, looks at frames from their start. It is for when a hitch was held up, but was
    /// running again before anyone looked: the next one will then be seen.
    void stay_alert(std::uint64_t for_ns) noexcept;
    /// Of the frame in progress, or 0.
    [[nodiscard]] std::uint64_t frame_start_ns() const noexcept { return start_ns_; }
    /// The start of the frame that more sightings may yet come for, or 0.
    [[nodiscard]] std::uint64_t looking_start_ns() const noexcept { return looking_start_ns_; }
    /// How many late frames lack samples because the system would not show the thread's state.
    [[nodiscard]] std::uint64_t frames_missed() const noexcept { return frames_missed_; }
    /// Of its thread, as of the last frame that it followed.
    [[nodiscard]] std::uint64_t cpu_ns() const noexcept { return cpu_ns_; }

private:
    /// A frame passes three marks in turn: its work is unusual, it is long, and it is late.
    struct WatchedFrame {
        std::uint64_t start_ns = 0;
        std::uint64_t look_after_ns = 0; ///< of busy time
        std::uint64_t long_at_ns = 0;    ///< when it has outlasted most healthy frames
        std::uint64_t due_ns = 0;        ///< when it becomes late
        SampledThread thread{};
    };
    /// What has been seen of one frame so far.
    struct Seen {
        ThreadSampler::Place blocked_at{}; ///< the last place outside the marked waits
        unsigned blocked_steps = 0;
        bool was_long = false;
        bool was_late = false;
        bool was_unreadable = false;
    };

    /// Its second ring is at `then_ns`, or a little later.
    void set_alarm(std::uint64_t at_ns, std::uint64_t then_ns) const noexcept;
    void run(os::Worker::Control& control) noexcept;
    void wait_for_alarm(os::Worker::Control& control, std::uint64_t most_ns) noexcept;
    void follow_until_end(os::Worker::Control& control, const WatchedFrame& frame) noexcept;
    /// Returns how long to wait for the next step.
    [[nodiscard]] std::uint64_t step(const WatchedFrame& frame, Seen& seen) noexcept;
    void rest() noexcept;
    void vote_for_usual_wait(ThreadSampler::Place place) noexcept;

    const FlightRecorder& recorder_;
    const Sightings& sightings_;
    CloseLook look_;
    std::function<void()> hurry_;
    const std::unique_ptr<Alarm> alarm_ = Alarm::make();
    // These six describe the frame in progress.
    std::atomic<std::uint64_t> start_ns_ = 0;
    std::atomic<std::uint64_t> look_after_ns_ = 0;
    std::atomic<std::uint64_t> long_at_ns_ = 0;
    std::atomic<std::uint64_t> due_ns_ = 0;
    std::atomic<SystemThreadId> thread_id_{};
    std::atomic<std::uint64_t> stack_top_ = 0;
    std::atomic<bool> has_marked_waits_ = false;
    std::atomic<std::uint64_t> alert_until_ns_ = 0;
    std::atomic<std::uint64_t> looking_start_ns_ = 0;
    std::atomic<std::uint64_t> frames_missed_ = 0;
    std::atomic<std::uint64_t> cpu_ns_ = 0;
    std::atomic<bool> is_put_off_ = false;
    // For the frame thread: its waits in this frame, and for each, whether it was brief last time.
    unsigned waits_ = 0;
    std::uint64_t waited_ns_ = 0;
    std::bitset<4> was_wait_brief_;
    ThreadSampler::Place usual_wait_{};
    unsigned usual_wait_votes_ = 0;
    os::Worker worker_;
};

} // namespace perfring::detail::stacks
