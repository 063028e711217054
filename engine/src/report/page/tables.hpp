// The page's tables, as page.js takes them.
#pragma once

#include <perfring/capture.hpp>

#include "trace/json.hpp"

namespace perfring::detail {

/// The field "tables": the whole run's suspects, sections, spans and heap.
void write_run_tables(Json& json, const Capture& capture);
/// The field "changes": the suspect and the runners-up, beside their typical figures.
void write_changes_table(Json& json, const Capture& capture, const Hitch& hitch);
/// "stack": the samples, merged. A row is its depth, whether it is blamed, a tip, and its cells.
void write_stack_table(Json& json, const Hitch& hitch);

} // namespace perfring::detail
