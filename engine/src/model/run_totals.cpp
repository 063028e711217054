#include "model/run_totals.hpp"

#include "base/labels.hpp"
#include "base/time_stats.hpp"

#include <algorithm>

namespace perfring::detail {

std::uint32_t RunTotals::section(std::string_view name, bool expect_slow) noexcept {
    for (std::uint32_t index = 0; index < section_count_; ++index) {
        if (sections_[index].name == name && sections_[index].expect_slow == expect_slow) {
            return index;
        }
    }
    const std::uint32_t index = std::min<std::uint32_t>(section_count_, MAX_SECTIONS - 1);
    const bool last = index == MAX_SECTIONS - 1;
    names_lost.fetch_add(last ? 1 : 0, std::memory_order_relaxed);
    section_count_ = index + 1;
    sections_[index].name = last ? OVERFLOW_NAME : name;
    sections_[index].expect_slow = expect_slow && !last;
    return index;
}

void RunTotals::add(const FrameRecord& frame) noexcept {
    ++frames_;
    if (frame.status == FrameStatus::pause) {
        return;
    }
    Section& section = sections_[frame.section];
    frame_.record(frame.times.frame_ns);
    busy_.record(frame.times.busy_ns);
    section.frame.record(frame.times.frame_ns);
    if (is_over_budget(frame)) {
        ++over_budget_;
        ++section.over_budget;
    }
    for (const PathTime& time : frame.paths) {
        PathSummary& path = paths_[time.path];
        ++path.frames;
        path.calls += time.calls;
        path.total_ns += time.total_ns;
        path.self_ns += time.self_ns;
        path.max_ns = std::max(path.max_ns, time.total_ns);
        path.max_self_ns = std::max(path.max_self_ns.value_or(0), time.self_ns);
        path.allocs += time.allocs;
    }
}

void RunTotals::write_counts(RunSummary& summary) const noexcept {
    summary.frames = frames_;
    summary.over_budget = over_budget_;
}

void RunTotals::write_figures(RunSummary& summary, std::size_t path_count) const {
    summary.frame = time_stats(frame_);
    summary.duration_ns = summary.frame.total_ns;
    summary.busy = time_stats(busy_);
    summary.gpu = time_stats(gpu_);
    summary.sections.clear();
    for (const Section& section : sections()) {
        summary.sections.push_back(
            {section.name, section.expect_slow, time_stats(section.frame), section.over_budget});
    }
    const auto used = std::span(paths_).first(path_count);
    summary.paths.assign(used.begin(), used.end());
}

void make_exact(RunSummary& summary, std::span<const FrameRecord> frames,
                std::vector<std::uint64_t>& scratch) {
    if (frames.size() != summary.frames) {
        return;
    }
    scratch.resize(frames.size());
    const auto stats_of = [&](auto sample_of) {
        return time_stats(gather_samples(frames, scratch, sample_of));
    };
    summary.frame = stats_of([](const FrameRecord& frame) { return frame.times.frame_ns; });
    summary.busy = stats_of([](const FrameRecord& frame) { return frame.times.busy_ns; });
    summary.gpu = stats_of([](const FrameRecord& frame) { return frame.times.gpu_ns; });
    for (std::size_t index = 0; index < summary.sections.size(); ++index) {
        summary.sections[index].frame = stats_of([&](const FrameRecord& frame) {
            return frame.section == index ? std::optional(frame.times.frame_ns) : std::nullopt;
        });
    }
}

} // namespace perfring::detail
