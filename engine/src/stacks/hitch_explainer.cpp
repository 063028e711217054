#include "stacks/hitch_explainer.hpp"

#include "analysis/mechanism.hpp"
#include "stacks/other_party.hpp"
#include "stacks/sampled_cause.hpp"
#include "stacks/thread_sampler.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

namespace perfring::detail::stacks {
namespace {

/// Only hitches with at most this many samples are remembered, and only this many of them.
constexpr std::size_t MOST_POOLED_SAMPLES = 8;
constexpr std::size_t MOST_REMEMBERED = 32;
constexpr std::uint64_t MOST_POOLED_HITCHES = 10;

/// Which of a hitch's samples can explain it, and how much time they must account for.
struct Focus {
    Cause cause = Cause::unknown;
    std::uint64_t extra_ns = 0;
    bool in_wait = false;
    bool takes_usual_wait = false;
    bool may_run_in_calls = false; ///< a sample in a system call may have been on the CPU there

    [[nodiscard]] bool takes(const Sample& sample) const noexcept {
        // Where a thread lost its core, or waited for a slow GPU, says nothing about why.
        if (!sample.is_frame_thread || sample.in_wait != in_wait || cause == Cause::preempted ||
            cause == Cause::gpu) {
            return false;
        }
        if (!sample.was_blocked()) {
            return cause != Cause::blocked;
        }
        if (is_running_cause(cause)) {
            return may_run_in_calls &&
                   !ThreadSampler::is_sleep_or_lock(sample.system_call.node.function);
        }
        return takes_usual_wait || !sample.is_usual_wait;
    }
};

/// Whether the frame took a whole number of refreshes, as one that only missed vsync does.
bool is_on_the_beat(const StackQuestion& question) noexcept {
    const std::uint64_t typical_ns = question.slack_ns + question.typical_cpu_ns;
    // At 30 fps, a typical frame is two refreshes.
    const std::uint64_t beat_ns =
        std::max(typical_ns / (typical_ns > 30 * NS_PER_MS ? 2 : 1), NS_PER_MS);
    const std::uint64_t past_ns = question.frame_ns % beat_ns;
    return std::min(past_ns, beat_ns - past_ns) <= beat_ns / 6;
}

Focus focus_for(const StackQuestion& question, const HitchSamples& hitch) noexcept {
    std::uint64_t usual_wait_ns = 0;
    std::uint64_t other_waits_ns = 0;
    for (const Sample& sample : hitch.samples) {
        if (sample.is_frame_thread && sample.was_blocked() && !sample.in_wait) {
            (sample.is_usual_wait ? usual_wait_ns : other_waits_ns) += sample.weight_ns;
        }
    }
    Focus focus{question.cause, question.running_ns + question.blocked_ns, question.is_wait};
    focus.may_run_in_calls = hitch.cpu_time_error_ns == 0U;
    if (question.is_wait || question.cause == Cause::blocked) {
        focus.extra_ns = question.blocked_ns;
    }
    // A game that has not marked its wait for vsync is blocked there whenever it misses one. That
    // wait is at fault only if it outlasts a whole frame, or ends where no vsync could have.
    const bool work_overran =
        question.running_ns > question.slack_ns / 10 * 9 && question.running_ns > other_waits_ns;
    focus.takes_usual_wait =
        question.is_wait ||
        usual_wait_ns > (question.slack_ns + question.typical_cpu_ns) / 10 * 11 ||
        (!work_overran && !is_on_the_beat(question));
    if (usual_wait_ns != 0 && !focus.takes_usual_wait && question.cause == Cause::blocked) {
        focus.cause = work_overran ? Cause::cpu : focus.cause;
        focus.extra_ns = std::min(focus.extra_ns, question.slack_ns);
    }
    focus.extra_ns = is_running_cause(focus.cause) ? question.running_ns : focus.extra_ns;
    return focus;
}

/// A blocked thread is seen only from when the watcher looks. In a wait, the span already says
/// where the rest went. Elsewhere, at least half of the time must have been seen.
std::uint64_t unseen_ns(const Focus& focus, std::span<const Sample> counted) noexcept {
    std::uint64_t ns = is_running_cause(focus.cause) ? 0 : focus.extra_ns;
    for (const Sample& sample : counted) {
        ns = excess(ns, sample.weight_ns);
    }
    return focus.in_wait ? ns : std::min(ns, focus.extra_ns / 2);
}

bool is_mostly_blocked(std::span<const Sample> samples) noexcept {
    std::uint64_t blocked_ns = 0;
    std::uint64_t running_ns = 0;
    for (const Sample& sample : samples) {
        (sample.was_blocked() ? blocked_ns : running_ns) += sample.weight_ns;
    }
    return blocked_ns > running_ns;
}

/// What the function was doing in over half of its time, if two samples or more show that.
Mechanism mechanism_under(const Location& function, std::span<const WeightedSample> samples) {
    struct Votes {
        std::uint64_t ns = 0;
        unsigned samples = 0;
    };
    std::map<Mechanism, Votes> votes;
    std::uint64_t all_ns = 0;
    for (const WeightedSample& sample : samples) {
        const auto innermost_first = std::views::reverse(sample.locations);
        const auto found = std::ranges::find(innermost_first, function_key(function), function_key);
        if (!sample.counts_for_blame || found == innermost_first.end()) {
            continue;
        }
        // If no code of the game's is on the stack, the named function is evidence too.
        std::vector<StackNode> calls;
        const auto first = function.node.kind == StackKind::game ? found.base() : found.base() - 1;
        std::ranges::transform(first, sample.locations.end(), std::back_inserter(calls),
                               &Location::node);
        Votes& tally = votes[mechanism_in(calls)];
        tally = {tally.ns + sample.ns, tally.samples + 1};
        all_ns += sample.ns;
    }
    for (const auto& [mechanism, tally] : votes) {
        if (tally.ns > all_ns / 2 && tally.samples >= 2) {
            return mechanism;
        }
    }
    return Mechanism::none;
}

/// Leaves out a mechanism that is only a side effect of the cause, or is what a wait is for.
Mechanism checked(Mechanism mechanism, const Focus& focus) noexcept {
    const bool is_churn = mechanism == Mechanism::mass_free && focus.cause == Cause::allocation;
    const bool is_waiting = mechanism == Mechanism::join || mechanism == Mechanism::gpu_sync ||
                            mechanism == Mechanism::lock;
    return is_churn || (focus.in_wait && is_waiting) ? Mechanism::none : mechanism;
}

/// A CPU limit stops every thread. So it may show as a wait for another, or as a gap in GPU work.
bool could_be_throttling(Cause cause, Mechanism mechanism) noexcept {
    const bool waits_for_thread = mechanism == Mechanism::none || mechanism == Mechanism::join ||
                                  mechanism == Mechanism::gpu_sync;
    return cause == Cause::preempted || cause == Cause::present || cause == Cause::gpu ||
           (cause == Cause::blocked && waits_for_thread);
}

StackAnswer::Call blamed_call(const MergedStack& stack) noexcept {
    for (const StackNode& node : stack.nodes) {
        if (node.blamed && node.kind == StackKind::system_call) {
            return ThreadSampler::is_sleep_or_lock(node.function) ? StackAnswer::Call::sleep_or_lock
                                                                  : StackAnswer::Call::other;
        }
    }
    return StackAnswer::Call::none;
}

} // namespace

MergedStack HitchExplainer::merge_with_repeats(PooledHitch& hitch, Expectation expectation) {
    MergedStack alone = merge_samples(hitch.samples, expectation);
    PooledHitch remembered{hitch.path, hitch.cause, hitch.extra_ns};
    std::ranges::copy_if(hitch.samples, std::back_inserter(remembered.samples),
                         &WeightedSample::counts_for_blame);
    if (remembered.samples.size() > MOST_POOLED_SAMPLES) {
        return alone;
    }
    std::vector<WeightedSample> pooled = hitch.samples;
    for (const PooledHitch& earlier : recent_ | std::views::reverse) {
        const bool is_alike = earlier.path == hitch.path && earlier.cause == hitch.cause &&
                              earlier.extra_ns <= 2 * hitch.extra_ns &&
                              hitch.extra_ns <= 2 * earlier.extra_ns;
        if (is_alike && expectation.frames < MOST_POOLED_HITCHES) {
            pooled.insert(pooled.end(), earlier.samples.begin(), earlier.samples.end());
            expectation.extra_ns += earlier.extra_ns;
            ++expectation.frames;
        }
    }
    // A later hitch is blamed on a function only if one of its own samples is in that function.
    for (WeightedSample& sample : remembered.samples) {
        sample.is_in_suspect = false;
    }
    recent_.push_back(std::move(remembered));
    if (recent_.size() > MOST_REMEMBERED) {
        recent_.pop_front();
    }
    if (expectation.frames == 1 || alone.confidence == Confidence::high) {
        return alone;
    }
    MergedStack together = merge_samples(pooled, expectation);
    // They may not overrule a function that the hitch's own samples were fairly sure of.
    const bool agrees = alone.confidence == Confidence::low || together.function == alone.function;
    const bool is_better =
        together.named && (!alone.named || (agrees && together.confidence > alone.confidence));
    if (!is_better) {
        return alone;
    }
    hitch.samples = std::move(pooled);
    return together;
}

HitchExplainer::Explanation HitchExplainer::explain(const StackQuestion& asked,
                                                    const HitchSamples& hitch) {
    const StackQuestion question = with_sampled_cause(asked, hitch);
    const Focus focus = focus_for(question, hitch);
    PooledHitch own{question.path, focus.cause, focus.extra_ns};
    std::vector<Sample> counted;
    for (const Sample& sample : hitch.samples) {
        if (sample.is_frame_thread) {
            // The typical profile has no blocked time, so a block outside the suspect is left out.
            const bool is_inside =
                question.is_in_suspect(excess(sample.at_ns, sample.frame_start_ns));
            const bool counts = focus.takes(sample) && (is_inside || !sample.was_blocked());
            own.samples.push_back(sample.flattened(counts));
            own.samples.back().is_in_suspect = is_inside;
            counted.insert(counted.end(), counts ? 1 : 0, sample);
        }
    }
    // The typical profile is of running time, which says nothing about a thread that was blocked.
    const bool compares = !std::ranges::all_of(counted, &Sample::was_blocked);
    Explanation result{merge_with_repeats(own, {.extra_ns = focus.extra_ns,
                                                .typical = compares ? &hitch.typical : nullptr,
                                                .period_ns = hitch.period_ns,
                                                .unseen_ns = unseen_ns(focus, counted)})};

    StackAnswer& answer = result.answer;
    answer.serial = question.serial;
    answer.call = blamed_call(result.stack);
    answer.cause = focus.cause != asked.cause ? std::optional(focus.cause) : std::nullopt;
    answer.confidence = result.stack.confidence;
    if (const std::optional<Location>& named = result.stack.named) {
        answer.file = named->node.line != 0 ? named->node.file : "";
        answer.line = named->node.line;
        answer.function_ns = result.stack.growth_ns;
        answer.mechanism = checked(mechanism_under(*named, own.samples), focus);
    }
    if (focus.cause == Cause::present && answer.mechanism == Mechanism::sleep) {
        answer.origin = Origin::game;
    }
    // A wait's span has said where the thread was, so it needs no function to have a culprit.
    if (answer.call != StackAnswer::Call::none || (focus.in_wait && is_mostly_blocked(counted))) {
        std::erase_if(counted, std::not_fn(&Sample::was_blocked));
        add_awaited_party(answer, counted, hitch, names_processes_);
    }
    const bool may_be_throttled = could_be_throttling(focus.cause, answer.mechanism) &&
                                  hitch.throttled_ns > question.growth_ns / 2;
    if (focus.cause == Cause::preempted ||
        (focus.cause == Cause::present && !answer.culprit && answer.mechanism == Mechanism::none)) {
        add_rival(answer, question, hitch, names_processes_);
    }
    // The throttling is only known to be near the frame, so a process that was seen in it wins.
    if (may_be_throttled && answer.mechanism != Mechanism::rival_process) {
        answer.mechanism = Mechanism::throttled;
        answer.origin = Origin::system;
        answer.culprit.reset();
        answer.confidence = Confidence::medium;
    }
    result.looked_too_late =
        !focus.in_wait &&
        ((focus.cause == Cause::blocked && !result.stack.named) ||
         (focus.cause == Cause::preempted && answer.mechanism == Mechanism::none));
    return result;
}

} // namespace perfring::detail::stacks
