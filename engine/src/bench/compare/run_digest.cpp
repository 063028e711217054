#include "bench/compare/run_digest.hpp"

#include "analysis/stutter.hpp"
#include "base/arithmetic.hpp"
#include "base/tags.hpp"
#include "model/hitch_record.hpp"
#include "report/figures.hpp"
#include "report/heap_report.hpp"

#include <algorithm>
#include <numeric>

namespace perfring::detail {

RunDigest::RunDigest(const Capture& capture) : details(capture.details()) {
    const RunSummary& run = capture.summary();
    whole = {run.frame, run.busy, run.gpu};
    stutter = run.stutter;
    hitch_count = run.hitches + run.slowdowns;
    for (const FunctionTime& time : run.functions) {
        function_ms[std::string(time.function)] = to_ms(time.ns_per_frame);
    }
    add_frames(capture);
    add_spans(capture);
    add_heap(capture);
    add_groups(capture);
}

void RunDigest::add_frames(const Capture& capture) {
    using Series = RunMetric::Series;
    const auto add = [&](Series which, double value) {
        series[static_cast<std::size_t>(which)].push_back(value);
    };
    for (const FrameRecord& frame : capture.frames()) {
        if (frame.status == FrameStatus::pause) {
            continue;
        }
        add(Series::frame, to_ms(frame.times.frame_ns));
        if (details.measures_busy) {
            add(Series::busy, to_ms(frame.times.busy_ns));
        }
        if (frame.times.gpu_ns) {
            add(Series::gpu, to_ms(*frame.times.gpu_ns));
        }
        if (frame.heap) {
            add(Series::allocs, static_cast<double>(frame.heap->allocs));
        }
        const Hitch* const hitch =
            frame.status == FrameStatus::hitch ? hitch_of(capture, frame.frame) : nullptr;
        const bool is_worst = hitch != nullptr && hitch->frame == frame.frame && is_stutter(*hitch);
        add(Series::stutter, is_worst ? to_ms(stutter_ns(*hitch)) : 0);
        add(Series::hitches, is_worst ? 1 : 0);
    }
}

void RunDigest::add_spans(const Capture& capture) {
    const RunSummary& run = capture.summary();
    // If most frames have no spans, the rest are those near hitches, which are not typical.
    const std::uint64_t counted =
        run.paths.empty() ? 0 : std::ranges::max(run.paths, {}, &PathSummary::frames).frames;
    for (std::uint32_t path = 1; counted * 2 > run.frame.count && path < run.paths.size(); ++path) {
        if (run.paths[path].frames != 0 && !capture.paths()[path].idle) {
            span_ms[capture.path_text(path)] +=
                to_ms(run.paths[path].self_ns) /
                static_cast<double>(std::max(counted, run.frame.count));
        }
    }
}

void RunDigest::add_heap(const Capture& capture) {
    const RunSummary& run = capture.summary();
    const std::span<const HeapSnapshot> snapshots = capture.heap_snapshots();
    // A snapshot covers the run from its start, so it is no use if only some frames were chosen.
    const bool has_heap = !snapshots.empty() && snapshots.back().frame <= run.frames;
    for (const TagRow& row : has_heap ? snapshots.back().tags : std::span<const TagRow>()) {
        if (row.tag_class != TagClass::other || row.name != "perfring") {
            const std::string name = std::string(class_name(row.tag_class)) + ' ' + row.name;
            tag_bytes[name] = static_cast<double>(row.live_bytes);
            tag_allocs[name] =
                static_cast<double>(row.allocs) /
                static_cast<double>(std::max<std::uint64_t>(snapshots.back().frame, 1));
        }
    }
    for (const SiteFigures& site :
         has_heap ? HeapStretch(capture).sites() : std::vector<SiteFigures>()) {
        // A line moves with every edit above it, so sites go by their functions and files.
        const SiteRow& row = site.row;
        const bool is_driver =
            row.tag_class == TagClass::other && row.tag == tag_at(DRIVER_TAG).name;
        const std::string name = row.function + (row.file.empty() ? "" : " (" + row.file + ")") +
                                 (is_driver ? ", in the driver" : "");
        site_bytes[name] += static_cast<double>(row.live_bytes);
        site_allocs[name] += row.allocs_per_frame;
    }
}

void RunDigest::add_groups(const Capture& capture) {
    for (const bool by_function : {true, false}) {
        SuspectTotals suspects(by_function);
        suspects.add(capture);
        (by_function ? groups : span_groups) = suspects.ranked();
    }
    for (const SuspectTotal& suspect : span_groups) {
        hitches[suspect.text] += static_cast<double>(suspect.count);
    }
}

double RunDigest::block_figure(const RunMetric& metric, std::size_t first,
                               std::size_t count) const {
    const auto sum_of = [&](const RunMetric& which) {
        const auto block = std::span(values(which)).subspan(first, count);
        return std::accumulate(block.begin(), block.end(), 0.0);
    };
    if (metric.series == RunMetric::Series::stutter) {
        return sum_of(metric) * 1000 / std::max(sum_of({}), 1.0);
    }
    if (metric.series == RunMetric::Series::hitches) {
        return sum_of(metric) * static_cast<double>(values(metric).size()) /
               static_cast<double>(count);
    }
    return metric.of(std::span(values(metric)).subspan(first, count)).value_or(0);
}

std::optional<double> RunDigest::figure(const RunMetric& metric) const {
    if (metric.is_of_hitches()) {
        const std::optional<double> ms_per_s = stutter.ms_per_s();
        const bool is_stutter = metric.series == RunMetric::Series::stutter;
        return is_stutter || !ms_per_s ? ms_per_s : static_cast<double>(hitch_count);
    }
    const TimeStats stats =
        metric.is_time() ? whole[static_cast<std::size_t>(metric.series)] : TimeStats{};
    if (stats.count == 0 || metric.metric == Metric::min) {
        return metric.of(values(metric));
    }
    if (metric.metric == Metric::mean) {
        return to_ms(stats.total_ns) / static_cast<double>(stats.count);
    }
    const std::array<std::optional<std::uint64_t>, 6> figures = {
        {{}, {}, stats.max_ns, stats.p50_ns, stats.p95_ns, stats.p99_ns}};
    const std::optional<std::uint64_t> ns = figures[static_cast<std::size_t>(metric.metric)];
    return ns ? std::optional(to_ms(*ns)) : std::nullopt;
}

} // namespace perfring::detail
