// Statistics that several views show. Pauses are left out of all of them.
#pragma once

#include <perfring/capture.hpp>

#include "base/time_stats.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace perfring::detail {

/// Frame numbers, with both ends included. The default is all of them.
struct FrameRange {
    std::uint64_t first = 0;
    std::uint64_t last = UINT64_MAX;

    bool operator==(const FrameRange&) const = default;
};

struct FrameFigures {
    TimeStats frame{};
    TimeStats busy{};
    TimeStats gpu{};
    std::uint64_t over_budget = 0;
    std::optional<std::uint64_t> typical_allocs{};
    std::uint64_t typical_profiler_ns = 0;
    TimeStats running{}; ///< the frame thread's CPU time, or its busy time where that is not known
};

/// `scratch` needs room for one value per frame. Does not allocate.
FrameFigures frame_figures(std::span<const FrameRecord> frames,
                           std::span<std::uint64_t> scratch) noexcept;
FrameFigures frame_figures(std::span<const FrameRecord> frames);

/// One path's time per frame. A frame in which the path did not run counts as 0.
struct PathFigures {
    std::uint32_t path = 0;
    TimeStats total{};
    TimeStats self{};
    double calls = 0; ///< per frame, as is `allocs`
    double allocs = 0;
};

/// The paths that ran in frames that still have their detail, by ascending id.
std::vector<PathFigures> path_figures(std::span<const FrameRecord> frames, std::size_t path_count);

/// The paths that ran: the most self time over the whole run first, and waits last.
std::vector<std::uint32_t> paths_by_self_time(const Capture& capture);

/// "p50", "p95", "p99" and "max", each with its time in nanoseconds.
inline auto named_times(const TimeStats& stats) noexcept {
    return std::array{std::pair("p50", stats.p50_ns), std::pair("p95", stats.p95_ns),
                      std::pair("p99", stats.p99_ns), std::pair("max", stats.max_ns)};
}

/// A row of the table of times. Its title is `prefix` and then `name`, which is not yet printable.
struct TimeRow {
    std::string_view prefix;
    std::string_view name;
    TimeStats stats;
    int decimals = 1;
};

/// The frame, busy and GPU times, then each section and each Stats, if they were measured.
std::vector<TimeRow> time_rows(const Capture& capture);

/// A frame graph's axis ends at `headroom` times its slowest frame, kept within these limits.
struct GraphLimits {
    double lowest_ms = 0;
    double highest_ms = 0;
    double headroom = 1.05;
};

GraphLimits graph_limits(const Capture& capture) noexcept;

struct FrameComparison {
    std::vector<PathChange> changes;
    bool has_typical = false; ///< false with under 20 earlier frames in memory
};

/// A frame's paths against the 120 frames before it.
FrameComparison compare_with_typical(const Capture& capture, const FrameRecord& frame);

/// It does not count the spans that the ring drops from old frames, since that is normal.
constexpr std::uint64_t total_lost(const Losses& lost) noexcept {
    return lost.spans + lost.values + lost.names + lost.clock_faults + lost.misuses +
           lost.trace_records + lost.stacks + lost.heap_blocks + lost.site_samples;
}

/// The frames numbered from `first` to `last`, as far as `frames` has them.
std::span<const FrameRecord> frames_between(std::span<const FrameRecord> frames,
                                            std::uint64_t first, std::uint64_t last) noexcept;
/// The kept hitch that this frame is part of, or null.
const Hitch* hitch_of(const Capture& capture, std::uint64_t frame) noexcept;

} // namespace perfring::detail
