#pragma once

#include <perfring/read.hpp>

#include "report/suspects.hpp"

namespace perfring::detail {

/// Some hitches, added up.
struct HitchLoss {
    std::uint64_t count = 0;
    std::uint64_t lost_ns = 0;
};

/// The little that a playtest keeps of one file, so that thousands fit in memory.
struct PlaytestRun {
    PlaytestRun() = default;
    /// `short_name` is printable, and has no folder that the reader of a page should not see.
    PlaytestRun(std::string short_name, const ReadResult& result);

    [[nodiscard]] std::string machine() const;
    [[nodiscard]] bool has_crashed_or_hung() const noexcept {
        return !hang.empty() || details.ended == RunEnding::cut_short;
    }

    std::string name;
    RunDetails details;
    std::string build; ///< Config::build, or failing that the program and the start of its build id
    /// F4 saved it, so another file may have the same run.
    bool is_saved_report = false;
    std::string finding;
    std::string hang; ///< its sentence, or empty
    std::uint64_t duration_ns = 0;
    Stutter stutter;
    std::vector<std::pair<std::string, Stutter>> sections;
    std::map<std::string, HitchLoss> states; ///< by "key: value"
    std::vector<SuspectTotal> suspects;
    std::string json; ///< for `report --json`: its object, not yet closed
};

/// Of a run's trace and the reports that were saved during it, keeps the one that covers the most,
/// with the notes of all. Returns how many it took out.
std::size_t merge_reports_into_their_runs(std::vector<PlaytestRun>& runs);

} // namespace perfring::detail
