#include "read/run_builder.hpp"

#include "model/limits.hpp"
#include "read/readers.hpp"
#include "report/figures.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::size_t MAX_SNAPSHOTS = 2000;
constexpr std::ptrdiff_t MAX_SNAPSHOTS_WITH_SITES = 200;
constexpr std::size_t HITCH_FRAME_BYTES = std::size_t{32} << 20U;

bool selects_frames(const ReadOptions& options) noexcept {
    return options.first_frame > 1 || options.last_frame != UINT64_MAX || !options.section.empty();
}

bool keeps_frames(const ReadOptions& options) noexcept {
    return options.keep == Keep::everything || options.keep == Keep::totals;
}

} // namespace

RunBuilder::RunBuilder(const ReadOptions& options, std::uint64_t file_bytes)
    : options_(options), data_(data_of(capture_)),
      storage_(std::make_shared<RunStorage>(keeps_frames(options) ? file_bytes : 0)),
      depths_(COLLECTION_PATH + 1), totals_(std::make_unique<RunTotals>(COLLECTION_PATH + 1)),
      verdicts_(from_ms(options.budget_ms), data_.names, *storage_),
      watch_(data_.details, data_.paths) {
    data_.storage = storage_;
    data_.paths = {{}, UNTRACKED_INFO, COLLECTION_INFO};
    name_thread(0, "Main");
    data_.names.paths = data_.paths;
}

std::uint32_t RunBuilder::add_path(PathInfo path) {
    const PathInfo& parent = data_.paths[path.parent];
    const std::uint32_t depth = path.parent != 0 ? depths_[path.parent] + 1 : 0;
    if (depth >= MAX_DEPTH || data_.paths.size() == MAX_PATHS) {
        throw Damage("it is past the limit of 60,000 call paths, 128 deep");
    }
    path.idle = path.kind == SpanKind::wait || parent.idle;
    path.frame_thread = path.parent != 0 ? parent.frame_thread : path.frame_thread;
    depths_.push_back(depth);
    data_.paths.push_back(path);
    totals_->allow_paths(data_.paths.size());
    data_.names.paths = data_.paths;
    return static_cast<std::uint32_t>(data_.paths.size() - 1);
}

void RunBuilder::name_thread(std::uint64_t thread, std::string_view name) {
    if (thread >= MAX_THREADS) {
        throw Damage("it is past the limit of 65,536 threads");
    }
    while (data_.threads.size() <= thread) {
        data_.threads.push_back(keep(TextBuffer<16>("Thread ", data_.threads.size())));
    }
    data_.threads[thread] = name.empty() ? data_.threads[thread] : name;
    data_.names.threads = data_.threads;
}

void RunBuilder::judge_by(std::uint64_t budget_ns, double hitch_factor) {
    data_.details.budget_ns = verdicts_.judge_by(budget_ns, hitch_factor);
    data_.details.hitch_factor = hitch_factor;
}

bool RunBuilder::is_chosen(std::uint64_t frame, std::uint32_t section) const noexcept {
    return frame >= options_.first_frame && frame <= options_.last_frame &&
           (options_.section.empty() || totals_->sections()[section].name == options_.section);
}

void RunBuilder::sum_paths(FrameRecord& frame, std::span<const StoredSpan> spans) {
    std::map<std::uint32_t, PathTime> times;
    for (const StoredSpan& span : spans) {
        PathTime& time = times[span.path];
        time.calls += (span.flags & BEGAN_EARLIER) == 0 ? 1U : 0U;
        time.self_ns = time.total_ns += span.end_ticks - span.start_ticks;
    }
    times[UNTRACKED_PATH].self_ns = frame.times.frame_ns;
    for (const auto& [path, time] : times) {
        const PathInfo& info = data_.paths[path];
        const auto parent =
            times.find(info.parent == 0 && info.frame_thread ? UNTRACKED_PATH : info.parent);
        if (path != UNTRACKED_PATH && parent != times.end()) {
            parent->second.self_ns = excess(parent->second.self_ns, time.total_ns);
        }
    }
    times[UNTRACKED_PATH].total_ns = times[UNTRACKED_PATH].self_ns;
    path_times_.clear();
    for (const auto& [path, time] : times) {
        path_times_.emplace_back(time).path = path;
    }
    frame.paths = path_times_;
}

void RunBuilder::admit(FrameRecord& frame, std::span<const StoredSpan> spans) {
    if (frame.frame <= last_frame_) {
        throw Damage("frame " + std::to_string(frame.frame) + " is out of order");
    }
    last_frame_ = frame.frame;
    if (section_starts_.empty() || section_starts_.rbegin()->second != frame.section) {
        section_starts_[frame.frame] = frame.section;
    }
    frame.spans = SpanRange({spans.data(), spans.size(), &data_.names});
    if (frame.paths.empty() && !spans.empty()) {
        sum_paths(frame, spans);
    }
}

void RunBuilder::add_context(FrameRecord frame, std::span<const StoredSpan> spans) {
    admit(frame, spans);
    context_.push_back(storage_->keep(frame));
}

void RunBuilder::add_frame(FrameRecord frame, std::span<const StoredSpan> spans,
                           std::optional<std::uint64_t> shown_ns) {
    admit(frame, spans);
    first_frame_ = frames_seen_++ == 0 ? frame.frame : first_frame_;
    const bool chosen = is_chosen(frame.frame, frame.section);
    const bool expect_slow = totals_->sections()[frame.section].expect_slow;
    // Frames that were not chosen still make the typical of those that were.
    if (data_.details.sampled) {
        verdicts_.add_sample(frame);
    } else {
        verdicts_.add_frame(frame, expect_slow,
                            expect_slow ? 0 : watch_.watch_pacing(frame, shown_ns, chosen));
    }
    if (!chosen) {
        return;
    }
    starts_ns_ = {starts_ns_ ? starts_ns_->first : frame.start_ns, frame.start_ns};
    watch_.add(frame);
    totals_->add(frame);
    if (frame.status != FrameStatus::pause) {
        times_.add(frame);
        if (frame.times.gpu_ns) {
            totals_->add_gpu(*frame.times.gpu_ns);
        }
    }
    if (options_.keep == Keep::hitches && frame.status == FrameStatus::hitch &&
        storage_->context_bytes() < HITCH_FRAME_BYTES) {
        context_.push_back(storage_->keep(frame));
    }
    if (keeps_frames(options_)) {
        outline_->add(frame);
        frame.spans =
            options_.keep == Keep::totals ? SpanRange({nullptr, 0, &data_.names}) : frame.spans;
        storage_->add(frame);
    } else {
        last_chosen_ = frame;
    }
}

void RunBuilder::set_outline(std::span<const RunOutline::Point> points) {
    data_.outline = std::make_unique<RunOutline>();
    for (const RunOutline::Point& point : points) {
        data_.outline->add(point);
    }
}

void RunBuilder::add_snapshot(HeapSnapshot snapshot) {
    std::vector<HeapSnapshot>& all = data_.heap_snapshots;
    if (all.size() == MAX_SNAPSHOTS) {
        bool odd = true;
        std::erase_if(all, [&](const HeapSnapshot&) { return odd = !odd; });
    }
    all.push_back(std::move(snapshot));
    // Sites take far more memory than tags, so fewer snapshots keep them.
    const auto has_sites = [](const HeapSnapshot& each) { return each.sites_frame != 0; };
    if (has_sites(all.back()) && std::ranges::count_if(all, has_sites) > MAX_SNAPSHOTS_WITH_SITES) {
        bool odd = true;
        for (HeapSnapshot& each : all) {
            odd ^= has_sites(each);
            if (odd && has_sites(each)) {
                each.sites = std::vector<SiteRow>();
                each.sites_frame = 0;
            }
        }
    }
}

void RunBuilder::set_summary(RunSummary summary, bool stands_for_all) {
    stored_summary_ = std::move(summary);
    summary_stands_for_all_ = stands_for_all;
}

bool RunBuilder::takes_all_as_stored() const noexcept {
    return !selects_frames(options_) && !verdicts_.judged_afresh();
}

void RunBuilder::choose_hitches() {
    data_.hitches = verdicts_.take_hitches(summary_stands_for_all_);
    for (Hitch& hitch : data_.hitches) {
        const auto next = section_starts_.upper_bound(hitch.frame);
        hitch.section = next == section_starts_.begin() ? 0 : std::prev(next)->second;
    }
    std::erase_if(data_.hitches, [&](const Hitch& hitch) {
        // Figures that are worked out afresh cannot take in a hitch whose frames are not there.
        return (summary_stands_for_all_ && !takes_all_as_stored() && hitch.frame < first_frame_) ||
               !is_chosen(hitch.frame, hitch.section);
    });
    std::ranges::stable_sort(data_.hitches, {}, &Hitch::frame);
    for (Hitch& hitch : data_.hitches) {
        const auto among = [&](std::span<const FrameRecord> frames) {
            return frames_between(frames, excess(hitch.first_frame, 2),
                                  hitch.first_frame + hitch.frame_count + 1);
        };
        hitch.frames = storage_->join(
            among(context_),
            among(keeps_frames(options_) ? data_.frames : std::span<const FrameRecord>()));
    }
}

void RunBuilder::complete_stored_summary() {
    RunSummary& summary = data_.summary;
    summary.paths.resize(data_.paths.size());
    summary.sections.resize(std::max(summary.sections.size(), totals_->sections().size()));
    if (summary.stutter.play_ns == 0 && !data_.details.sampled) {
        summary.stutter = stutter_from_groups(summary);
    }
}

void RunBuilder::add_what_only_the_game_knew(RunSummary& stored) {
    RunSummary& summary = data_.summary;
    summary.losses = stored.losses;
    summary.heap_growth = std::move(stored.heap_growth);
    summary.resident_growth = stored.resident_growth;
    if (selects_frames(options_)) {
        return;
    }
    // These need the spans, the samples or the CPU time of every frame.
    stored.paths.resize(data_.paths.size());
    for (std::size_t path = 0; path < stored.paths.size(); ++path) {
        // An older summary lacks this figure, but the file may have all of the path's frames.
        if (stored.paths[path].frames == summary.paths[path].frames) {
            stored.paths[path].max_self_ns = summary.paths[path].max_self_ns;
        }
    }
    summary.paths = std::move(stored.paths);
    // If frames are missing, its groups would have hitches that the other figures leave out.
    if (!verdicts_.judged_afresh() && !verdicts_.added_hitches() && stored.frames <= frames_seen_) {
        summary.hitch_groups = std::move(stored.hitch_groups);
    }
    summary.beat = stored.beat ? stored.beat : summary.beat;
    summary.functions = std::move(stored.functions);
    stored_trends_ = std::move(stored.trends);
}

void RunBuilder::summarise() {
    RunSummary& summary = data_.summary;
    if (stored_summary_ && summary_stands_for_all_ && takes_all_as_stored()) {
        summary = std::move(*stored_summary_);
        complete_stored_summary();
        return;
    }
    totals_->write_counts(summary);
    totals_->write_figures(summary, data_.paths.size());
    times_.write(summary);
    summary.busy = data_.details.measures_busy ? summary.busy : TimeStats{};
    group_hitches_of_file(data_.hitches, summary);
    watch_.write(summary);
    if (data_.details.sampled) {
        summary.duration_ns = starts_ns_ ? excess(starts_ns_->second, starts_ns_->first) : 0;
        summary.stutter = {};
        std::ranges::for_each(summary.sections, [](SectionSummary& each) { each.stutter = {}; });
    }
    if (stored_summary_) {
        add_what_only_the_game_knew(*stored_summary_);
    }
    if (!stored_trends_.empty() && !selects_frames(options_)) {
        summary.trends = std::move(stored_trends_);
    }
}

Capture RunBuilder::finish() {
    if (last_chosen_) {
        // What it pointed to was the reader's.
        const FrameRecord& last = *last_chosen_;
        storage_->add({.frame = last.frame,
                       .start_ns = last.start_ns,
                       .times = {last.times.frame_ns, last.times.busy_ns, last.times.gpu_ns},
                       .heap = last.heap,
                       .has_detail = false,
                       .status = last.status,
                       .budget_inferred = last.budget_inferred,
                       .section = last.section,
                       .budget_ns = last.budget_ns,
                       .typical_ns = last.typical_ns});
    }
    data_.frames = storage_->take_frames();
    choose_hitches();
    summarise();
    if (keeps_frames(options_) && !summary_stands_for_all_ &&
        data_.frames.size() < data_.summary.frames) {
        data_.outline = std::move(outline_);
    }
    return std::move(capture_);
}

} // namespace perfring::detail
