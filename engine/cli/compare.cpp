#include "bench/compare/comparison.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "report/files.hpp"
#include "symbols.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace perfring::cli {
namespace {

/// False, after printing why, if the file cannot be read.
bool add_runs(const std::string& file, ReadOptions options, const Symbols& symbols,
              detail::Runs& runs) {
    ReadResult result = read_run(file, options, /*skips_summary=*/true);
    if (result.is_summary || !result.error.empty()) {
        return result.is_summary;
    }
    if (result.runs.empty() || !options.section.empty()) {
        symbols.name(result.capture);
        runs.emplace_back(result.capture);
        return true;
    }
    for (const std::string& section : result.runs) {
        options.section = section;
        // One that has none of the chosen frames is no run.
        if (const ReadResult one = read_file(file, options); one.error.empty()) {
            runs.emplace_back(one.capture);
        }
    }
    return true;
}

} // namespace

int compare(const CompareRequest& request, const ReadOptions& options) {
    using namespace detail;
    const std::optional<RunMetric> metric = parse_chosen_metric(request.metric);
    const std::vector<Horizon> horizons = parse_horizons(request.horizons);
    const bool output_is_taken = check_outputs({request.png, request.svg}, request.as_json);
    const Symbols symbols(request.symbols);
    Sides sides;
    for (const auto& [files, runs] :
         {std::pair(&request.before, &sides.before), std::pair(&request.after, &sides.after)}) {
        for (const std::string& file : *files) {
            if (std::any_of(files->data(), &file, [&](const std::string& earlier) {
                    std::error_code unknown;
                    return std::filesystem::equivalent(path_of(earlier), path_of(file), unknown);
                })) {
                throw std::runtime_error(file +
                                         " is on one side twice, and would count as two runs");
            }
            if (!add_runs(file, without_spans(options), symbols, *runs)) {
                return 1;
            }
        }
    }
    std::ranges::for_each(symbols.misses(), warn);
    const Comparison comparison(sides, metric, horizons);
    for (const std::string& warning : comparison.warnings) {
        warn(warning);
    }
    if (!output_is_taken) {
        std::cout << (request.as_json ? comparison_json : comparison_text)(comparison);
    }
    if (!request.png.empty() || !request.svg.empty()) {
        Drawing drawing;
        draw_comparison(drawing, comparison, sides);
        if (!request.png.empty()) {
            write_output(request.png, encode_png(rasterise(drawing)));
        }
        if (!request.svg.empty()) {
            write_output(request.svg, svg_text(drawing));
        }
    }
    const bool is_slower = comparison.verdict == Verdict::slower;
    return request.fail_if_slower && is_slower ? 2 : 0;
}

} // namespace perfring::cli
