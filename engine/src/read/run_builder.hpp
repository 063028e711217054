#pragma once

#include <perfring/config.hpp>
#include <perfring/read.hpp>

#include "model/capture_data.hpp"
#include "model/path_table.hpp"
#include "model/run_totals.hpp"
#include "read/exact_times.hpp"
#include "read/file_verdicts.hpp"
#include "read/file_watch.hpp"
#include "read/run_storage.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace perfring::detail {

/// Makes a Capture of what any reader finds. It chooses the frames that were asked for, judges
/// those that have not been, and adds up the summary. Past a limit it throws Damage.
class RunBuilder {
public:
    static constexpr std::size_t MAX_PATHS = 60'000 + PathTable::SPARE_PATHS;
    static constexpr std::size_t MAX_THREADS = 65'536;

    RunBuilder(const ReadOptions& options, std::uint64_t file_bytes);

    /// A copy that lasts as long as the Capture. Every name passed in below must be one.
    [[nodiscard]] std::string_view keep(std::string_view name) { return storage_->keep(name); }
    /// Returns its id. It works out `idle`, and below the root `frame_thread`.
    std::uint32_t add_path(PathInfo path);
    /// Before the first frame, if no more paths will come. It saves memory.
    void close_paths() noexcept { verdicts_.close_paths(); }
    [[nodiscard]] std::uint32_t depth_of(std::uint32_t path) const noexcept {
        return depths_[path];
    }
    /// With an empty name the thread keeps the name that it has, or is called "Thread N".
    void name_thread(std::uint64_t thread, std::string_view name);
    void meet_thread(std::uint64_t thread) {
        if (thread >= data_.threads.size()) {
            name_thread(thread, {});
        }
    }
    [[nodiscard]] RunDetails& details() noexcept { return data_.details; }
    [[nodiscard]] std::vector<LatencySummary>& latencies() noexcept { return data_.latencies; }
    /// Those that the game had found so far.
    [[nodiscard]] std::vector<Trend>& stored_trends() noexcept { return stored_trends_; }
    [[nodiscard]] std::optional<Hang>& hang() noexcept { return data_.hang; }
    [[nodiscard]] std::uint32_t add_section(std::string_view name, bool expect_slow) {
        return totals_->section(name, expect_slow);
    }
    /// The settings that the run was recorded with.
    void judge_by(std::uint64_t budget_ns, double hitch_factor);

    /// These copy. A frame's span times are in nanoseconds, and if it has spans but no `paths` they
    /// are worked out. One with a budget has been judged already. `shown_ns` is how long the frame
    /// was on the screen, if the file says.
    void add_frame(FrameRecord frame, std::span<const StoredSpan> spans = {},
                   std::optional<std::uint64_t> shown_ns = {});
    /// A frame that is there only as a hitch's neighbour, and enters no figure.
    void add_context(FrameRecord frame, std::span<const StoredSpan> spans);
    /// If it `amends`, it takes the place of the one that has the same first frame.
    void add_hitch(const Hitch& hitch, bool amends = false) { verdicts_.add_stored(hitch, amends); }
    /// Of the whole run, for a file that has only its last frames.
    void set_outline(std::span<const RunOutline::Point> points);
    void add_snapshot(HeapSnapshot snapshot);
    /// `stands_for_all` if the summary covers frames that the file was never meant to have.
    void set_summary(RunSummary summary, bool stands_for_all);

    [[nodiscard]] std::uint64_t frames_seen() const noexcept { return frames_seen_; }
    /// False if frames are chosen, or judged afresh.
    [[nodiscard]] bool takes_all_as_stored() const noexcept;
    [[nodiscard]] Capture finish();

private:
    [[nodiscard]] bool is_chosen(std::uint64_t frame, std::uint32_t section) const noexcept;
    void admit(FrameRecord& frame, std::span<const StoredSpan> spans);
    void sum_paths(FrameRecord& frame, std::span<const StoredSpan> spans);
    void choose_hitches();
    void complete_stored_summary();
    void add_what_only_the_game_knew(RunSummary& stored);
    void summarise();

    const ReadOptions& options_;
    Capture capture_;
    CaptureData& data_;
    std::shared_ptr<RunStorage> storage_;
    std::vector<std::uint32_t> depths_;
    std::unique_ptr<RunTotals> totals_;
    ExactTimes times_;
    std::unique_ptr<RunOutline> outline_ = std::make_unique<RunOutline>();
    std::optional<FrameRecord> last_chosen_; // only while frames are not being kept
    std::optional<RunSummary> stored_summary_;
    std::vector<Trend> stored_trends_;
    bool summary_stands_for_all_ = false;
    std::vector<FrameRecord> context_;
    std::vector<PathTime> path_times_;
    /// From each frame that starts a section, to that section.
    std::map<std::uint64_t, std::uint32_t> section_starts_;
    std::uint64_t frames_seen_ = 0;
    std::uint64_t last_frame_ = 0;
    std::uint64_t first_frame_ = 0; // that is not context
    /// When the first and the last chosen frames began.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> starts_ns_;
    FileVerdicts verdicts_;
    FileWatch watch_;
};

} // namespace perfring::detail
