#include "read/file_verdicts.hpp"

#include <perfring/config.hpp>

#include "analysis/headline.hpp"
#include "analysis/sentence.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {

FileVerdicts::FileVerdicts(std::uint64_t chosen_budget_ns, const NameTable& names,
                           RunStorage& storage)
    : names_(names), storage_(storage), is_budget_chosen_(chosen_budget_ns != 0),
      budget_ns_(chosen_budget_ns), judge_(Config().hitch_factor) {}

std::uint64_t FileVerdicts::judge_by(std::uint64_t budget_ns, double hitch_factor) {
    judge_ = FrameJudge(hitch_factor);
    return budget_ns_ = is_budget_chosen_ ? budget_ns_ : budget_ns;
}

void FileVerdicts::take_new_verdicts() {
    while (const KeptHitch* const kept = tracker_->next_to_announce()) {
        worked_out_.push_back(storage_.keep(WordedHitch(kept->record, names_.paths).hitch));
        tracker_->mark_announced(*kept);
    }
}

void FileVerdicts::add_sample(FrameRecord& frame) noexcept {
    judge_.judge(frame, {budget_ns_});
    frame.status = frame.status == FrameStatus::hitch ? FrameStatus::over_budget : frame.status;
    judged_afresh_ |= is_budget_chosen_;
}

void FileVerdicts::add_frame(FrameRecord& frame, bool expect_slow, std::uint64_t beat_ns) {
    const bool was_judged = frame.budget_ns != 0;
    if (!was_judged || is_budget_chosen_) {
        // Nothing in a log tells a stopped process from a stuck frame.
        const bool paused =
            was_judged ? frame.status == FrameStatus::pause : frame.times.frame_ns > PAUSE_NS;
        judge_.judge(frame, {.budget_ns = budget_ns_,
                             .expect_slow = expect_slow,
                             .paused = paused,
                             .beat_ns = beat_ns});
        judged_afresh_ = true;
    }
    // A game that died in a hitch never wrote its verdict. In case this is such a trace, verdicts
    // are worked out from the frames that have spans.
    const bool is_hitch = is_hitch_or_pause(frame);
    if (!std::exchange(follows_hitch_, is_hitch) && !is_hitch && !frame.has_detail &&
        !judged_afresh_) {
        return;
    }
    if (!tracker_) {
        max_paths_ = std::min(max_paths_, std::max(Config().max_paths, 2 * names_.paths.size()));
        tracker_ = std::make_unique<HitchTracker>(max_paths_, 0, names_);
    }
    FrameRecord evidence = frame;
    evidence.paths = {frame.paths.begin(),
                      std::ranges::lower_bound(frame.paths, max_paths_, {}, &PathTime::path)};
    tracker_->settle(evidence, {}, {});
    take_new_verdicts();
}

void FileVerdicts::add_stored(Hitch hitch, bool amends) {
    Line headline;
    write_headline(headline, hitch, names_.paths);
    hitch.headline = headline;
    hitch.advice = advice_for(hitch);
    const auto [earlier, is_first] =
        stored_at_first_frame_.try_emplace(hitch.first_frame, stored_.size());
    (amends && !is_first ? stored_[earlier->second] : stored_.emplace_back()) =
        storage_.keep(hitch);
}

std::vector<Hitch> FileVerdicts::take_hitches(bool stored_are_all) {
    if (tracker_) {
        tracker_->end_hitch();
        take_new_verdicts();
    }
    // A stored verdict is preferred, since it had evidence that the frames' lines do not.
    std::ranges::stable_sort(stored_, {}, &Hitch::first_frame);
    const bool adds_new = judged_afresh_ ? stored_.empty() : !stored_are_all;
    std::erase_if(worked_out_, [&](const Hitch& hitch) {
        const auto later = std::ranges::lower_bound(stored_, hitch.first_frame + hitch.frame_count,
                                                    {}, &Hitch::first_frame);
        return !adds_new || (later != stored_.begin() &&
                             later[-1].first_frame + later[-1].frame_count > hitch.first_frame);
    });
    stored_.insert(stored_.end(), worked_out_.begin(), worked_out_.end());
    return std::move(stored_);
}

} // namespace perfring::detail
