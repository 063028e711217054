#include "report/figures.hpp"

#include "analysis/typicals.hpp"
#include "base/arithmetic.hpp"
#include "model/run_totals.hpp"

#include <algorithm>
#include <memory>

namespace perfring::detail {
namespace {

bool counts_for_paths(const FrameRecord& frame) noexcept {
    return frame.has_detail && frame.status != FrameStatus::pause;
}

} // namespace

FrameFigures frame_figures(std::span<const FrameRecord> frames,
                           std::span<std::uint64_t> scratch) noexcept {
    const auto gather = [&](auto sample_of) { return gather_samples(frames, scratch, sample_of); };
    FrameFigures figures;
    figures.frame =
        time_stats(gather([](const FrameRecord& frame) { return frame.times.frame_ns; }));
    figures.busy = time_stats(gather([](const FrameRecord& frame) { return frame.times.busy_ns; }));
    figures.gpu = time_stats(gather([](const FrameRecord& frame) { return frame.times.gpu_ns; }));
    figures.running = time_stats(gather(
        [](const FrameRecord& frame) { return frame.cpu_ns.value_or(frame.times.busy_ns); }));
    figures.typical_profiler_ns =
        median(gather([](const FrameRecord& frame) { return frame.profiler_ns; }));
    const auto allocs = gather([](const FrameRecord& frame) {
        return frame.heap ? std::optional(frame.heap->allocs) : std::nullopt;
    });
    if (!allocs.empty()) {
        figures.typical_allocs = median(allocs);
    }
    figures.over_budget = to_unsigned(std::ranges::count_if(frames, is_over_budget));
    return figures;
}

FrameFigures frame_figures(std::span<const FrameRecord> frames) {
    std::vector<std::uint64_t> scratch(frames.size());
    return frame_figures(frames, scratch);
}

std::vector<PathFigures> path_figures(std::span<const FrameRecord> frames, std::size_t path_count) {
    std::vector<std::vector<const PathTime*>> runs(path_count);
    std::size_t frame_count = 0;
    for (const FrameRecord& frame : frames) {
        if (counts_for_paths(frame)) {
            ++frame_count;
            for (const PathTime& time : frame.paths) {
                runs[time.path].push_back(&time);
            }
        }
    }
    std::vector<PathFigures> figures;
    std::vector<std::uint64_t> samples;
    for (std::uint32_t path = 0; path < path_count; ++path) {
        const auto stats_of = [&](auto field) {
            samples.assign(frame_count, 0);
            std::ranges::transform(runs[path], samples.begin(), field);
            return time_stats(samples);
        };
        const auto mean_of = [&](auto field) {
            return static_cast<double>(stats_of(field).total_ns) / static_cast<double>(frame_count);
        };
        if (!runs[path].empty()) {
            figures.push_back({path, stats_of(&PathTime::total_ns), stats_of(&PathTime::self_ns),
                               mean_of(&PathTime::calls), mean_of(&PathTime::allocs)});
        }
    }
    return figures;
}

std::vector<std::uint32_t> paths_by_self_time(const Capture& capture) {
    const std::vector<PathSummary>& paths = capture.summary().paths;
    std::vector<std::uint32_t> order;
    for (std::uint32_t path = 0; path < paths.size(); ++path) {
        if (paths[path].frames != 0) {
            order.push_back(path);
        }
    }
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t path) {
        return std::pair(!capture.paths()[path].idle, paths[path].self_ns);
    });
    return order;
}

std::vector<TimeRow> time_rows(const Capture& capture) {
    const RunSummary& run = capture.summary();
    // If nothing was marked as a wait, busy time only repeats the frame time.
    const TimeStats busy = run.busy.total_ns != run.frame.total_ns ? run.busy : TimeStats{};
    std::vector<TimeRow> rows = {{"", capture.details().sampled ? "samples" : "frame", run.frame},
                                 {"", "busy", busy},
                                 {"", "GPU", run.gpu}};
    for (const SectionSummary& section : run.sections) {
        rows.push_back({"in ", section.name, section.name.empty() ? TimeStats{} : section.frame});
    }
    for (const LatencySummary& latency : capture.latencies()) {
        rows.push_back({"Stats: ", latency.name, latency.time, 3});
    }
    std::erase_if(rows, [](const TimeRow& row) { return row.stats.count == 0; });
    return rows;
}

GraphLimits graph_limits(const Capture& capture) noexcept {
    const TimeStats& run = capture.summary().frame;
    const double budget_ms =
        capture.frames().empty() ? 0 : to_ms(capture.frames().back().budget_ns);
    const double usual_ms = std::max(budget_ms, to_ms(run.p50_ns.value_or(run.max_ns.value_or(0))));
    // A taller spike would flatten all the other bars, so it is clipped and its time is printed.
    return {.lowest_ms = budget_ms * 1.5, .highest_ms = usual_ms * 8};
}

FrameComparison compare_with_typical(const Capture& capture, const FrameRecord& frame) {
    const auto typicals = std::make_unique<Typicals>(capture.paths().size());
    std::size_t count = 0;
    for (const FrameRecord& earlier :
         frames_between(capture.frames(), excess(frame.frame, TYPICAL_FRAMES), frame.frame - 1)) {
        if (counts_for_paths(earlier) && earlier.section == frame.section) {
            typicals->add(earlier, {});
            ++count;
        }
    }
    FrameComparison comparison{.changes = {}, .has_typical = count >= MIN_PERCENTILE_SAMPLES};
    for (const PathTime& time : frame.paths) {
        comparison.changes.push_back(typicals->compare(time));
    }
    return comparison;
}

std::span<const FrameRecord> frames_between(std::span<const FrameRecord> frames,
                                            std::uint64_t first, std::uint64_t last) noexcept {
    const auto begin = std::ranges::lower_bound(frames, first, {}, &FrameRecord::frame);
    return {begin, std::ranges::upper_bound(begin, frames.end(), last, {}, &FrameRecord::frame)};
}

const Hitch* hitch_of(const Capture& capture, std::uint64_t frame) noexcept {
    // Hitches are in order and never overlap, so look at the first that ends here or later.
    const std::span<const Hitch> hitches = capture.hitches();
    const auto found = std::ranges::partition_point(hitches, [&](const Hitch& hitch) {
        return frame >= hitch.first_frame && frame - hitch.first_frame >= hitch.frame_count;
    });
    return found != hitches.end() && found->first_frame <= frame ? &*found : nullptr;
}

} // namespace perfring::detail
