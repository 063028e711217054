#pragma once

#include <perfring/budget.hpp>

#include "draw/table.hpp"
#include "draw/widgets.hpp"
#include "panel/view.hpp"

#include <vector>

namespace perfring::detail {

/// A budget file's rows, passing or failing over the frames at hand.
class BudgetsTab {
public:
    /// Also while another tab is in front, for the count in its title.
    void watch(const View& view);
    void draw(const View& view);

    std::vector<Budget> budgets;
    std::size_t failing = 0;

private:
    Filter filter_;
    Table table_;
};

} // namespace perfring::detail
