// The tables of a run's page.
#pragma once

#include <perfring/capture.hpp>

#include "report/report_table.hpp"

namespace perfring::detail {

/// It has a row for each of the summary's groups, in their order.
[[nodiscard]] ReportTable suspects_table(const Capture& capture);
/// The whole run's sections, times, spans and heap.
[[nodiscard]] std::vector<ReportTable> run_tables(const Capture& capture);
/// The suspect and the runners-up, beside their typical figures.
[[nodiscard]] ReportTable changes_table(const Capture& capture, const Hitch& hitch);

} // namespace perfring::detail
