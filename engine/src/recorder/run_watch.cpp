#include "recorder/run_watch.hpp"

#include <algorithm>

namespace perfring::detail {

RunWatch::RunWatch(std::size_t max_paths, const HeapSource& heap, StackSource* stacks)
    : heap_(heap, stacks), stacks_(stacks), spans_(max_paths) {}

void RunWatch::watch_pacing(const FrameRecord& frame, std::uint64_t gpu_ns,
                            bool expect_slow) noexcept {
    if (expect_slow) {
        return;
    }
    const FrameTimes& times = frame.times;
    beat_.add({times.frame_ns, std::max(times.busy_ns, gpu_ns),
               std::max(frame.cpu_ns.value_or(times.busy_ns), gpu_ns)});
    judder_.add(times.frame_ns, times.frame_ns, frame.animation_error_ns);
}

void RunWatch::update_trends(std::span<const PathInfo> paths) noexcept {
    if (stacks_ != nullptr) {
        stacks_->update_trends(function_trends_);
    }
    Trends trends = merge_trends(spans_.trends(), function_trends_);
    if (trends.items().empty() && trends_.items().empty()) {
        return;
    }
    FixedList<HeapGrowth, 32> growing;
    heap_.for_each_growth([&](const HeapGrowth& growth) { growing.add(growth); });
    std::ranges::sort(growing.items(), std::greater{}, &HeapGrowth::bytes_per_second);
    bool has_changed = trends.items().size() != trends_.items().size();
    for (Trend& trend : trends.items()) {
        const auto same = std::ranges::find_if(trends_.items(), [&](const Trend& known) {
            return known.path == trend.path && known.function == trend.function &&
                   known.to_ns == trend.to_ns;
        });
        // A rise that has ended has nothing to do with what is growing now.
        trend.heap = same != trends_.items().end() ? same->heap
                                                   : heap_growth_for(trend, growing.items(), paths);
        has_changed |= same == trends_.items().end();
    }
    if (has_changed) {
        trends_ = trends;
        new_revision(trends_revision_);
    }
}

void RunWatch::add(const FrameRecord& frame, std::span<const PathInfo> paths) noexcept {
    heap_.add(frame);
    if (spans_.add(frame, paths)) {
        update_trends(paths);
    }
}

void RunWatch::write_pacing(RunSummary& summary) const noexcept {
    summary.beat = beat_.beat();
    summary.judder = judder_.judder();
}

void RunWatch::write_growth_and_trends(RunSummary& summary) const {
    heap_.write_growth(summary);
    summary.trends.assign(trends().begin(), trends().end());
    if (stacks_ != nullptr) {
        stacks_->update_function_times(summary.functions);
    }
}

} // namespace perfring::detail
