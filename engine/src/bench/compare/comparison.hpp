// Compares runs from before a change with runs from after it.
#pragma once

#include "bench/compare/named_changes.hpp"
#include "report/picture/drawing.hpp"

#include <string>
#include <vector>

namespace perfring::detail {

/// Everything that `perfring compare` reports. The constructor works it out, and the functions
/// below turn it into text, JSON or a picture.
struct Comparison {
    /// Without a `metric`, it judges both p95 and stutter.
    Comparison(const Sides& sides, const std::optional<RunMetric>& metric,
               std::span<const Horizon> horizons);

    /// "p95 is 3.1%–4.9% slower". It starts with the figure that decided the verdict.
    [[nodiscard]] std::string sentence() const;
    /// How many runs there were, and what follows from that.
    [[nodiscard]] std::string basis() const;

    std::size_t runs_before;
    std::size_t runs_after;
    bool judges_both;    ///< false too if a side has no figure for stutter
    MetricChange chosen; ///< the metric that was asked for, or p95
    MetricChange stutter;
    Verdict verdict = Verdict::unsure;
    std::vector<MetricChange> metrics; ///< those two are among them
    std::vector<GroupChange> groups;
    std::vector<NamedChange> spans;
    std::vector<NamedChange> functions;
    std::vector<NamedChange> tag_bytes;
    std::vector<NamedChange> tag_allocs;
    std::vector<NamedChange> site_bytes;
    std::vector<NamedChange> site_allocs;
    std::vector<NamedChange> hitches; ///< the counts of the spans that hitch on only one side
    std::vector<std::string> warnings;

private:
    void list_metrics(const Sides& sides, std::span<const Horizon> horizons);
    [[nodiscard]] std::string clause(const MetricChange& change) const;
};

/// None for empty text. Throws std::invalid_argument.
std::optional<RunMetric> parse_chosen_metric(std::string_view text);

std::string comparison_text(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
/// Draws the two sides' frame time histograms on one pair of axes.
void draw_comparison(Drawing& drawing, const Comparison& comparison, const Sides& sides);
/// A row of the table of metrics: "p95, ms", "14.16", "15.16", "+6.2% to +7.9%", "slower".
std::array<std::string, 5> metric_cells(const MetricChange& change);

} // namespace perfring::detail
