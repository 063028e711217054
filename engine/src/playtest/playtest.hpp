// What many runs show together: what stutters, for how many players, and in which build.
#pragma once

#include "playtest/worst_examples.hpp"
#include "report/report_style.hpp"
#include "report/report_table.hpp"

#include <set>

namespace perfring::detail {

/// The runs that have a build, a machine or a section in common.
struct RunGroup {
    std::string name{};
    Stutter stutter{};
    std::vector<double> each_run{}; ///< each run's stutter, in ms/s
    std::uint64_t first_started_unix_s = 0;
};

struct RankedSuspect : SuspectTotal {
    /// "new" if only the latest build has it, "gone" if only earlier ones do, or empty.
    std::string_view change{};
    bool change_is_clear = false; ///< chance would give that less than one time in twenty
    const WorstExample* example = nullptr;

    /// "new", "perhaps new" and so on.
    [[nodiscard]] std::string change_text() const;
    /// "pack.cpp:51", or empty.
    [[nodiscard]] std::string place() const;
};

/// A file that could not be read to its end.
struct DamagedFile {
    std::string name{};
    std::string error{};
};

struct Playtest {
    /// `examples` must outlive it.
    Playtest(std::vector<PlaytestRun> all_runs, const WorstExamples& examples);

    /// "Stutter 6.2 ms/s (noticeable) in 10 runs and 52 min of play; 1 crash"
    [[nodiscard]] std::string finding() const;
    /// Whether the latest build stutters more or less than the one before it, or empty.
    [[nodiscard]] std::string latest_build_text() const;
    /// Whether the builds can be put in order of time.
    [[nodiscard]] bool has_latest_build() const noexcept;

    std::vector<PlaytestRun> runs;
    std::set<std::string> programs;
    RunGroup all;                   ///< the runs that can show stutter, which a sampled log cannot
    std::vector<RunGroup> builds;   ///< in the order in which they were first played
    std::vector<RunGroup> machines; ///< the worst first, as are the next two
    std::vector<RunGroup> sections;
    std::vector<std::pair<std::string, HitchLoss>> states;
    std::vector<RankedSuspect> suspects; ///< the game's own first, and then by time lost

    /// For whoever read the files to fill in.
    std::vector<DamagedFile> damaged;
    std::vector<std::string> warnings; ///< printable

private:
    void tell_programs_apart();
    void warn_of_copies();
};

[[nodiscard]] std::string playtest_text(const Playtest& playtest);
[[nodiscard]] std::string playtest_markdown(const Playtest& playtest, const ReportStyle& style);
[[nodiscard]] std::string playtest_page(const Playtest& playtest, const ReportStyle& style);
/// Adds its fields to an open object.
void write_playtest_fields(Json& json, const Playtest& playtest);

} // namespace perfring::detail
