#pragma once

#include <perfring/clock.hpp>
#include <perfring/diagnostic.hpp>
#include <perfring/memory_scopes.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace perfring {

inline constexpr std::size_t PERF_FRAMES = 600;
inline constexpr std::size_t MAX_SPANS = 16'384;

/// Which of a trace's frames carry their spans.
enum class TraceDetail : std::uint8_t {
    hitches, ///< hitches, and the two frames on either side
    full,
};

/// The defaults work. A value outside its range is replaced by the default, with a diagnostic.
struct Config {
    PerfClock clock{};
    /// Whether recording starts on. PERFRING=0 or PERFRING=1 in the environment overrides it.
    bool debug_tools = true;
    /// The time a frame should take, up to 60,000 ms. If it is 0, it is inferred for each section.
    double budget_ms = 0;
    /// How many frames the ring keeps, from 0 to 100,000.
    std::size_t frames = PERF_FRAMES;
    /// How many spans a frame keeps, up to 1,048,576. Past that, the deepest are left out.
    std::size_t max_spans = MAX_SPANS;
    /// A file to stream a trace to. An existing file is replaced once a frame has been recorded.
    /// If it is a folder, or ends in a slash, each run gets a new dated file in that folder.
    /// Tracing takes 4 MiB on top of `memory_bytes`. PERFRING_TRACE and PERFRING_TRACE_DETAIL in
    /// the environment override this and `trace_detail`.
    std::string trace_path{};
    TraceDetail trace_detail = TraceDetail::hitches;
    /// The game's version or commit, for the trace.
    std::string build{};
    /// The memory that is allocated at the start, up to 16 GiB. Tables are sized first, from the
    /// other limits, and the rest holds spans. It is raised if two full frames would not fit.
    std::size_t memory_bytes = std::size_t{32} << 20U;
    /// Each recording thread's buffer, from 16 KiB to 1 GiB, rounded up to a power of two. A span
    /// takes 32 bytes of it until its frame ends.
    std::size_t thread_buffer_bytes = std::size_t{1} << 20U;
    /// How many distinct call paths are told apart, from 16 to 60,000.
    std::size_t max_paths = 2'048;
    /// A hitch is a frame over budget that takes at least this many typical frames, 1 to 1,000.
    double hitch_factor = 1.4;
    /// An engine's own heap counter. Left empty, perfring::heap is used if it is linked.
    MemoryScopes memory{};
    DiagnosticSink diagnostics{};
    /// What is being played, such as a level or a benchmark scene. Budgets are chosen by it, and a
    /// comparison warns when it differs.
    std::string workload{};
    /// A frame that lasts this long is written to the trace at once, with every thread's open
    /// spans. Up to 3,600,000; 0 turns it off. PERFRING_HANG_MS in the environment overrides it.
    double hang_ms = 2'000;
    /// Whether call stacks are sampled, if perfring::stacks is linked.
    /// PERFRING_STACKS=0 or 1 in the environment overrides it.
    bool stacks = true;
    /// Whether a verdict may give the short name of another program that had the core.
    /// PERFRING_PROCESS_NAMES=0 or 1 in the environment overrides it.
    bool process_names = true;
    /// If `trace_path` is a folder, the most that the traces in it may hold together, earlier runs'
    /// too. At the limit, frames are no longer written. No file is deleted.
    std::uint64_t trace_folder_bytes = std::uint64_t{1} << 30U;
};

} // namespace perfring
