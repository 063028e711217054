#include "bench/compare/metric_change.hpp"

#include <perfring/percentile.hpp>

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

constexpr std::size_t BLOCKS = 10;
/// Blocks of one run cannot show run-to-run noise, so only a change past this is believed.
constexpr double SINGLE_RUN_PERCENT = 10;

std::vector<double> figures_of(const Runs& runs, const RunMetric& metric) {
    std::vector<double> figures;
    for (const RunDigest& run : runs) {
        if (const std::optional<double> figure = run.figure(metric)) {
            figures.push_back(*figure);
        }
    }
    return figures;
}

/// One length for both sides, since the slowest of many frames is slower than that of a few.
std::size_t block_length(const Sides& sides, const RunMetric& metric) {
    std::size_t shortest = SIZE_MAX;
    for (const Runs* const runs : {&sides.before, &sides.after}) {
        for (const RunDigest& run : *runs) {
            shortest = std::min(shortest, run.values(metric).size());
        }
    }
    return std::max({shortest / BLOCKS, metric.least_frames(), MIN_PERCENTILE_SAMPLES});
}

std::vector<double> blocks_of(const Runs& runs, const RunMetric& metric, std::size_t length) {
    std::vector<double> figures;
    for (const RunDigest& run : runs) {
        const std::size_t count = run.figure(metric) ? run.values(metric).size() : 0;
        for (std::size_t first = 0; first + length <= count; first += length) {
            figures.push_back(run.block_figure(metric, first, length));
        }
    }
    return figures;
}

std::optional<double> mean_of(std::span<const double> figures) noexcept {
    return figures.empty() ? std::nullopt : std::optional(Moments::of(figures).mean);
}

void doubt_unless(bool is_clear, Difference& difference) noexcept {
    difference.verdict = is_clear ? difference.verdict : Verdict::unsure;
    difference.resolved &= is_clear;
}

/// Whether the verdict goes the way that the two means do.
bool agrees(Verdict verdict, double after, double before) noexcept {
    return (verdict != Verdict::slower || after > before) &&
           (verdict != Verdict::faster || after < before);
}

bool is_past_single_run_noise(const Difference& difference) noexcept {
    // Any rise from 0 is past it.
    const Interval percent = difference.percent.value_or(Interval{HUGE_VAL, HUGE_VAL});
    return (difference.verdict == Verdict::slower && percent.low > SINGLE_RUN_PERCENT) ||
           (difference.verdict == Verdict::faster && percent.high < -SINGLE_RUN_PERCENT);
}

} // namespace

Difference difference_of_rare_events(std::span<const double> after, std::span<const double> before,
                                     std::span<const Horizon> horizons, double chance) {
    const auto roots_of = [](std::span<const double> figures) {
        Moments roots;
        for (const double figure : figures) {
            roots.add(std::cbrt(figure));
        }
        return roots;
    };
    const Moments baseline = roots_of(before);
    const std::optional<Interval> roots = welch_interval(roots_of(after), baseline, chance);
    if (!roots) {
        return {};
    }
    const double mean = Moments::of(before).mean;
    const auto change = [&](double root) {
        const double to = std::pow(std::max(baseline.mean + root, 0.0), 3);
        // As a share of the plain mean, which is the figure that is shown beside it.
        return baseline.mean > 0 ? (to / std::pow(baseline.mean, 3) - 1) * mean : to;
    };
    return judge_interval({change(roots->low), change(roots->high)}, mean, horizons);
}

MetricChange compare_metric(const Sides& sides, const RunMetric& metric,
                            std::span<const Horizon> horizons, double chance) {
    std::vector<double> before = figures_of(sides.before, metric);
    std::vector<double> after = figures_of(sides.after, metric);
    MetricChange change{.metric = metric,
                        .before = mean_of(before),
                        .after = mean_of(after),
                        .from_blocks = std::min(before.size(), after.size()) == 1};
    if (change.from_blocks) {
        const std::size_t length = block_length(sides, metric);
        before = blocks_of(sides.before, metric, length);
        after = blocks_of(sides.after, metric, length);
    }
    Difference& difference = change.difference =
        metric.is_of_hitches()
            ? difference_of_rare_events(after, before, horizons, chance)
            : difference_of(Moments::of(after), Moments::of(before), horizons, chance);
    doubt_unless(agrees(difference.verdict, change.after.value_or(0), change.before.value_or(0)) &&
                     (!change.from_blocks || is_past_single_run_noise(difference)),
                 difference);
    difference.a = "after";
    difference.b = "before";
    return change;
}

} // namespace perfring::detail
