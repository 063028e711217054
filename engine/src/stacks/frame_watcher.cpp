#include "stacks/frame_watcher.hpp"

#include <perfring/span.hpp>

#include "base/arithmetic.hpp"
#include "lanes/evidence_meter.hpp"
#include "os/counter.hpp"
#include "os/system.hpp"

namespace perfring::detail::stacks {
namespace {

/// Steps are this far apart, or a 16th of the time since the first if that is more.
constexpr std::uint64_t LEAST_GAP_NS = NS_PER_MS;
/// The end of a very long frame is noticed within this time.
constexpr std::uint64_t LONGEST_SLEEP_NS = 50 * NS_PER_MS;
/// Without a working alarm, the frame is checked this often.
constexpr std::uint64_t POLL_NS = 5 * NS_PER_MS;
/// A wait that only the alarm is expected to end.
constexpr std::uint64_t UNTIL_ALARM_NS = NS_PER_SECOND;
/// While the watcher is alert, it wakes this often.
constexpr std::uint64_t ALERT_GAP_NS = 2 * NS_PER_MS;
/// Moving the alarm costs more than it saves, around a wait that is shorter than this.
constexpr std::uint64_t BRIEF_WAIT_NS = 2 * NS_PER_MS;
/// A place is the usual wait once healthy frames have ended there this many times more than not.
constexpr unsigned USUAL_VOTES = 4;

} // namespace

bool FrameWatcher::start(std::shared_ptr<void> owner) noexcept {
    return worker_.start(
        [this, owner = std::move(owner)](os::Worker::Control& control) { run(control); });
}

void FrameWatcher::stop() noexcept {
    worker_.ask_to_stop();
    start_ns_.store(0);
    alarm_->set(1, 0); // long past, so it rings at once
    worker_.stop();
}

void FrameWatcher::stay_alert(std::uint64_t for_ns) noexcept {
    alert_until_ns_.store(std::max(alert_until_ns_.load(), os::steady_ns() + for_ns));
}

void FrameWatcher::watch(const StackSource::Frame& frame) noexcept {
    // A reader that sees the same start before and after the other fields has them for one frame.
    start_ns_.store(0);
    if (frame.late_ns == 0) {
        return;
    }
    has_marked_waits_.store(frame.has_marked_waits, std::memory_order_relaxed);
    const bool is_alert = frame.start_ns < alert_until_ns_.load();
    const std::uint64_t look_after_ns = std::min(is_alert ? ALERT_GAP_NS : frame.unusual_work_ns,
                                                 std::min(frame.unusual_work_ns, frame.late_ns));
    const std::uint64_t long_ns = std::clamp(frame.unusual_length_ns, look_after_ns, frame.late_ns);
    const SampledThread thread = ThreadSampler::calling_thread();
    look_after_ns_.store(look_after_ns, std::memory_order_release);
    long_at_ns_.store(frame.start_ns + long_ns, std::memory_order_release);
    due_ns_.store(frame.start_ns + frame.late_ns, std::memory_order_release);
    thread_id_.store(thread.id, std::memory_order_release);
    stack_top_.store(thread.stack_top, std::memory_order_release);
    start_ns_.store(frame.start_ns, std::memory_order_release);
    is_put_off_.store(false, std::memory_order_relaxed);
    waits_ = 0;
    waited_ns_ = 0;
    set_alarm(frame.start_ns + look_after_ns, frame.start_ns + long_ns);
    worker_.wake();
}

void FrameWatcher::set_alarm(std::uint64_t at_ns, std::uint64_t then_ns) const noexcept {
    alarm_->set(at_ns, std::max(excess(then_ns, at_ns), 4 * LEAST_GAP_NS));
}

void FrameWatcher::put_off_look() noexcept {
    const std::uint64_t now_ns = frame_thread_waits.began_ns.load();
    if (start_ns_.load() != 0 && now_ns < long_at_ns_.load() && now_ns >= alert_until_ns_.load() &&
        !was_wait_brief_[waits_ % was_wait_brief_.size()]) {
        is_put_off_.store(true, std::memory_order_relaxed);
        set_alarm(long_at_ns_.load(), due_ns_.load());
    }
}

void FrameWatcher::bring_back_look() noexcept {
    const std::uint64_t start_ns = start_ns_.load();
    const std::uint64_t before_ns = std::exchange(waited_ns_, frame_thread_waits.waited_ns.load());
    was_wait_brief_[waits_++ % was_wait_brief_.size()] =
        excess(waited_ns_, before_ns) < BRIEF_WAIT_NS;
    const std::uint64_t at_ns = start_ns + waited_ns_ + look_after_ns_.load();
    // After the frame's last wait the alarm is about to ring anyway, so it is left as it is.
    if (is_put_off_.exchange(false, std::memory_order_relaxed) && start_ns != 0 &&
        at_ns + 2 * LEAST_GAP_NS < long_at_ns_.load()) {
        set_alarm(at_ns, long_at_ns_.load());
    }
}

void FrameWatcher::wait_for_alarm(os::Worker::Control& control, std::uint64_t most_ns) noexcept {
    if (!alarm_->wait(most_ns)) {
        control.sleep(std::min(most_ns, POLL_NS));
    }
}

void FrameWatcher::rest() noexcept {
    look_.end();
    looking_start_ns_.store(0);
}

void FrameWatcher::vote_for_usual_wait(ThreadSampler::Place place) noexcept {
    usual_wait_ = usual_wait_votes_ == 0 ? place : usual_wait_;
    usual_wait_votes_ = place == usual_wait_ ? std::min(usual_wait_votes_ + 1, 2 * USUAL_VOTES)
                                             : usual_wait_votes_ - 1;
}

std::uint64_t FrameWatcher::step(const WatchedFrame& frame, Seen& seen) noexcept {
    using State = ThreadSampler::Result::State;
    const std::uint64_t now_ns = os::steady_ns();
    const std::uint64_t wait_began_ns = frame_thread_waits.began_ns.load();
    const bool in_wait = wait_began_ns != 0;
    const std::uint64_t busy_ns = excess(in_wait ? wait_began_ns : now_ns,
                                         frame.start_ns + frame_thread_waits.waited_ns.load());
    seen.was_long = now_ns >= frame.long_at_ns;
    seen.was_late = now_ns >= frame.due_ns;
    // While it is alert, no wait is trusted to be the end of the frame's work.
    const bool is_alert = now_ns < alert_until_ns_.load();
    const bool expects_brief_wait = in_wait && !is_put_off_.load(std::memory_order_relaxed);
    const std::uint64_t rest_ns = is_alert             ? ALERT_GAP_NS
                                  : seen.was_long      ? excess(frame.due_ns, now_ns)
                                  : expects_brief_wait ? frame.long_at_ns - now_ns
                                                       : UNTIL_ALARM_NS;
    // A small hitch in a wait is nearly over by the time that it is late, so the look starts
    // sooner.
    const bool is_wait_at_fault =
        in_wait && seen.was_long && busy_ns < (frame.due_ns - frame.start_ns) * 2 / 3;
    if (!seen.was_late && !is_wait_at_fault && (in_wait || busy_ns < frame.look_after_ns)) {
        rest();
        // A wait that comes early in a frame has the work after it.
        const bool is_work_over = in_wait && busy_ns >= frame.look_after_ns / 4;
        return is_work_over ? rest_ns
                            : std::max(excess(frame.look_after_ns, busy_ns), LEAST_GAP_NS);
    }

    // The recorder would have seen it, if it had run for more than one period.
    const std::uint64_t ran_until_ns =
        std::max(recorder_.last_running_ns().value_or(now_ns), frame.start_ns) +
        recorder_.period_ns() / 2;
    const ThreadSampler::Place usual_wait =
        usual_wait_votes_ >= USUAL_VOTES ? usual_wait_ : ThreadSampler::Place{};
    // A game that has marked its waits is less likely to wait for vsync anywhere else.
    const bool samples_usual_wait =
        seen.was_late || (has_marked_waits_.load() && (is_alert || seen.was_long));
    looking_start_ns_.store(frame.start_ns);
    const ThreadSampler::Result result =
        look_.step({.thread = frame.thread,
                    .frame_start_ns = frame.start_ns,
                    .now_ns = now_ns,
                    .idle_since_ns = std::min(std::max(ran_until_ns, wait_began_ns), now_ns),
                    .in_wait = in_wait,
                    .samples_usual_wait = samples_usual_wait,
                    .is_wait_at_fault = is_wait_at_fault && seen.was_late,
                    .usual_wait = usual_wait});
    seen.was_unreadable |= result.state == State::unreadable;
    if (seen.was_late || sightings_.snapshots.is_half_full()) {
        hurry_();
    }
    if (!seen.was_late && !in_wait && result.state == State::blocked) {
        seen.blocked_at = result.place;
        if (result.place == usual_wait && !samples_usual_wait) {
            rest();
            return rest_ns;
        }
    }
    // A name needs two samples, and the thread may be about to wake.
    if (result.state == State::blocked && ++seen.blocked_steps == 1) {
        return LEAST_GAP_NS / 4;
    }
    // The recorder samples a running thread, so there is no hurry until the frame is long.
    const bool can_wait = result.state == State::running && !seen.was_long;
    return std::max(can_wait ? 2 * LEAST_GAP_NS : LEAST_GAP_NS,
                    excess(now_ns, frame.start_ns + frame.look_after_ns) / 16);
}

void FrameWatcher::follow_until_end(os::Worker::Control& control,
                                    const WatchedFrame& frame) noexcept {
    Seen seen;
    std::uint64_t next_ns = 0;
    while (start_ns_.load() == frame.start_ns && thread_id_.load() == frame.thread.id &&
           recording() && !control.is_stopping()) {
        const std::uint64_t now_ns = os::steady_ns();
        if (now_ns >= next_ns || (!seen.was_long && now_ns >= frame.long_at_ns) ||
            (!seen.was_late && now_ns >= frame.due_ns)) {
            const std::uint64_t pause_ns = step(frame, seen);
            next_ns = os::steady_ns() + pause_ns;
        }
        const std::uint64_t left_ns = excess(next_ns, os::steady_ns());
        wait_for_alarm(control, seen.was_late ? std::min(left_ns, LONGEST_SLEEP_NS) : left_ns);
    }
    frames_missed_ += seen.was_unreadable && seen.was_late ? 1 : 0;
    if (!seen.was_late) {
        vote_for_usual_wait(seen.blocked_at);
    }
    rest();
}

void FrameWatcher::run(os::Worker::Control& control) noexcept {
    Alarm::ask_for_prompt_wakes();
    std::pair<std::uint64_t, SystemThreadId> last_followed; // a frame's start, and its thread
    while (!control.is_stopping()) {
        const WatchedFrame frame{
            start_ns_, look_after_ns_, long_at_ns_, due_ns_, {thread_id_, stack_top_}};
        if (frame.start_ns == 0 || !recording()) {
            // The alarm may not be set. If the game closed it then, nothing would end a wait on it.
            control.sleep(NS_PER_SECOND);
        } else if (last_followed == std::pair(frame.start_ns, frame.thread.id) ||
                   os::steady_ns() < frame.start_ns + frame.look_after_ns) {
            wait_for_alarm(control, UNTIL_ALARM_NS);
        } else {
            last_followed = {frame.start_ns, frame.thread.id};
            follow_until_end(control, frame);
            cpu_ns_.store(os::thread_cpu_ns().value_or(0));
        }
    }
}

} // namespace perfring::detail::stacks
