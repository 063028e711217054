#include "hitch/tracker.hpp"

#include "hitch/path_text.hpp"
#include "hitch/sentence.hpp"
#include "record/labels.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace perfring::detail {

HitchTracker::HitchTracker(std::size_t max_paths, std::size_t detail_words, const NameTable& names)
    : names_(names), typicals_(max_paths), log_(detail_words, names), groups_(max_paths) {}

void HitchTracker::settle(const FrameRecord& frame, const ThreadActivity& activity,
                          const Earlier& earlier) noexcept {
    const bool new_section = std::exchange(section_, frame.section) != frame.section;
    if (new_section || frame.status != FrameStatus::hitch) {
        end_run();
    }
    if (new_section) {
        typicals_.restart();
    }
    keep_as_neighbour(frame);

    if (frame.status == FrameStatus::pause) {
        begin_run(frame, earlier);
        end_run();
        return;
    }
    if (frame.status == FrameStatus::hitch && run_.kept == nullptr) {
        begin_run(frame, earlier);
        explain_run(frame, activity, earlier);
    } else if (frame.status == FrameStatus::hitch) {
        extend_run(frame);
    }
    typicals_.add(frame, activity);
    if (run_.kept != nullptr && run_.hitch.frame_count == SLOWDOWN_FRAMES) {
        run_.hitch.kind = HitchKind::slowdown;
        end_run();
        typicals_.restart();
    }
}

void HitchTracker::keep_as_neighbour(const FrameRecord& frame) noexcept {
    if (last_run_end_ == 0 || frame.frame > last_run_end_ + 2) {
        return;
    }
    for (const std::uint64_t serial : {log_.last_serial() - 1, log_.last_serial()}) {
        if (KeptHitch* const kept = log_.find(serial)) {
            const Hitch& hitch = kept->copy.hitch();
            const std::uint64_t between = frame.frame - (hitch.first_frame + hitch.frame_count);
            if (between < 2) {
                log_.keep_frame(*kept, between == 0 ? Role::one_after : Role::two_after, frame);
            }
        }
    }
}

void HitchTracker::begin_run(const FrameRecord& frame, const Earlier& earlier) noexcept {
    const bool pause = frame.status == FrameStatus::pause;
    const std::uint64_t ns = frame.times.frame_ns;
    KeptHitch& kept = log_.open(pause ? 0 : ns);
    log_.keep_frame(kept, Role::first, frame);
    for (const Role role : {Role::one_before, Role::two_before}) {
        if (const FrameRecord* const neighbour = earlier[static_cast<std::size_t>(role)]) {
            log_.keep_frame(kept, role, *neighbour);
        }
    }
    run_ = {.kept = &kept,
            .hitch = {.kind = pause ? HitchKind::pause : HitchKind::hitch,
                      .frame = frame.frame,
                      .start_ns = frame.start_ns,
                      .frame_ns = ns,
                      .typical_ns = frame.typical_ns,
                      .first_frame = frame.frame,
                      .frame_count = 1,
                      .lost_ns = pause ? 0 : excess(ns, frame.typical_ns),
                      .marks = kept.frames[static_cast<std::size_t>(Role::first)].record().marks}};
    reason_[0] = '\0';
}

std::span<PathChange> HitchTracker::compare_paths(const FrameRecord& frame) noexcept {
    // A path cannot have grown by more than it took, so most need no median.
    std::uint64_t least_ns = excess(frame.times.frame_ns, frame.typical_ns) / 200;
    const auto matters = [&](const PathTime& time) { return time.self_ns > least_ns; };
    while (magnitude(std::ranges::count_if(frame.paths, matters)) > candidates_.size()) {
        least_ns = least_ns * 2 + 1;
    }
    std::size_t count = 0;
    for (const PathTime& time : frame.paths) {
        if (matters(time)) {
            candidates_[count++] = typicals_.compare(time);
        }
    }
    return std::span(candidates_).first(count);
}

void HitchTracker::explain_run(const FrameRecord& frame, const ThreadActivity& activity,
                               const Earlier& earlier) noexcept {
    const std::span<PathChange> changes = compare_paths(frame);
    Evidence evidence{frame,
                      names_.paths,
                      changes,
                      typicals_.busy_ns(),
                      frame.times.gpu_ns,
                      typicals_.gpu_ns(),
                      activity,
                      typicals_.activity(),
                      sleep_name_};
    for (const FrameRecord* const neighbour : earlier) {
        // One that hitched has had its own verdict.
        if (neighbour != nullptr && neighbour->status != FrameStatus::hitch) {
            evidence.gpu_ns = std::max(evidence.gpu_ns, neighbour->times.gpu_ns);
        }
    }
    const Verdict verdict = explain(evidence);
    TextWriter reason(reason_.data(), reason_.size());
    run_.kept->stack_at = write_reason(reason, evidence, verdict);
    run_.kept->question.cause = verdict.cause;
    // Where a thread stood when it lost its core says nothing of why.
    if (verdict.suspect != nullptr && verdict.cause != Cause::preempted) {
        find_guilty_time(run_.kept->question, evidence,
                         verdict.held_up != nullptr ? *verdict.held_up : *verdict.suspect);
    }

    Hitch& hitch = run_.hitch;
    hitch.suspect_path = verdict.suspect != nullptr ? verdict.suspect->path : 0;
    hitch.activity = activity;
    hitch.typical_activity = evidence.typical_activity;
    run_.kept->first_run =
        hitch.suspect_path > COLLECTION_PATH && !typicals_.has_run(hitch.suspect_path);

    // An idle worker only mirrors the length of the frame.
    const auto interest = [&](const PathChange& change) {
        const PathInfo& path = names_.paths[change.path];
        return std::tuple(change.path == hitch.suspect_path,
                          path.idle && !path.frame_thread ? 0 : growth_of(change), ~change.path);
    };
    std::ranges::sort(changes, std::greater{}, interest);
    const auto dull = std::ranges::find_if(
        changes, [&](const PathChange& change) { return std::get<1>(interest(change)) == 0; });
    hitch.changes = copy_into<PathChange>(changes_, {changes.begin(), dull});

    std::size_t moved = 0;
    for (const CounterValue& counter : frame.counters) {
        if (const auto change = typicals_.moved(counter); change && moved < counters_.size()) {
            counters_[moved++] = *change;
        }
    }
    hitch.counters = {counters_.data(), moved};
}

void HitchTracker::extend_run(const FrameRecord& frame) noexcept {
    Hitch& hitch = run_.hitch;
    if (++hitch.frame_count == 2) {
        const PathChange* most = nullptr;
        for (const PathChange& change : compare_paths(frame)) {
            const PathInfo& path = names_.paths[change.path];
            if (path.frame_thread && !path.idle &&
                (most == nullptr || growth_of(change) > growth_of(*most))) {
                most = &change;
            }
        }
        // The same burst of calls as in the first frame is just that burst going on.
        const bool same_burst = most != nullptr && !hitch.changes.empty() &&
                                most->path == hitch.suspect_path &&
                                has_more_calls(hitch.changes[0]);
        run_.caught_up =
            most != nullptr && most->typical_calls != 0 && has_more_calls(*most) && !same_burst;
    }
    hitch.lost_ns += excess(frame.times.frame_ns, hitch.typical_ns);
    if (frame.times.frame_ns > hitch.frame_ns) {
        hitch.frame = frame.frame;
        hitch.start_ns = frame.start_ns;
        run_.kept->weight = hitch.frame_ns = frame.times.frame_ns;
        log_.keep_frame(*run_.kept, Role::worst, frame);
    }
}

void HitchTracker::end_run() noexcept {
    if (run_.kept == nullptr) {
        return;
    }
    Hitch& hitch = run_.hitch;
    TextBuffer<MAX_SUSPECT_BYTES + 8> suspect;
    write_path(suspect, names_.paths, hitch.suspect_path, MAX_SUSPECT_BYTES);
    Line text;
    write_sentence(text, hitch, reason_.data(), run_.caught_up);
    hitch.suspect = suspect;
    hitch.cause = CAUSE_NAMES[static_cast<std::size_t>(run_.kept->question.cause)];
    hitch.text = text;
    run_.kept->stack_at += std::min(text.view().find(reason_.data()), text.view().size());

    last_run_end_ = hitch.first_frame + hitch.frame_count - 1;
    log_.close(*run_.kept, hitch);
    run_ = {};
    release(holds_ ? 0 : log_.last_serial());
}

GroupTally& HitchTracker::group_of(const Hitch& hitch) noexcept {
    const std::string_view function = grouping_function(hitch);
    for (FunctionGroup& group :
         std::span(function_groups_).first(function.empty() ? 0 : function_groups_.size())) {
        if (group.function.empty()) {
            // A Capture may outlive the kept hitch, and the Profiler.
            group.function = labels[intern_name(function, SiteKind::mark, NamePool::dynamic)].name;
            return group.tally;
        }
        if (group.function == function) {
            return group.tally;
        }
    }
    return groups_[hitch.suspect_path];
}

void HitchTracker::release(std::uint64_t serial) noexcept {
    for (; released_ < serial; ++released_) {
        const KeptHitch* const kept = log_.find(released_ + 1);
        const Hitch hitch = kept != nullptr ? kept->copy.hitch() : Hitch{};
        ++counts_[static_cast<std::size_t>(hitch.kind)];
        if (kept != nullptr && hitch.kind != HitchKind::pause) {
            group_of(hitch).add(hitch, kept->question.cause, kept->first_run);
        }
    }
}

void HitchTracker::add_stack(const StackAnswer& answer) noexcept {
    KeptHitch* const kept = log_.find(answer.serial);
    if (kept == nullptr) {
        return;
    }
    Hitch hitch = kept->copy.hitch();
    Line text(hitch.text.substr(0, kept->stack_at), answer.where.empty() ? "" : ": ", answer.where);
    std::string_view rest = hitch.text.substr(std::min(kept->stack_at, hitch.text.size()));
    Cause& cause = kept->question.cause;
    // The system's counts cannot tell a slow disk from a sleep beside a line written to a log. And
    // with the call named, there is no need to guess at it.
    const bool is_not_disk = cause == Cause::io && answer.call == StackAnswer::Call::sleep_or_lock;
    const TextBuffer<48> guess(", ", is_not_disk ? ON_DISK : ON_LOCK_OR_SLEEP);
    if (answer.call != StackAnswer::Call::none && rest.starts_with(guess)) {
        rest.remove_prefix(guess.view().size());
        text << ", blocked";
        cause = Cause::blocked;
    }
    const Line suspect(hitch.suspect);
    hitch.suspect = suspect;
    hitch.cause = CAUSE_NAMES[static_cast<std::size_t>(cause)];
    hitch.text = text << rest;
    hitch.function = answer.function;
    hitch.stack = answer.stack;
    log_.amend(*kept, hitch);
}

const KeptHitch* HitchTracker::next_to_announce() noexcept {
    return announced_ < released_ ? log_.find(++announced_) : nullptr;
}

void HitchTracker::write_counts(RunSummary& summary) const noexcept {
    summary.hitches = counts_[static_cast<std::size_t>(HitchKind::hitch)];
    summary.slowdowns = counts_[static_cast<std::size_t>(HitchKind::slowdown)];
    summary.pauses = counts_[static_cast<std::size_t>(HitchKind::pause)];
}

void HitchTracker::write_groups(RunSummary& summary) const {
    summary.hitch_groups.clear();
    for (std::uint32_t path = 0; path < summary.paths.size(); ++path) {
        if (!groups_[path].empty()) {
            summary.hitch_groups.push_back(groups_[path].group(path, summary.paths[path].frames));
        }
    }
    for (const FunctionGroup& group : function_groups_) {
        if (!group.tally.empty()) {
            summary.hitch_groups.emplace_back(group.tally.group(UNTRACKED_PATH, 0)).function =
                group.function;
        }
    }
    std::ranges::sort(summary.hitch_groups, [](const HitchGroup& a, const HitchGroup& b) {
        return std::tie(b.lost_ns, a.path, a.function) < std::tie(a.lost_ns, b.path, b.function);
    });
}

} // namespace perfring::detail
