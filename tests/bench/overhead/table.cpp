#include "table.hpp"

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace overhead {
namespace {

bool missed = false;

} // namespace

std::map<std::string, Series> sample(std::size_t rounds,
                                     const std::vector<std::pair<std::string, Work>>& variants) {
    perfring::BenchRunner runner({.warmups = rounds / 10, .samples = rounds, .batch = 0});
    for (const auto& variant : variants) {
        runner.add(variant.first,
                   [&](perfring::BenchTimer& timer) { timer.add_ms(variant.second()); });
    }
    const perfring::BenchResult result = runner.run();
    require(result.error.empty(), result.error.c_str());
    std::map<std::string, Series> series;
    for (const perfring::Variant& variant : result.variants) {
        series[variant.name] = variant.samples_ms;
    }
    return series;
}

Series ratio(const Series& a, const Series& b) {
    Series ratios(a.size());
    std::ranges::transform(a, b, ratios.begin(), std::divides{});
    return ratios;
}

Series difference(const Series& a, const Series& b) {
    Series differences(a.size());
    std::ranges::transform(a, b, differences.begin(), std::minus{});
    return differences;
}

Series scaled(Series series, double factor) {
    for (double& figure : series) {
        figure *= factor;
    }
    return series;
}

void row(const std::string& what, const Series& figures, double target) {
    Series medians;
    const std::size_t length = std::max<std::size_t>(figures.size() / 10, 1);
    for (std::span<const double> rest = figures; rest.size() >= length;
         rest = rest.subspan(length)) {
        medians.push_back(perfring::summarize(rest.first(length)).median);
    }
    const perfring::SampleSummary summary = perfring::summarize(medians);
    std::printf("%-66s %8.3f", what.c_str(), summary.mean);
    if (summary.n > 1) {
        std::printf(" ± %-6.3f", summary.interval.high - summary.mean);
    } else {
        std::printf("%9s", "");
    }
    if (target != 0) {
        std::printf(" at most %g%s", target, summary.mean <= target ? "" : "  MISSED");
        missed |= !(summary.mean <= target);
    }
    std::puts("");
    std::fflush(stdout);
}

void skip(const std::string& what, const std::string& why) {
    std::printf("%-66s not measured: %s\n", what.c_str(), why.c_str());
}

bool all_hold() noexcept {
    return !missed;
}

void require(bool recorded, const char* what) {
    if (!recorded) {
        throw std::runtime_error(what);
    }
}

} // namespace overhead
