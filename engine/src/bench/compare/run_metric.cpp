#include "bench/compare/run_metric.hpp"

#include <perfring/percentile.hpp>

#include "budget/words.hpp"
#include "report/words.hpp"
#include "trace/vocabulary.hpp"

#include <algorithm>
#include <stdexcept>

namespace perfring::detail {
namespace {

using SeriesWords = std::array<std::string_view, RunMetric::SERIES_COUNT>;

constexpr SeriesWords SERIES = {"frame", "busy", "gpu", "allocs", "stutter", "hitches"};

} // namespace

RunMetric RunMetric::parse(std::string_view text) {
    const auto series_named = [](std::string_view name) {
        return static_cast<Series>(std::ranges::find(SERIES, name) - SERIES.begin());
    };
    if (text == "stutter" || text == "hitches") {
        return {series_named(text)};
    }
    const std::size_t colon = text.find(':');
    const Series series =
        series_named(colon != std::string_view::npos ? text.substr(0, colon) : "frame");
    const std::optional<Metric> metric = metric_named(text.substr(colon + 1));
    if (series > Series::allocs || !metric) {
        throw std::invalid_argument(
            join_text("the metric \"", Printable{utf8_prefix(text, 80)},
                      "\" is not mean, min, max, p50, p95 or p99, alone or after busy:, gpu: or "
                      "allocs:, nor stutter or hitches"));
    }
    return {series, *metric};
}

std::string RunMetric::name() const {
    if (is_of_hitches()) {
        return std::string(name_of(series, SERIES));
    }
    return (series != Series::frame ? std::string(name_of(series, SERIES)) + ':' : "")
        .append(name_of(metric, METRICS));
}

std::string RunMetric::words() const {
    constexpr SeriesWords WORDS = {"", "busy ", "GPU ", "allocations ", "stutter", "hitch count"};
    return join_text(name_of(series, WORDS), is_of_hitches() ? "" : name_of(metric, METRICS));
}

std::string_view RunMetric::unit() const noexcept {
    return name_of(series, SeriesWords{"ms", "ms", "ms", "a frame", "ms/s", "a run"});
}

std::size_t RunMetric::least_frames() const noexcept {
    if (metric == Metric::p99) {
        return MIN_P99_SAMPLES;
    }
    return metric == Metric::p50 || metric == Metric::p95 ? MIN_PERCENTILE_SAMPLES : 1;
}

std::optional<double> RunMetric::of(std::span<const double> values) const {
    if (values.size() < least_frames()) {
        return std::nullopt;
    }
    std::vector<double> sorted(values.begin(), values.end());
    std::sort(sorted.begin(), sorted.end());
    return metric_of(sorted, metric);
}

} // namespace perfring::detail
