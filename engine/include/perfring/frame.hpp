#pragma once

#include <perfring/heap.hpp>
#include <perfring/span_event.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace perfring {

/// The total of all of one frame's phases that have the same name.
struct PhaseTime {
    std::string_view name{};
    std::uint64_t ns = 0;
    /// Its share of FrameTimes::busy_ns: its frame-thread time, minus the waits and phases in it.
    std::uint64_t busy_ns = 0;
};

struct FrameTimes {
    std::uint64_t frame_ns = 0; ///< from the previous frame's end to this one's
    std::uint64_t busy_ns = 0;  ///< frame_ns minus the frame thread's waits
    std::optional<std::uint64_t> gpu_ns{};
    std::span<const PhaseTime> phases{};
};

/// The totals of one call path in one frame, including spans that Config::max_spans left out.
struct PathTime {
    std::uint32_t path = 0;
    std::uint32_t calls = 0; ///< spans that began in this frame
    std::uint64_t total_ns = 0;
    std::uint64_t self_ns = 0;
    std::uint64_t allocs = 0; ///< allocations, not counting those of its children
};

struct CounterValue {
    std::string_view name{};
    double value = 0;
};

struct Mark {
    std::string_view name{};
    std::uint64_t at_ns = 0; ///< from its frame's start
    std::uint32_t thread = 0;
};

/// A part of a frame's GPU work, timed on the GPU's clock.
struct GpuPass {
    std::string_view name{};
    std::uint64_t start_ns = 0; ///< from the start of the frame's GPU work
    std::uint64_t ns = 0;
    std::uint32_t depth = 0;
};

enum class FrameStatus : std::uint8_t {
    in_budget,
    over_budget,   ///< over 1.05 times the budget
    hitch,         ///< over budget, and far over typical
    expected_slow, ///< in a section that is expected to be slow
    pause,         ///< the process was suspended; left out of statistics
};

/// A view of one frame. What it points to belongs to the PerfRing or Capture that it came from.
struct FrameRecord {
    std::uint64_t frame = 0;    ///< from 1
    std::uint64_t start_ns = 0; ///< from the run's start
    FrameTimes times{};
    SpanRange spans{};
    std::uint64_t spans_dropped = 0;
    std::optional<HeapCounts> heap{};
    std::span<const CounterValue> counters{};
    std::span<const Mark> marks{};
    std::span<const GpuPass> gpu_passes{};
    std::span<const PathTime> paths{}; ///< the paths that ran, by ascending id
    bool has_detail = true;            ///< false once `spans` and `paths` are discarded
    FrameStatus status = FrameStatus::in_budget;
    bool budget_inferred = false;
    std::uint32_t section = 0; ///< an index into RunSummary::sections
    std::uint64_t budget_ns = 0;
    /// The median of the previous 120 frames. Until there are 20 it is 0, except in a hitch.
    std::uint64_t typical_ns = 0;
    /// What perfring cost in this frame, on all threads. Spans and allocations are estimated, from
    /// a cost per call that is measured at the start. The rest is timed.
    std::uint64_t profiler_ns = 0;
    /// How long the frame thread was running, outside its waits. A trace does not keep it.
    std::optional<std::uint64_t> cpu_ns{};
    /// Its step in game time minus its step in real time. See Profiler::set_game_time().
    std::optional<std::int64_t> animation_error_ns{};
};

} // namespace perfring
