#pragma once

#include "analysis/frame_judge.hpp"
#include "analysis/hitch_tracker.hpp"
#include "read/run_storage.hpp"

#include <map>
#include <memory>
#include <vector>

namespace perfring::detail {

/// The hitches of a file. It takes the verdicts that the file has stored, and works out those that
/// it lacks, with the same analysis as a live run.
class FileVerdicts {
public:
    /// A `chosen_budget_ns` other than 0 overrides the file's, and has every frame judged again.
    FileVerdicts(std::uint64_t chosen_budget_ns, const NameTable& names, RunStorage& storage);

    /// Takes the settings that the run was recorded with, and returns the budget that applies.
    std::uint64_t judge_by(std::uint64_t budget_ns, double hitch_factor);
    /// Before the first frame, if no more paths will come. It saves memory.
    void close_paths() noexcept { max_paths_ = std::min(max_paths_, names_.paths.size()); }
    /// Fills in the frame's status unless it has been judged already. `beat_ns` is
    /// BeatWatch::longest_ns().
    void add_frame(FrameRecord& frame, bool expect_slow, std::uint64_t beat_ns);
    /// For a log that has only some of the frames. A sample may be over budget, but is no hitch.
    void add_sample(FrameRecord& frame) noexcept;
    /// If it `amends`, it takes the place of the one that has the same first frame.
    void add_stored(Hitch hitch, bool amends);
    /// Once, at the end. If `stored_are_all`, the file is not missing any verdict.
    [[nodiscard]] std::vector<Hitch> take_hitches(bool stored_are_all);

    [[nodiscard]] bool judged_afresh() const noexcept { return judged_afresh_; }
    /// After take_hitches(): whether it gave any that the file had not stored.
    [[nodiscard]] bool added_hitches() const noexcept { return !worked_out_.empty(); }

private:
    void take_new_verdicts();

    const NameTable& names_;
    RunStorage& storage_;
    bool is_budget_chosen_;
    std::uint64_t budget_ns_;
    std::size_t max_paths_ = 8192; // each takes 1.4 KB to keep a typical for
    FrameJudge judge_;
    std::unique_ptr<HitchTracker> tracker_; // only once a frame needs a verdict
    std::vector<Hitch> stored_;
    std::map<std::uint64_t, std::size_t> stored_at_first_frame_; // an index into those
    std::vector<Hitch> worked_out_;
    bool judged_afresh_ = false;
    bool follows_hitch_ = false;
};

} // namespace perfring::detail
