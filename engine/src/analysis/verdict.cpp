#include "analysis/verdict.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

/// Allocations or page faults are blamed only if there are at least so many more than usual, and
/// if they could account for the extra time even though none takes longer than this.
constexpr std::uint64_t LEAST_ALLOCS = 500;
constexpr std::uint64_t LONGEST_ALLOC_NS = 10'000;
constexpr std::uint64_t LEAST_FAULTS = 200;
constexpr std::uint64_t LONGEST_FAULT_NS = 40'000;

std::uint64_t extra_ns(const Evidence& evidence) noexcept {
    return excess(evidence.frame.times.frame_ns, evidence.frame.typical_ns);
}

/// Under vsync a little more work makes a much longer wait, so waits are not ranked unless the work
/// would have fitted.
bool work_fitted(const Evidence& evidence) noexcept {
    const FrameRecord& frame = evidence.frame;
    if (frame.times.busy_ns <= std::max(frame.budget_ns, frame.typical_ns)) {
        return true;
    }
    // Work that always fills its frame runs slightly over half of the time. That explains nothing,
    // unless the frame grew by exactly one vsync, at the full rate or at half of it.
    const std::uint64_t extra = extra_ns(evidence);
    const auto grew_by = [&](std::uint64_t ns) { return abs_difference(extra, ns) <= ns / 20; };
    return excess(frame.times.busy_ns, evidence.typical_busy_ns) < extra / 10 &&
           !grew_by(frame.typical_ns) && !grew_by(frame.typical_ns / 2);
}

bool is_sleep(const Evidence& evidence, const PathInfo& path) noexcept {
    return !evidence.sleep_name.empty() && path.name == evidence.sleep_name;
}

const PathChange* frame_thread_suspect(const Evidence& evidence) noexcept {
    const bool waits_count = work_fitted(evidence);
    const PathChange* suspect = nullptr;
    for (const PathChange& change : evidence.changes) {
        const PathInfo& path = evidence.paths[change.path];
        // A limiter that has missed its beat sleeps for less than one more.
        const bool overslept =
            is_sleep(evidence, path) && growth_of(change) > evidence.frame.typical_ns;
        if (path.frame_thread && (waits_count || !path.idle || overslept) &&
            growth_of(change) > (suspect != nullptr ? growth_of(*suspect) : 0)) {
            suspect = &change;
        }
    }
    return suspect;
}

Cause cause_of_wait(const Evidence& evidence) noexcept {
    const bool gpu_grew =
        evidence.gpu_ns && evidence.typical_gpu_ns &&
        (excess(*evidence.gpu_ns, *evidence.typical_gpu_ns) >= extra_ns(evidence) / 4 ||
         // Under vsync it takes no more than missing the deadline.
         (*evidence.gpu_ns > evidence.frame.typical_ns &&
          *evidence.typical_gpu_ns <= evidence.frame.typical_ns));
    return gpu_grew ? Cause::gpu : Cause::present;
}

/// The span of perfring's own that grew most, if together they account for the hitch better than
/// anything of the game's. Otherwise `largest`, which grew most of all spans.
const PathChange* own_work_or(const Evidence& evidence, const PathChange* largest) noexcept {
    const PathChange* own = nullptr;
    std::uint64_t own_growth_ns = 0;
    std::uint64_t games_growth_ns = 0;
    for (const PathChange& change : evidence.changes) {
        const PathInfo& path = evidence.paths[change.path];
        if (path.frame_thread && path.kind == SpanKind::profiler) {
            own_growth_ns += growth_of(change);
            own = own == nullptr || growth_of(change) > growth_of(*own) ? &change : own;
        } else if (path.frame_thread && !path.idle) {
            games_growth_ns = std::max(games_growth_ns, growth_of(change));
        }
    }
    // A missed vsync makes the wait grow by more than the work that caused it. The GPU's time
    // leaves out the overlay, so if that grew, the wait was for the game's own drawing.
    const bool is_wait = largest != nullptr && evidence.paths[largest->path].idle;
    const bool explains_it = own_growth_ns > games_growth_ns &&
                             own_growth_ns >= extra_ns(evidence) / (is_wait ? 4 : 2) &&
                             (!is_wait || cause_of_wait(evidence) != Cause::gpu);
    return explains_it ? own : largest;
}

Cause cause_of_work(const Evidence& evidence, const PathChange& suspect) noexcept {
    const std::optional<std::uint64_t> running_ns = rise(evidence, &ThreadActivity::cpu_ns);
    if (!running_ns) {
        return Cause::unknown;
    }
    const std::uint64_t extra = std::max(
        excess(evidence.frame.times.busy_ns, evidence.typical_busy_ns), growth_of(suspect));
    const std::uint64_t off_ns = excess(extra, *running_ns);
    const bool disk = rise(evidence, &ThreadActivity::io_blocks).value_or(0) > 0 ||
                      rise(evidence, &ThreadActivity::major_faults).value_or(0) > 0;
    const std::optional<std::uint64_t>& sleeps = evidence.activity.voluntary_switches;
    if (disk && off_ns >= extra / 4 && sleeps != 0U) {
        return Cause::io;
    }

    std::optional<std::uint64_t> queue_ns = rise(evidence, &ThreadActivity::queue_ns);
    if (sleeps == 0U) {
        // It never gave up the core, so any time off it was taken, if only by a hypervisor.
        queue_ns = off_ns;
    } else if (sleeps && !queue_ns) {
        const bool forced = rise(evidence, &ThreadActivity::forced_switches).value_or(0) >
                            rise(evidence, &ThreadActivity::voluntary_switches).value_or(0);
        queue_ns = forced ? off_ns : 0;
    }
    if (!queue_ns) {
        return *running_ns >= off_ns ? cause_while_running(evidence, suspect) : Cause::unknown;
    }
    const std::uint64_t blocked_ns = excess(off_ns, *queue_ns);
    if (*running_ns >= std::max(*queue_ns, blocked_ns)) {
        return cause_while_running(evidence, suspect);
    }
    return *queue_ns > blocked_ns ? Cause::preempted : Cause::blocked;
}

using TimeDuring = std::optional<std::array<std::int64_t, MAX_CANDIDATES>>;

/// For each candidate, its self time on other threads while the frame thread was in `held_up`. None
/// if the frame has no spans to tell by.
TimeDuring time_during(const Evidence& evidence, std::uint32_t held_up) noexcept {
    std::array<Stretch, 32> storage{};
    std::size_t count = 0;
    for (const SpanEvent span : evidence.frame.spans) {
        if (span.path == held_up) {
            // With no room left, the last stretch grows to cover the rest.
            if (count < storage.size()) {
                storage[count++].start_ns = span.start_ns;
            }
            storage[count - 1].end_ns = span.start_ns + span.ns;
        }
    }
    if (count == 0) {
        return std::nullopt;
    }
    std::array<std::int64_t, MAX_CANDIDATES> during{};
    const auto add = [&](std::uint32_t path, std::int64_t ns) {
        const auto found = std::ranges::lower_bound(evidence.changes, path, {}, &PathChange::path);
        if (found != evidence.changes.end() && found->path == path) {
            during[to_unsigned(found - evidence.changes.begin())] += ns;
        }
    };
    for (const SpanEvent span : evidence.frame.spans) {
        const std::uint64_t end_ns = span.start_ns + span.ns;
        for (const Stretch& stretch : std::span(storage).first(span.thread != 0 ? count : 0)) {
            const std::int64_t shared = signed_difference(
                excess(std::min(end_ns, stretch.end_ns), std::max(span.start_ns, stretch.start_ns)),
                0);
            // Work that went on well past the end is unlikely to be what was waited for.
            const bool went_on =
                end_ns > stretch.end_ns + (stretch.end_ns - stretch.start_ns) / 8 ||
                (span.ends_later && end_ns > stretch.end_ns);
            add(span.path, went_on ? shared / 2 : shared);
            add(evidence.paths[span.path].parent, -shared);
        }
    }
    return during;
}

/// Work that never stops grows with any long frame, but its share of the frame does not.
bool grew_with_the_frame(const Evidence& evidence, const PathChange& change) noexcept {
    return to_ms(change.self_ns) * to_ms(evidence.frame.typical_ns) <=
           1.15 * to_ms(change.typical_self_ns) * to_ms(evidence.frame.times.frame_ns);
}

/// The path on another thread that accounts for more than `least_ns` of a hold-up, or null.
const PathChange* other_thread_suspect(const Evidence& evidence, const TimeDuring& during,
                                       std::uint64_t least_ns) noexcept {
    const PathChange* suspect = nullptr;
    for (std::size_t index = 0; index < evidence.changes.size(); ++index) {
        const PathChange& change = evidence.changes[index];
        const PathInfo& path = evidence.paths[change.path];
        std::uint64_t ns = growth_of(change);
        if (during) {
            ns = std::min(ns, to_unsigned((*during)[index]));
        }
        ns /= grew_with_the_frame(evidence, change) ? 3U : 1U;
        if (!path.frame_thread && !path.idle && ns > least_ns) {
            suspect = &change;
            least_ns = ns;
        }
    }
    return suspect;
}

/// The name of the thread on which a path had its longest span.
std::string_view thread_of(const Evidence& evidence, std::uint32_t path) noexcept {
    SpanEvent longest{.thread_name = "another thread"};
    for (const SpanEvent span : evidence.frame.spans) {
        if (span.path == path && span.ns > longest.ns) {
            longest = span;
        }
    }
    return longest.thread_name;
}

/// Fills in the cause, and moves the blame to another thread if the suspect was waiting for one.
void find_cause(Finding& finding, const Evidence& evidence) noexcept {
    const PathChange own = finding.suspect;
    const PathInfo& path = evidence.paths[own.path];
    if (path.idle && rise(evidence, &ThreadActivity::queue_in_waits_ns) > growth_of(own) / 2) {
        // The wait was over in time, but there was no core to go on with.
        finding.cause = Cause::preempted;
        return;
    }
    if (path.idle) {
        finding.cause = is_sleep(evidence, path) ? Cause::blocked : cause_of_wait(evidence);
        finding.mechanism = is_sleep(evidence, path) ? Mechanism::sleep : Mechanism::none;
        return;
    }
    const auto try_to_blame = [&](const TimeDuring& during, std::uint64_t least_ns, bool certain) {
        const PathChange* const other = other_thread_suspect(evidence, during, least_ns);
        if (other != nullptr) {
            finding.cause = Cause::blocked;
            finding.suspect = *other;
            finding.other_party = {thread_of(evidence, other->path), own, certain};
        }
        return other != nullptr;
    };
    const Cause cause = finding.cause = cause_of_work(evidence, own);
    const std::uint64_t held_ns = growth_of(own);
    if (path.kind == SpanKind::profiler) {
        // It takes no lock of the game's, so the spans of other threads explain nothing.
        finding.is_own_work = true;
        return;
    }
    if (path.kind == SpanKind::join) {
        finding.cause = cause == Cause::preempted ? cause : Cause::blocked;
        if (!try_to_blame(time_during(evidence, own.path), held_ns / 4, true)) {
            // The worker may have fallen behind before the join, or have had its spans left out.
            try_to_blame({}, held_ns / 2, false);
        }
    } else if (cause == Cause::blocked || (cause == Cause::unknown && evidence.activity.cpu_ns)) {
        // The second case is a system that says that the thread was off the CPU, but not why.
        try_to_blame(time_during(evidence, own.path), held_ns / 10 * 7, false);
    }
}

Origin origin_of(const Finding& finding, const PathInfo& suspect) noexcept {
    switch (finding.cause) {
    case Cause::preempted:
        return Origin::system;
    case Cause::present:
        return Origin::driver;
    default:
        return suspect.kind == SpanKind::profiler ? Origin::perfring
               : finding.cause != Cause::unknown || suspect.kind != SpanKind::untracked
                   ? Origin::game
                   : Origin::unknown;
    }
}

/// Without samples, the verdict is as sure as the spans and the system's evidence make it.
Confidence confidence_in(const Finding& finding, const PathInfo& suspect) noexcept {
    if (suspect.kind == SpanKind::untracked) {
        return Confidence::low;
    }
    const bool is_guess = finding.other_party && !finding.other_party->is_certain;
    return is_guess || finding.cause == Cause::unknown ? Confidence::medium : Confidence::high;
}

} // namespace

std::optional<std::uint64_t> rise(const Evidence& evidence,
                                  std::optional<std::uint64_t> ThreadActivity::* field) noexcept {
    const std::optional<std::uint64_t>& value = evidence.activity.*field;
    if (!value) {
        return std::nullopt;
    }
    return excess(*value, (evidence.typical_activity.*field).value_or(0));
}

Cause cause_while_running(const Evidence& evidence, const PathChange& suspect) noexcept {
    const std::uint64_t allocs = excess(suspect.allocs, suspect.typical_allocs);
    if (allocs >= LEAST_ALLOCS && suspect.allocs >= 4 * suspect.typical_allocs &&
        allocs >= growth_of(suspect) / LONGEST_ALLOC_NS) {
        return Cause::allocation;
    }
    const std::uint64_t faults = rise(evidence, &ThreadActivity::minor_faults).value_or(0);
    return faults >= LEAST_FAULTS && faults >= growth_of(suspect) / LONGEST_FAULT_NS
               ? Cause::page_faults
               : Cause::cpu;
}

bool has_more_calls(const PathChange& change) noexcept {
    if (change.calls <= change.typical_calls) {
        return false;
    }
    return change.typical_calls == 0 || (change.calls - change.typical_calls) *
                                                (change.typical_self_ns / change.typical_calls) >=
                                            growth_of(change) / 2;
}

Finding explain(const Evidence& evidence) noexcept {
    Finding finding{.lost_spans = evidence.frame.spans_dropped != 0,
                    .gpu_ns = evidence.gpu_ns.value_or(0),
                    .typical_gpu_ns = evidence.typical_gpu_ns.value_or(0)};
    if (const PathChange* const suspect = own_work_or(evidence, frame_thread_suspect(evidence))) {
        finding.suspect = *suspect;
        find_cause(finding, evidence);
        finding.origin = origin_of(finding, evidence.paths[finding.suspect.path]);
        finding.confidence = confidence_in(finding, evidence.paths[finding.suspect.path]);
    }
    return finding;
}

} // namespace perfring::detail
