// Runs before a change, against runs after it.
#pragma once

#include "bench/compare/run_digest.hpp"
#include "bench/difference.hpp"
#include "report/picture/drawing.hpp"

#include <string>
#include <vector>

namespace perfring::detail {

struct Sides {
    std::vector<RunDigest> before{};
    std::vector<RunDigest> after{};
};

struct MetricChange {
    FrameMetric metric{};
    std::optional<double> before_ms{}; ///< the mean over the side's runs
    std::optional<double> after_ms{};
    Difference difference{};
    bool from_blocks = false; ///< a side had one run
};

/// Each run gives one figure, since its frames are not independent.
MetricChange compare_metric(const Sides& sides, const FrameMetric& metric,
                            std::span<const Horizon> horizons);

/// Means over each side's runs, where a run that lacks the name counts as 0.
struct Mover {
    std::string name{};
    double before = 0;
    double after = 0;
    std::optional<Interval> change{};
};

struct Comparison {
    Comparison(const Sides& sides, const FrameMetric& metric, std::span<const Horizon> horizons);

    /// "p95 is 3.1%–4.9% slower"
    [[nodiscard]] std::string sentence() const;
    /// How many runs there were, and what follows from that.
    [[nodiscard]] std::string basis() const;

    std::size_t runs_before;
    std::size_t runs_after;
    MetricChange judged;
    std::vector<MetricChange> metrics; ///< `judged` is among them
    /// Those that moved most, first.
    std::vector<Mover> spans;
    std::vector<Mover> tag_bytes;
    std::vector<Mover> tag_allocs;
    std::vector<Mover> hitches; ///< that came or went
    std::vector<std::string> warnings;
};

std::string comparison_text(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
/// Both distributions, over each other.
void draw_comparison(Drawing& drawing, const Comparison& comparison, const Sides& sides);
/// "+3.1% to +4.9%"
std::string percent_text(const Difference& difference);

} // namespace perfring::detail
