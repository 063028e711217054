#pragma once

#include <perfring/frame.hpp>
#include <perfring/summary.hpp>

#include "analysis/rise_watch.hpp"

#include <span>
#include <vector>

namespace perfring::detail {

using Trends = FixedList<Trend, RiseWatch::MAX_RISES>;

/// Follows the self time of each call path from frame to frame, and finds those that keep rising.
/// Waits are left out, so vsync hides nothing. It allocates only when it is given more paths.
class SpanTrends {
public:
    explicit SpanTrends(std::size_t max_paths) : totals_ns_(max_paths) {}

    /// For a file, whose paths come as it is read.
    void allow_paths(std::size_t count) { totals_ns_.resize(count); }
    /// Takes each frame once it has been judged. One that has no paths counts its busy time as
    /// `(untracked)`. Returns true if trends() may have changed.
    bool add(const FrameRecord& frame, std::span<const PathInfo> paths) noexcept;
    [[nodiscard]] Trends trends() const noexcept;

private:
    void clear_interval() noexcept;

    RiseWatch watch_;
    std::vector<std::uint64_t> totals_ns_; // by path, in this interval
    std::uint64_t frames_ = 0;             // that those are the totals of
    std::uint64_t interval_ns_ = 0;
    std::uint32_t section_ = 0;
};

/// Joins the trends found in spans with those found in functions, the largest first. A span and a
/// function are one trend if they rise at about the same rate, and nothing else does.
[[nodiscard]] Trends merge_trends(const Trends& spans, const Trends& functions) noexcept;
/// Of the tags that are `growing`, fastest first, the one that the trend's span or a span around it
/// allocates under. Failing that, the fastest.
[[nodiscard]] std::optional<HeapGrowth> heap_growth_for(const Trend& trend,
                                                        std::span<const HeapGrowth> growing,
                                                        std::span<const PathInfo> paths) noexcept;

} // namespace perfring::detail
