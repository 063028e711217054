#pragma once

#include <cstdint>
#include <string_view>

namespace perfring {

/// A message about a problem or lost data. A Profiler sends each `id` once, except "report-saved".
struct Diagnostic {
    std::string_view id;   ///< stable, such as "thread-buffer-full"
    std::string_view text; ///< what happened and how to fix it; valid only during the call
};

/// Receives diagnostics in place of the default, which writes a line to standard error. It is
/// called on the thread that constructs or destroys the Profiler, or runs its frames.
struct DiagnosticSink {
    void (*write)(void* user, const Diagnostic& diagnostic) = nullptr;
    void* user = nullptr;
};

/// Counts of what was dropped or altered, over the whole run.
struct Losses {
    std::uint64_t spans = 0;         ///< dropped at a limit
    std::uint64_t values = 0;        ///< counter values, marks, phases and GPU passes dropped
    std::uint64_t names = 0;         ///< uses of a name that was cut short or became "(overflow)"
    std::uint64_t clock_faults = 0;  ///< times that the clock stepped back or threads disagreed
    std::uint64_t misuses = 0;       ///< missing, extra or misplaced ends of spans
    std::uint64_t frame_details = 0; ///< frames whose spans were discarded to make room
    std::uint64_t trace_records = 0; ///< frames, hitches and snapshots left out of the trace
    std::uint64_t stacks = 0;        ///< dropped samples, and verdicts given before their stacks
    std::uint64_t heap_blocks = 0;   ///< heap blocks not counted, for lack of memory to track them
    std::uint64_t site_samples = 0;  ///< sampled allocations whose stack there was no room for
};

} // namespace perfring
