#include "analysis/stack_question.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

/// Calls `take` with each stretch of a path's self time, in order.
template <class Take>
void for_self_time(const Evidence& evidence, std::uint32_t path, Take take) noexcept {
    const bool untracked = path == UNTRACKED_PATH;
    Stretch rest{0, untracked ? evidence.frame.times.frame_ns : 0};
    for (const SpanEvent span : evidence.frame.spans) {
        if (span.thread != 0) {
            continue;
        }
        if (span.path == path) {
            take(rest);
            rest = {span.start_ns, span.start_ns + span.ns};
        } else if (evidence.paths[span.path].parent == (untracked ? 0 : path)) {
            take({rest.start_ns, span.start_ns});
            rest.start_ns = span.start_ns + span.ns;
        }
    }
    take(rest);
}

void correct_cause(Finding& finding, Cause cause) noexcept {
    // It was not waiting after all, so another thread's work only happened at the same time.
    if (is_running_cause(cause) && finding.other_party) {
        finding.suspect = finding.other_party->held_up;
        finding.other_party.reset();
    }
    finding.cause = cause;
    finding.origin = cause != Cause::unknown ? Origin::game : finding.origin;
}

} // namespace

bool StackQuestion::is_in_suspect(std::uint64_t ns) const noexcept {
    return std::ranges::any_of(
        std::span(stretches).first(stretch_count),
        [&](const Stretch& stretch) { return stretch.start_ns <= ns && ns < stretch.end_ns; });
}

StackQuestion stack_question_for(const Finding& finding, const Evidence& evidence) noexcept {
    StackQuestion question{.frame = evidence.frame.frame,
                           .cause = finding.cause,
                           .frame_ns = evidence.frame.times.frame_ns};
    if (finding.suspect.path == 0) {
        return question;
    }
    const PathChange& change = finding.other_party ? finding.other_party->held_up : finding.suspect;
    const std::uint64_t growth_ns = growth_of(change);
    question.path = change.path;
    question.growth_ns = growth_ns;
    question.is_wait = evidence.paths[change.path].idle;
    if (!question.is_wait && evidence.paths[change.path].kind != SpanKind::join) {
        question.cause_if_running = cause_while_running(evidence, change);
    }
    // The system's counts leave waits out, so all of a wait's growth may be of either kind.
    const std::uint64_t running_ns =
        question.is_wait ? 0 : rise(evidence, &ThreadActivity::cpu_ns).value_or(0);
    const std::uint64_t queue_ns =
        rise(evidence,
             question.is_wait ? &ThreadActivity::queue_in_waits_ns : &ThreadActivity::queue_ns)
            .value_or(0);
    question.running_ns =
        question.is_wait || !evidence.activity.cpu_ns ? growth_ns : std::min(running_ns, growth_ns);
    question.blocked_ns = excess(growth_ns, running_ns + queue_ns);
    question.typical_cpu_ns = evidence.typical_activity.cpu_ns.value_or(evidence.typical_busy_ns);
    question.slack_ns = excess(evidence.frame.typical_ns, question.typical_cpu_ns);

    // In perfring's own span, the game's function is only the one that called the overlay.
    const bool has_places =
        evidence.frame.has_detail && evidence.paths[change.path].kind != SpanKind::profiler;
    std::size_t& count = question.stretch_count;
    for_self_time(evidence, change.path, [&](Stretch stretch) {
        if (!has_places || stretch.end_ns <= stretch.start_ns) {
            return;
        }
        // With no room left, the last stretch grows to cover the rest.
        if (count < question.stretches.size()) {
            question.stretches[count++].start_ns = stretch.start_ns;
        }
        question.stretches[count - 1].end_ns = stretch.end_ns;
    });
    return question;
}

void apply_stack(HitchRecord& record, const StackAnswer& answer) noexcept {
    Finding& finding = record.finding;
    // The system's counts cannot tell a slow disk from a sleep beside a line written to a log.
    if (finding.cause == Cause::io && answer.call == StackAnswer::Call::sleep_or_lock) {
        finding.cause = Cause::blocked;
    }
    const bool blames_games_thread = answer.origin == Origin::game && answer.culprit;
    if (finding.is_own_work && answer.origin != Origin::system && !blames_games_thread) {
        // A driver's thread that it waited for, or lost its core to, was drawing the overlay.
        finding.origin = answer.origin ? Origin::perfring : finding.origin;
        return;
    }
    if (answer.cause) {
        correct_cause(finding, *answer.cause);
    }
    finding.origin = answer.origin.value_or(finding.origin);
    finding.mechanism = answer.mechanism != Mechanism::none ? answer.mechanism : finding.mechanism;
    finding.culprit = answer.culprit;
    finding.file = answer.file;
    finding.line = answer.line;
    finding.function_ns = answer.function_ns;
    if (!answer.function.empty() || answer.mechanism != Mechanism::none || answer.culprit) {
        finding.confidence = answer.confidence;
    }
    finding.names_system_call = answer.call != StackAnswer::Call::none;
    assign_text(finding.function, answer.function);
    assign_text(finding.where, answer.where);
    record.stack.assign(answer.stack);
    finding.site = answer.site;
    // A short burst may have no sample of its time. And the site's line is the more exact.
    if (answer.site && (answer.function.empty() || answer.function == answer.site->function)) {
        assign_text(finding.function, answer.site->function);
        finding.file = answer.site->file;
        finding.line = answer.site->line;
        finding.confidence = Confidence::high;
    }
}

} // namespace perfring::detail
