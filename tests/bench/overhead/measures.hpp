// Each adds its rows to the table.
#pragma once

namespace overhead {

void measure_spans();
void measure_allocations();
void measure_sites();
void measure_stats();
void measure_frame();
void measure_views();
void measure_overlay();
void measure_end_frame();
void measure_memory();
void measure_scaling();
void measure_compiling();

} // namespace overhead
