// Checks a budget against a run. The budget's name, such as "gpu" or "span:update/ai", picks a
// series of the run's figures.
#pragma once

#include <perfring/budget.hpp>
#include <perfring/capture.hpp>

#include <string>

namespace perfring::detail {

/// What is wrong with the budget's name or unit. Empty if nothing is.
std::string series_error(const Budget& budget);
/// Whether the budget depends on the machine's speed, as times, hitches and stutter do.
bool is_timed(const Budget& budget) noexcept;

/// It ignores letter case.
bool is_same_workload(std::string_view a, std::string_view b) noexcept;
/// The budgets for this workload, or all of them if it has none.
std::vector<const Budget*> budgets_for(std::span<const Budget> budgets, std::string_view workload);

struct RunBudget {
    BudgetResult result;
    std::string why{}; ///< why there were no samples; empty if there were some
};

/// The first `context.warmup` frames are left out, as are pauses.
RunBudget check_run(const Budget& budget, const Capture& capture, BudgetContext context);

} // namespace perfring::detail
