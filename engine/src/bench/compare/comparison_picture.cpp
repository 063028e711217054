#include "bench/compare/comparison.hpp"
#include "report/chart.hpp"
#include "report/picture/drawing.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <ranges>

namespace perfring::detail {
namespace {

constexpr Area GRAPH{130, 190, 1470, 540};
constexpr std::size_t BINS = 134;
constexpr Rgb BEFORE = ACCENT;
constexpr Rgb AFTER = OVER_BUDGET;

/// Percent of the frames in each bin. The one past the last has all that are slower.
using Shares = std::array<double, BINS + 1>;

std::vector<double> pooled(const std::vector<RunDigest>& runs, const RunMetric& metric) {
    std::vector<double> times_ms;
    for (const RunDigest& run : runs) {
        times_ms.insert(times_ms.end(), run.values(metric).begin(), run.values(metric).end());
    }
    return times_ms;
}

Shares shares_of(const std::vector<double>& times_ms, double end_ms) {
    Shares shares{};
    for (const double ms : times_ms) {
        shares[static_cast<std::size_t>(std::min(ms / end_ms, 1.0) * BINS)] +=
            100 / static_cast<double>(times_ms.size());
    }
    return shares;
}

void draw_bars(Drawing& drawing, const Shares& shares, double top, Rgb colour) {
    const float pitch = GRAPH.width() / BINS;
    for (std::size_t bin = 0; bin <= BINS; ++bin) {
        // A bar is at least four pixels high, so that a few slow frames are still seen.
        const float y =
            GRAPH.bottom - std::max(static_cast<float>(shares[bin] / top) * GRAPH.height(), 4.0F);
        const float left =
            GRAPH.left + static_cast<float>(bin) * pitch + (bin == BINS ? 60.0F : 0.0F);
        if (shares[bin] > 0) {
            drawing.fill({left, y, left + pitch, GRAPH.bottom}, colour, 0.45F);
            drawing.fill({left, y, left + pitch, y + 3}, colour);
        }
    }
    if (shares[BINS] > 0) {
        drawing.text(GRAPH.right + 65, GRAPH.bottom + (colour == BEFORE ? 34.0F : 58.0F),
                     SMALL_TEXT, colour, Word(Fixed{shares[BINS], 2}, '%'), Anchor::middle);
    }
}

void draw_distributions(Drawing& drawing, const MetricChange& judged, const Sides& sides) {
    const std::array<std::vector<double>, 2> times_ms = {pooled(sides.before, judged.metric),
                                                         pooled(sides.after, judged.metric)};
    double end_ms = 0;
    for (const std::vector<double>& side : times_ms) {
        const RunMetric tail{judged.metric.series, side.size() >= 100 ? Metric::p99 : Metric::max};
        end_ms = std::max(end_ms, tail.of(side).value_or(0) * 1.15);
    }
    end_ms = round_up_nicely(end_ms);
    const std::array<Shares, 2> shares = {shares_of(times_ms[0], end_ms),
                                          shares_of(times_ms[1], end_ms)};
    const double top =
        round_up_nicely(std::max(std::ranges::max(shares[0]), std::ranges::max(shares[1])));
    draw_levels(drawing, GRAPH, top, "%");
    draw_ticks(drawing, {GRAPH.left, GRAPH.top, GRAPH.right - GRAPH.width() / 50, GRAPH.bottom}, 0,
               end_ms * 0.98, " ms");
    if (shares[0][BINS] + shares[1][BINS] > 0) {
        drawing.text(GRAPH.right + 65, GRAPH.top - 12, SMALL_TEXT, LABEL, "beyond", Anchor::middle);
    }
    float x = drawing.text(GRAPH.left, GRAPH.top - 30, SMALL_TEXT, LABEL, "Share of frames") + 40;
    for (const std::size_t side : {0U, 1U}) {
        const Rgb colour = side == 0 ? BEFORE : AFTER;
        const std::optional<double> ms = side == 0 ? judged.before : judged.after;
        draw_bars(drawing, shares[side], top, colour);
        Line legend(side == 0 ? "before: " : "after: ",
                    Count{times_ms[side].size(), "frame", "frames"});
        if (ms && *ms < end_ms) {
            const float at = GRAPH.left + static_cast<float>(*ms / end_ms) * GRAPH.width();
            drawing.dashes({at - 1, GRAPH.top + 9 * static_cast<float>(side), at + 1, GRAPH.bottom},
                           colour);
            legend << ", " << judged.metric.words() << " dashed";
        }
        drawing.fill({x, GRAPH.top - 46, x + 18, GRAPH.top - 28}, colour);
        x = drawing.text(x + 26, GRAPH.top - 30, SMALL_TEXT, TEXT, legend) + 40;
    }
}

void draw_tables(Drawing& drawing, const Comparison& comparison) {
    constexpr float TOP = 630;
    constexpr float PITCH = 28;
    const auto row = [&](float y, Rgb colour, const std::array<std::string, 5>& cells) {
        constexpr std::array<float, 5> PLACES = {40, 280, 390, 680, 700};
        for (std::size_t column = 0; column < cells.size(); ++column) {
            drawing.text(PLACES[column], y, SMALL_TEXT, colour, cells[column],
                         column % 4 == 0 ? Anchor::start : Anchor::end);
        }
    };
    float y = TOP;
    row(y, LABEL, {"", "before", "after", "change", ""});
    // There is room for nine, and those that were judged must be among them.
    std::vector<MetricChange> metrics = comparison.metrics;
    std::ranges::stable_sort(metrics, std::greater{}, [&](const MetricChange& change) {
        return std::pair(change.metric == STUTTER_METRIC,
                         change.metric == comparison.chosen.metric);
    });
    for (const MetricChange& change : std::views::take(metrics, 9)) {
        row(y += PITCH, change.difference.verdict == Verdict::slower ? HITCH : TEXT,
            metric_cells(change));
    }
    y = TOP - PITCH;
    const auto list = [&](std::string_view title, const auto& changes, int most, int decimals) {
        if (!changes.empty()) {
            drawing.text(860, y += PITCH, SMALL_TEXT, LABEL, title);
        }
        for (const NamedChange& named : std::views::take(changes, most)) {
            drawing.text(950, y += PITCH, SMALL_TEXT, TEXT,
                         Word(Fixed{named.after - named.before, decimals, true}), Anchor::end);
            drawing.text_within(970, y, SMALL_TEXT, TEXT, Line(Printable{named.name}), 590);
        }
    };
    list("Hitches that moved most, in ms lost a second", comparison.groups,
         comparison.spans.empty() ? 5 : 2, 2);
    list("Spans that moved most, in self ms a frame", comparison.spans,
         comparison.groups.empty() ? 5 : 2, 3);
    y += PITCH / 2;
    for (const std::string& warning : std::views::take(comparison.warnings, 3)) {
        drawing.text_within(860, y += PITCH, SMALL_TEXT, OVER_BUDGET, "Note: " + warning, 700);
    }
}

} // namespace

void draw_comparison(Drawing& drawing, const Comparison& comparison, const Sides& sides) {
    drawing.title(comparison.sentence());
    drawing.text_within(40, 96, SMALL_TEXT, LABEL, comparison.basis(), 1520);
    const bool is_time = comparison.chosen.metric.is_time();
    draw_distributions(drawing, is_time ? comparison.chosen : compare_metric(sides, {}, {}), sides);
    draw_tables(drawing, comparison);
}

} // namespace perfring::detail
