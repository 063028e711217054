// Any bytes as a budget file, a benchmark's result, a horizon and a metric.
#include "bench/budget_file.hpp"
#include "bench/compare/run_digest.hpp"
#include "bench/difference.hpp"

#include <cstdlib>
#include <stdexcept>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace perfring;
    const std::string text(reinterpret_cast<const char*>(data), size);
    if (const auto parsed = detail::BudgetText::parse(text); !parsed.file.budgets.empty()) {
        const std::size_t last = parsed.file.budgets.size() - 1;
        const BudgetFile again =
            detail::BudgetText::parse(parsed.with_measured({{last, 1.5}})).file;
        if (again.budgets.at(last).measured != 1.5 ||
            again.budgets[last].target != parsed.file.budgets[last].target) {
            std::abort();
        }
    }
    if (const BenchResult result = bench_result_of(text); result.error.empty()) {
        if (text_of(result).find('\x1B') != std::string::npos ||
            !bench_result_of(json_of(result)).error.empty()) {
            std::abort();
        }
    }
    try {
        size % 2 == 0 ? static_cast<void>(detail::parse_horizons({text}))
                      : static_cast<void>(detail::RunMetric::parse(text));
    } catch (const std::invalid_argument&) {
        return 0;
    }
    return 0;
}
