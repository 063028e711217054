// All of core. A game file that only marks its work needs just <perfring/span.hpp>.
#pragma once

#include <perfring/budget.hpp>
#include <perfring/bytes_text.hpp>
#include <perfring/capture.hpp>
#include <perfring/clock.hpp>
#include <perfring/config.hpp>
#include <perfring/diagnostic.hpp>
#include <perfring/frame.hpp>
#include <perfring/heap.hpp>
#include <perfring/hitch.hpp>
#include <perfring/memory_scopes.hpp>
#include <perfring/outcome.hpp>
#include <perfring/percentile.hpp>
#include <perfring/profiler.hpp>
#include <perfring/report.hpp> // declared here, and defined where perfring::report is linked
#include <perfring/ring.hpp>
#include <perfring/run_details.hpp>
#include <perfring/span.hpp>
#include <perfring/span_event.hpp>
#include <perfring/stack.hpp>
#include <perfring/statistics.hpp>
#include <perfring/summary.hpp>
#include <perfring/tracking.hpp>

// The overlays, where their targets are linked. Neither header includes SDL or ImGui.
#if __has_include(<perfring/sdl.hpp>)
#include <perfring/overlay.hpp>
#include <perfring/sdl.hpp>
#endif
