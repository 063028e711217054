// Which spans, functions, heap tags and groups of hitches differ between two sets of runs.
#pragma once

#include "bench/compare/metric_change.hpp"

namespace perfring::detail {

/// Something's mean over each side's runs. A run that lacks it counts as 0.
struct NamedChange {
    std::string name{};
    double before = 0;
    double after = 0;
    std::optional<Interval> change{};
};

/// A group of hitches. Its figures are the stutter that it caused, in ms/s.
struct GroupChange : NamedChange {
    SuspectTotal example{}; ///< the group in the run that had its worst hitch

    /// "came", "went", "grew", "shrank" or "stayed"
    [[nodiscard]] std::string_view how() const noexcept;
    /// Whether the change stands clear of the difference between one run and the next.
    [[nodiscard]] bool is_clear() const noexcept {
        return change && (change->low > 0 || change->high < 0);
    }
};

// Each of these lists has the largest change first.

std::vector<NamedChange> changes_of(const Sides& sides, RunDigest::ByName RunDigest::* table);
/// The first few that changed by at least `least`. It is empty unless every run measured them,
/// since a log that has no spans is not an improvement.
std::vector<NamedChange> largest_changes(const Sides& sides, RunDigest::ByName RunDigest::* table,
                                         double least);
/// Every group that counts as stutter. It is empty unless both sides have a figure for stutter.
std::vector<GroupChange> group_changes(const Sides& sides);

} // namespace perfring::detail
