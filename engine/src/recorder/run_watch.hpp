#pragma once

#include "analysis/beat_watch.hpp"
#include "analysis/judder_watch.hpp"
#include "analysis/trends.hpp"
#include "base/ids.hpp"
#include "recorder/heap_watch.hpp"
#include "recorder/stack_source.hpp"

namespace perfring::detail {

/// Watches a live run for the problems that no single frame shows: leaks, trends, a beat and
/// judder. It is part of the History, whose lock guards it.
class RunWatch {
public:
    /// `stacks` may be null.
    RunWatch(std::size_t max_paths, const HeapSource& heap, StackSource* stacks);

    /// Before the frame is judged. `gpu_ns` is the latest GPU time that has come, or 0.
    void watch_pacing(const FrameRecord& frame, std::uint64_t gpu_ns, bool expect_slow) noexcept;
    /// After it has been judged.
    void add(const FrameRecord& frame, std::span<const PathInfo> paths) noexcept;

    [[nodiscard]] const HeapEstimates& heap_estimates() const noexcept { return heap_.estimates(); }
    /// BeatWatch::longest_ns()
    [[nodiscard]] std::uint64_t beat_ns() const noexcept { return beat_.longest_ns(); }
    [[nodiscard]] std::span<const Trend> trends() const noexcept { return trends_.items(); }
    /// It changes whenever trends() may have.
    [[nodiscard]] Revision trends_revision() const noexcept { return trends_revision_; }
    /// Does not allocate.
    void write_pacing(RunSummary& summary) const noexcept;
    void write_growth_and_trends(RunSummary& summary) const;

private:
    void update_trends(std::span<const PathInfo> paths) noexcept;

    HeapWatch heap_;
    StackSource* stacks_;
    BeatWatch beat_;
    JudderWatch judder_;
    SpanTrends spans_;
    Trends function_trends_;
    Trends trends_;
    Revision trends_revision_{};
};

} // namespace perfring::detail
