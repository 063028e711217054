// Decides whether one figure differs between two sets of runs.
#pragma once

#include "bench/compare/run_digest.hpp"
#include "bench/difference.hpp"

namespace perfring::detail {

using Runs = std::vector<RunDigest>;

struct Sides {
    Runs before{};
    Runs after{};
};

struct MetricChange {
    RunMetric metric{};
    std::optional<double> before{}; ///< the mean over the side's runs, in the metric's unit
    std::optional<double> after{};
    Difference difference{};  ///< its `ms` is in that unit too
    bool from_blocks = false; ///< a side had one run, so blocks of frames stood in for runs
};

/// Each run gives one figure, since its frames are not independent. `chance` is that of calling
/// equal builds different.
MetricChange compare_metric(const Sides& sides, const RunMetric& metric,
                            std::span<const Horizon> horizons, double chance = 0.05);

/// For stutter and counts of hitches, which a few rare events decide. The more of them a build has,
/// the more its runs differ, so the test is made on the cube roots, where the spread is about the
/// same on both sides. The interval is turned back into a difference.
Difference difference_of_rare_events(std::span<const double> after, std::span<const double> before,
                                     std::span<const Horizon> horizons, double chance = 0.05);

} // namespace perfring::detail
