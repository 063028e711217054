#include "ui/panel/tabs.hpp"

#include "report/words.hpp"
#include "ui/draw/widgets.hpp"

#include <utility>

namespace perfring::detail {

void StatsTab::draw(const View& view) {
    constexpr std::array<Column, 7> COLUMNS = {{{"name"},
                                                {"count", 5},
                                                {"min ms", 5, true},
                                                {"p50 ms", 5},
                                                {"p95 ms", 5},
                                                {"p99 ms", 5},
                                                {"max ms", 5}}};
    if (view.refresh) {
        std::vector<Row> rows;
        for (const auto& [name, time, min_ns] : view.capture.latencies()) {
            rows.push_back({Line(Printable{name}).c_str(),
                            {number_cell(static_cast<double>(time.count)),
                             ms_cell(time.count != 0 ? std::optional(min_ns) : std::nullopt, 3),
                             ms_cell(time.p50_ns, 3), ms_cell(time.p95_ns, 3),
                             ms_cell(time.p99_ns, 3), ms_cell(time.max_ns, 3)}});
        }
        table_.set_rows(std::move(rows));
    }
    show_wrapped("Since each was made or reset. Percentiles are within 0.8%.", LABEL);
    table_.draw("stats", COLUMNS);
}

} // namespace perfring::detail
