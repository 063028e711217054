#include "analysis/hitch_draft.hpp"

#include <algorithm>
#include <memory>
#include <tuple>

namespace perfring::detail {

bool HitchDraft::goes_on_with(const FrameRecord& frame) const noexcept {
    return is_open() && !is_full() && frame.status == FrameStatus::hitch &&
           frame.section == record_.figures.section;
}

void HitchDraft::begin(const FrameRecord& frame, const ThreadActivity& activity,
                       const EarlierFrames& earlier, const Baseline& baseline) noexcept {
    const bool pause = frame.status == FrameStatus::pause;
    const std::uint64_t ns = frame.times.frame_ns;
    // In place, since a temporary would be too large for a fiber's stack.
    std::construct_at(&record_);
    const HitchKind kind = frame.frame <= STARTUP_FRAMES ? HitchKind::startup : HitchKind::hitch;
    record_.figures = {.kind = pause ? HitchKind::pause : kind,
                       .frame = frame.frame,
                       .start_ns = frame.start_ns,
                       .frame_ns = ns,
                       .typical_ns = frame.typical_ns,
                       .first_frame = frame.frame,
                       .frame_count = 1,
                       .lost_ns = pause ? 0 : excess(ns, frame.typical_ns),
                       .explained_frame = frame.frame,
                       .section = frame.section};
    question_ = {};
    record_.marks.assign(frame.marks);
    if (!pause) {
        explain_frame(frame, activity, earlier, baseline);
    }
}

std::span<PathChange> HitchDraft::compare_paths(const FrameRecord& frame,
                                                const Typicals& typicals) noexcept {
    // A path cannot have grown by more than it took, so most need no median.
    std::uint64_t least_ns = excess(frame.times.frame_ns, frame.typical_ns) / 200;
    const auto matters = [&](const PathTime& time) { return time.self_ns > least_ns; };
    while (to_unsigned(std::ranges::count_if(frame.paths, matters)) > candidates_.size()) {
        least_ns = least_ns * 2 + 1;
    }
    std::size_t count = 0;
    for (const PathTime& time : frame.paths) {
        if (matters(time)) {
            candidates_[count++] = typicals.compare(time);
        }
    }
    return std::span(candidates_).first(count);
}

void HitchDraft::explain_frame(const FrameRecord& frame, const ThreadActivity& activity,
                               const EarlierFrames& earlier, const Baseline& baseline) noexcept {
    const Typicals& typicals = baseline.typicals;
    const std::span<PathChange> changes = compare_paths(frame, typicals);
    Evidence evidence{frame,
                      baseline.paths,
                      changes,
                      typicals.busy_ns(),
                      frame.times.gpu_ns,
                      typicals.gpu_ns(),
                      activity,
                      typicals.activity(),
                      baseline.sleep_name};
    for (const FrameRecord* const neighbour : earlier) {
        // One that hitched has had its own verdict.
        if (neighbour != nullptr && neighbour->status != FrameStatus::hitch) {
            evidence.gpu_ns = std::max(evidence.gpu_ns, neighbour->times.gpu_ns);
        }
    }
    Finding& finding = record_.finding = explain(evidence);
    finding.is_first_run =
        finding.suspect.path > COLLECTION_PATH && !typicals.has_run(finding.suspect.path);
    question_ = stack_question_for(finding, evidence);
    if (const FrameContext* const context = baseline.contexts.find(frame.frame)) {
        finding.detail = context->texts.of(finding.suspect.path);
        record_.state = context->state;
    }
    record_.marks.assign(frame.marks);
    record_.figures.explained_frame = frame.frame;
    record_.figures.activity = activity;
    record_.figures.typical_activity = evidence.typical_activity;
    keep_changes(frame, changes, baseline);
}

void HitchDraft::keep_changes(const FrameRecord& frame, std::span<PathChange> changes,
                              const Baseline& baseline) noexcept {
    // A worker's wait grows with any long frame, so it is of no interest.
    const auto interest = [&](const PathChange& change) {
        const PathInfo& path = baseline.paths[change.path];
        return std::tuple(change.path == record_.finding.suspect.path,
                          path.idle && !path.frame_thread ? 0 : growth_of(change), ~change.path);
    };
    std::ranges::sort(changes, std::greater{}, interest);
    const auto dull = std::ranges::find_if(
        changes, [&](const PathChange& change) { return std::get<1>(interest(change)) == 0; });
    record_.changes.assign({changes.begin(), dull});

    record_.counters = {};
    for (const CounterValue& counter : frame.counters) {
        if (const std::optional<CounterChange> change = baseline.typicals.moved(counter)) {
            record_.counters.add(*change);
        }
    }
}

bool HitchDraft::is_catching_up(const FrameRecord& frame, const Baseline& baseline) noexcept {
    const PathChange* most = nullptr;
    for (const PathChange& change : compare_paths(frame, baseline.typicals)) {
        const PathInfo& path = baseline.paths[change.path];
        if (path.frame_thread && !path.idle &&
            (most == nullptr || growth_of(change) > growth_of(*most))) {
            most = &change;
        }
    }
    // The same burst of calls as in the first frame is just that burst going on.
    const PathChange& suspect = record_.finding.suspect;
    const bool same_burst =
        most != nullptr && most->path == suspect.path && has_more_calls(suspect);
    return most != nullptr && most->typical_calls != 0 && has_more_calls(*most) && !same_burst;
}

bool HitchDraft::extend(const FrameRecord& frame, const ThreadActivity& activity,
                        const EarlierFrames& earlier, const Baseline& baseline) noexcept {
    Hitch& hitch = record_.figures;
    if (++hitch.frame_count == SLOWDOWN_FRAMES) {
        hitch.kind = HitchKind::slowdown;
    }
    hitch.lost_ns += excess(frame.times.frame_ns, hitch.typical_ns);
    const bool is_worst = frame.times.frame_ns > hitch.frame_ns;
    if ((is_worst || frame.frame == hitch.explained_frame + 1) && is_catching_up(frame, baseline)) {
        record_.finding.was_catching_up = true;
    } else if (is_worst) {
        explain_frame(frame, activity, earlier, baseline);
    }
    if (!is_worst) {
        return false;
    }
    hitch.frame = frame.frame;
    hitch.start_ns = frame.start_ns;
    hitch.frame_ns = frame.times.frame_ns;
    return true;
}

} // namespace perfring::detail
