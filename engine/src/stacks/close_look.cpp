#include "stacks/close_look.hpp"

#include "base/arithmetic.hpp"

#include <utility>

namespace perfring::detail::stacks {

using ThreadRunState = ThreadSampler::Result::State;

void CloseLook::queue(Snapshot snapshot, const Moment& moment) noexcept {
    snapshot.frame_start_ns = moment.frame_start_ns;
    snapshot.in_wait = moment.in_wait;
    snapshot.is_frame_thread = snapshot.thread == moment.thread.id;
    const bool is_queued = push_snapshot(sightings_.snapshots, snapshot);
    sightings_.dropped += is_queued ? 0U : 1U;
    sightings_.taken += is_queued && snapshot.is_frame_thread ? 1U : 0U;
}

void CloseLook::sample_other(SystemThreadId thread, const Moment& moment) noexcept {
    // The top of another thread's stack is not known, and the copy would run on past it.
    constexpr std::size_t OTHER_STACK_BYTES = std::size_t{32} << 10U;
    // A snapshot that came after the wait was over would show the wrong code, and is never taken.
    std::optional<Snapshot> snapshot = sampler_.take_requested();
    if (!snapshot || snapshot->thread != thread) {
        const ThreadSampler::Result result =
            sampler_.sample_if_blocked({.id = thread, .most_stack_bytes = OTHER_STACK_BYTES});
        snapshot = result.snapshot;
        if (result.state == ThreadRunState::running) {
            sampler_.request(thread);
        }
    }
    if (snapshot) {
        snapshot->weight_ns = snapshot->call.empty() ? 4 * NS_PER_MS : NS_PER_MS;
        queue(*snapshot, moment);
    }
}

void CloseLook::read_rivals(const Moment& moment) noexcept {
    const CoreUse& use = core_use_.emplace(cores_->read_rivals());
    // A rival may end before the frame does, so they are read now and then on the way.
    next_rivals_ns_ = moment.now_ns + std::max(6 * NS_PER_MS, use.window_ns / 2);
}

ThreadSampler::Result CloseLook::step(const Moment& moment) noexcept {
    if (last_ && last_->in_wait != moment.in_wait) {
        end();
    }
    ThreadSampler::Result result = sampler_.sample_if_blocked(
        moment.thread, moment.samples_usual_wait ? ThreadSampler::Place{} : moment.usual_wait);
    const bool is_usual_wait =
        result.place != ThreadSampler::Place{} && result.place == moment.usual_wait;
    if (is_usual_wait && !moment.samples_usual_wait) {
        end();
        return result;
    }
    if (!std::exchange(last_, moment)) {
        cores_->restart(moment.thread.id);
        counted_ns_ = is_usual_wait ? moment.now_ns : moment.idle_since_ns;
    }
    const CoreMeter::Progress progress = cores_->read_threads();

    SystemThreadId other{};
    if (result.snapshot) {
        Snapshot& snapshot = *result.snapshot;
        if (result.waits_for_thread && !snapshot.awaited.is_certain &&
            progress.busiest_ns > progress.elapsed_ns / 4) {
            snapshot.awaited.id = progress.busiest;
        }
        other = snapshot.awaited.id;
        // A thread that has only just started may not have named itself yet.
        if (other != SystemThreadId{} && (other != awaited_.id || awaited_.name[0] == '\0')) {
            awaited_ = {other, false, sampler_.name_of(other)};
        }
        snapshot.awaited.name = other != SystemThreadId{} ? awaited_.name : ShortName{};
        snapshot.is_usual_wait = is_usual_wait;
        snapshot.weight_ns = excess(moment.now_ns, counted_ns_) + missed_ns_;
        queue(snapshot, moment);
    }
    // If it woke during the copy, its time goes to the next snapshot.
    const bool was_missed = !result.snapshot && result.state == ThreadRunState::blocked;
    missed_ns_ =
        result.snapshot ? 0 : missed_ns_ + (was_missed ? excess(moment.now_ns, counted_ns_) : 0);
    counted_ns_ = moment.now_ns;

    const bool is_starved = result.state == ThreadRunState::running && !last_was_blocked_ &&
                            progress.frame_thread_ns < progress.elapsed_ns / 2;
    last_was_blocked_ = result.state == ThreadRunState::blocked;
    if (core_use_ ? moment.now_ns >= next_rivals_ns_ : is_starved || moment.is_wait_at_fault) {
        read_rivals(moment);
    }
    if (core_use_ && result.state == ThreadRunState::running) {
        other = core_use_->rival_thread;
    }
    if (other != SystemThreadId{}) {
        sample_other(other, moment);
    } else {
        sampler_.cancel_request();
    }
    result.snapshot.reset();
    return result;
}

void CloseLook::end() noexcept {
    const std::optional<Moment> last = std::exchange(last_, std::nullopt);
    if (last && std::exchange(core_use_, std::nullopt)) {
        static_cast<void>(cores_->read_threads());
        CoreUse use = cores_->read_rivals();
        use.frame_start_ns = last->frame_start_ns;
        use.in_wait = last->in_wait;
        sightings_.dropped += sightings_.core_uses.push([&](Packer&) { return use; }) ? 0U : 1U;
    }
    sampler_.cancel_request();
    awaited_ = {};
    missed_ns_ = 0;
}

} // namespace perfring::detail::stacks
