#include "stacks/sampled_cause.hpp"

#include <algorithm>

namespace perfring::detail::stacks {

StackQuestion with_sampled_cause(StackQuestion question, const HitchSamples& hitch) noexcept {
    if (!hitch.cpu_time_error_ns || !question.cause_if_running) {
        return question;
    }
    // A thread seems awake unless it is in a call that is known to block.
    std::uint64_t awake_ns = 0;
    bool was_sampled = false;
    for (const Sample& sample : hitch.samples) {
        if (sample.is_frame_thread && !sample.in_wait) {
            awake_ns += sample.was_blocked() ? 0 : sample.weight_ns;
            was_sampled = true;
        }
    }
    if (!was_sampled) {
        return question;
    }
    const std::uint64_t typical_ns = std::max(hitch.typical.all_ns, hitch.typical.others_ns);
    awake_ns = std::min(excess(awake_ns, typical_ns), question.growth_ns);
    // The CPU time is believed as far as it is exact.
    const std::uint64_t error_ns = *hitch.cpu_time_error_ns;
    question.running_ns =
        std::clamp(awake_ns, excess(question.running_ns, error_ns), question.running_ns + error_ns);
    question.blocked_ns = excess(question.growth_ns, question.running_ns);
    // It was waiting for a core, for a page from the disk, or in some other call.
    const std::uint64_t unknown_ns = excess(awake_ns, question.running_ns);
    const std::uint64_t in_calls_ns = excess(question.blocked_ns, unknown_ns);
    if (error_ns != 0) {
        question.slack_ns = excess(question.slack_ns + question.typical_cpu_ns, typical_ns);
        question.typical_cpu_ns = typical_ns;
    }
    question.cause = question.running_ns >= std::max(unknown_ns, in_calls_ns)
                         ? *question.cause_if_running
                     : unknown_ns > in_calls_ns ? Cause::unknown
                                                : Cause::blocked;
    return question;
}

} // namespace perfring::detail::stacks
