// A game may include windows.h first, with all its macros.
#include <windows.h>

// GCC's library keeps windows.h from defining these, and Microsoft's does not.
#include <bits/stdc++.h>
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) < (b) ? (b) : (a))

#include <perfring/bench.hpp>
#include <perfring/budget.hpp>
#include <perfring/bytes_text.hpp>
#include <perfring/capture.hpp>
#include <perfring/clock.hpp>
#include <perfring/config.hpp>
#include <perfring/diagnostic.hpp>
#include <perfring/frame.hpp>
#include <perfring/heap.hpp>
#include <perfring/hitch.hpp>
#include <perfring/input.h>
#include <perfring/memory_scopes.hpp>
#include <perfring/outcome.hpp>
#include <perfring/overlay.h>
#include <perfring/overlay.hpp>
#include <perfring/percentile.hpp>
#include <perfring/perfring.h>
#include <perfring/perfring.hpp>
#include <perfring/profiler.hpp>
#include <perfring/read.hpp>
#include <perfring/report.h>
#include <perfring/report.hpp>
#include <perfring/ring.hpp>
#include <perfring/run_details.hpp>
#include <perfring/sdl.h>
#include <perfring/sdl.hpp>
#include <perfring/span.hpp>
#include <perfring/span_event.hpp>
#include <perfring/stack.hpp>
#include <perfring/statistics.hpp>
#include <perfring/summary.hpp>
#include <perfring/tracking.hpp>
