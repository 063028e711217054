#include "bench/difference.hpp"
#include "report/text_table.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <cmath>

namespace perfring {
namespace {

using namespace detail;

std::string sentence(const Difference& difference, std::string_view unit) {
    const Printable a{difference.a};
    const Printable b{difference.b};
    if (!difference.ms) {
        return join_text(a, " against ", b, ": unsure, with under two samples");
    }
    const std::string words = difference_words(difference, unit);
    if (difference.verdict == Verdict::same) {
        return join_text(a, " and ", b, " are ", words);
    }
    const char* const doubt = difference.verdict == Verdict::unsure ? "Unsure: " : "";
    return join_text(doubt, a, " is ", words, " than ", b);
}

} // namespace

std::string text_of(const BenchResult& result) {
    return bench_text(result, "ms");
}

std::string detail::bench_text(const BenchResult& result, std::string_view unit) {
    if (!result.error.empty()) {
        return result.error + '\n';
    }
    // Every column gets the decimals that show four significant digits of the quickest mean.
    double least_ms = 1000;
    for (const Variant& variant : result.variants) {
        least_ms = variant.summary.mean > 0 ? std::min(least_ms, variant.summary.mean) : least_ms;
    }
    const int decimals = std::min(3 - static_cast<int>(std::floor(std::log10(least_ms))), 6);
    TextTable table("rrrrrrrl", {"n", "min", "median", "mean", "95% interval", "deviation", "max",
                                 std::string(unit)});
    for (const auto& [name, samples_ms, summary] : result.variants) {
        const auto cell = [&, n = summary.n](double ms) {
            return std::string(n != 0 ? Word(Fixed{ms, decimals}).view() : NO_DATA);
        };
        table.add(Word(Grouped{summary.n}), cell(summary.min), cell(summary.median),
                  cell(summary.mean),
                  cell(summary.interval.low) + " to " + cell(summary.interval.high),
                  cell(summary.deviation), cell(summary.max), Line(Printable{name}));
    }
    std::string text = table.text() + (result.differences.empty() ? "" : "\n");
    for (const Difference& difference : result.differences) {
        text += sentence(difference, unit) + '\n';
    }
    if (result.timed_out) {
        text += Line("Stopped after ", Fixed{result.duration_s},
                     " s, before every pair was resolved. A horizon such as 1% lets equals be "
                     "called the same.\n");
    }
    return text;
}

} // namespace perfring
