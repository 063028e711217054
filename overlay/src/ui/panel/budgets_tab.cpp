#include "ui/panel/tabs.hpp"

#include "budget/words.hpp"
#include "report/run_budget.hpp"
#include "report/words.hpp"
#include "trace/vocabulary.hpp"

#include <utility>

namespace perfring::detail {
namespace {

constexpr std::array<Column, 8> BUDGET_COLUMNS = {{{"budget"},
                                                   {"result", 6},
                                                   {"metric", 4},
                                                   {"now", 6},
                                                   {"limit", 6},
                                                   {"measured", 6, true},
                                                   {"target", 6, true},
                                                   {"unit", 4}}};

} // namespace

void BudgetsTab::update(const View& view) {
    if (!view.refresh) {
        return;
    }
    std::vector<Row> rows;
    failing = 0;
    for (const Budget* const budget : budgets_for(budgets, view.capture.details().workload)) {
        const auto [result, why] = check_run(*budget, view.capture, {});
        const bool fails = result.status == BudgetStatus::fail;
        failing += fails ? 1 : 0;
        rows.push_back(
            {.name = Line(Printable{budget->name}).c_str(),
             .cells = {{fails ? "FAIL" : (result ? "pass" : "no samples"),
                        static_cast<double>(result.status),
                        fails ? HITCH : (result ? LABEL : OVER_BUDGET)},
                       {std::string(name_of(budget->metric, METRICS)),
                        static_cast<double>(budget->metric)},
                       number_cell(result.after),
                       number_cell(limit_of(*budget)),
                       number_cell(budget->measured > 0 ? std::optional(budget->measured)
                                                        : std::nullopt),
                       number_cell(budget->target),
                       {Word(Printable{budget->unit}).c_str(), 0, LABEL}},
             .tooltip = Line("Workload ", Printable{budget->workload}, '\n',
                             why.empty() ? Line(Count{result.count, "sample", "samples"}).view()
                                         : std::string_view(why))
                            .c_str(),
             .colour = fails ? HITCH : TEXT});
    }
    table_.set_rows(std::move(rows));
}

void BudgetsTab::draw(const View& view) {
    filter_.draw();
    show_at_right(Line("Over ", Count{view.capture.frames().size(), "frame", "frames"},
                       "; hitches over the whole run. The limit is the target, or a tenth over "
                       "what was measured."));
    table_.draw("budgets", BUDGET_COLUMNS, filter_.text());
}

} // namespace perfring::detail
