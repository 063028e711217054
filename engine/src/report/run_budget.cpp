#include "report/run_budget.hpp"

#include "analysis/stutter.hpp"
#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "budget/words.hpp"
#include "model/hitch_record.hpp"
#include "os/system.hpp"
#include "report/games_heap.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

enum class Source : std::uint8_t { frame, busy, gpu, span, counter, heap, tag, hitches, stutter };
enum class Measure : std::uint8_t { time, count, bytes, stutter };

constexpr bool is_of_hitches(Source source) noexcept {
    return source == Source::hitches || source == Source::stutter;
}

struct Series {
    std::string_view name; ///< if it ends in a colon, a name from the game follows
    Source source;
    Measure measure;
    std::string_view why_empty;
    std::optional<std::uint64_t> (*of_heap)(const HeapCounts&) = nullptr; ///< for Source::heap
};

constexpr std::string_view UNCOUNTED = "the game does not link perfring::heap";
constexpr std::string_view SAMPLED = "the log has only a sample of its frames";
constexpr std::array<Series, 12> SERIES = {{
    {"frame", Source::frame, Measure::time, "every frame is a pause"},
    {"busy", Source::busy, Measure::time, "the log has no busy time"},
    {"gpu", Source::gpu, Measure::time, "no frame has a GPU time"},
    {"span:", Source::span, Measure::time, "no span has that path"},
    {"allocs", Source::heap, Measure::count, UNCOUNTED,
     [](const HeapCounts& heap) { return std::optional(heap.allocs); }},
    {"allocs:frame-thread", Source::heap, Measure::count, UNCOUNTED,
     [](const HeapCounts& heap) { return heap.frame_thread_allocs; }},
    {"counter:", Source::counter, Measure::count, "no frame has that counter"},
    {"heap", Source::heap, Measure::bytes, UNCOUNTED,
     [](const HeapCounts& heap) { return std::optional(heap.live_bytes); }},
    {"heap:game", Source::heap, Measure::bytes, UNCOUNTED,
     [](const HeapCounts& heap) { return std::optional(games_bytes(heap)); }},
    {"tag:", Source::tag, Measure::bytes, "no heap snapshot after the warm-up has that tag"},
    {"hitches", Source::hitches, Measure::count, SAMPLED},
    {"stutter", Source::stutter, Measure::stutter,
     "it has no play, or only a sample of its frames"},
}};

const Series* series_of(std::string_view name) noexcept {
    const auto found = std::ranges::find_if(SERIES, [&](const Series& series) {
        return series.name.ends_with(':') ? name.starts_with(series.name) : name == series.name;
    });
    return found != SERIES.end() ? &*found : nullptr;
}

/// One `unit` in nanoseconds, bytes or items. None if the unit does not suit the measure.
std::optional<double> size_of_unit(Measure measure, std::string_view unit) noexcept {
    if (measure == Measure::time) {
        return ns_in_unit(unit);
    }
    if (measure != Measure::bytes) {
        return unit == (measure == Measure::count ? "count" : "ms/s") ? std::optional(1.0)
                                                                      : std::nullopt;
    }
    constexpr std::array<std::string_view, 4> BYTES = {"B", "KB", "MB", "GB"};
    const auto power = std::ranges::find(BYTES, unit) - BYTES.begin();
    return power < std::ssize(BYTES) ? std::optional(std::pow(1024.0, power)) : std::nullopt;
}

/// Turns the part of a run that follows its warm-up into the samples of one series. `name` is what
/// follows the colon in the budget's name. Call fill() only if it has_frames().
class SeriesReader {
public:
    SeriesReader(const Capture& capture, std::uint64_t warmup, const Series& series,
                 std::string_view name);

    void fill(Samples& samples, double unit);
    [[nodiscard]] bool has_frames() const noexcept { return !frames_.empty(); }

    std::uint64_t dropped = 0; ///< frames that should count but are no longer in memory

private:
    [[nodiscard]] std::optional<double> value_of(const FrameRecord& frame) const noexcept;
    void fill_from_snapshots(Samples& samples, double unit) const;
    void fill_from_hitches(Samples& samples) const;

    const Capture& capture_;
    Source source_;
    decltype(Series::of_heap) of_heap_;
    std::string_view name_;
    std::uint64_t warmup_;
    std::span<const FrameRecord> frames_;
    std::uint64_t first_frame_ = 0; // after the warm-up, even if it is no longer in memory
    std::vector<std::uint32_t> paths_;
};

SeriesReader::SeriesReader(const Capture& capture, std::uint64_t warmup, const Series& series,
                           std::string_view name)
    : capture_(capture), source_(series.source), of_heap_(series.of_heap), name_(name),
      warmup_(warmup), frames_(capture.frames()) {
    const std::uint64_t gone = excess(capture.summary().frames, frames_.size());
    frames_ = frames_.subspan(std::min<std::uint64_t>(excess(warmup, gone), frames_.size()));
    first_frame_ = frames_.empty() ? 0 : excess(frames_.front().frame, excess(gone, warmup));
    dropped = source_ == Source::tag || is_of_hitches(source_) ? 0 : excess(gone, warmup);
    for (std::uint32_t path = 1; source_ == Source::span && path < capture.paths().size(); ++path) {
        if (capture.path_text(path) == name) {
            paths_.push_back(path);
        }
    }
}

std::optional<double> SeriesReader::value_of(const FrameRecord& frame) const noexcept {
    std::optional<std::uint64_t> value;
    if (source_ == Source::counter) {
        const auto found = std::ranges::find(frame.counters, name_, &CounterValue::name);
        return found != frame.counters.end() ? std::optional(found->value) : std::nullopt;
    }
    if (source_ == Source::span) {
        for (const std::uint32_t path : paths_) {
            const auto found = std::ranges::lower_bound(frame.paths, path, {}, &PathTime::path);
            value = value.value_or(0) +
                    (found != frame.paths.end() && found->path == path ? found->total_ns : 0);
        }
    } else if (source_ == Source::gpu) {
        value = frame.times.gpu_ns;
    } else if (source_ == Source::frame) {
        value = frame.times.frame_ns;
    } else if (source_ == Source::busy) {
        value =
            capture_.details().measures_busy ? std::optional(frame.times.busy_ns) : std::nullopt;
    } else if (frame.heap) {
        value = of_heap_(*frame.heap);
    }
    return value ? std::optional(static_cast<double>(*value)) : std::nullopt;
}

void SeriesReader::fill_from_snapshots(Samples& samples, double unit) const {
    // A span that never allocated has no row in a snapshot, and holds 0 bytes.
    bool is_known = std::ranges::count(capture_.paths(), name_, &PathInfo::name) != 0;
    for (const HeapSnapshot& snapshot : capture_.heap_snapshots()) {
        double bytes = 0;
        for (const TagRow& row : snapshot.tags) {
            is_known |= row.name == name_;
            bytes += row.name == name_ ? static_cast<double>(row.live_bytes) : 0;
        }
        if (snapshot.frame >= first_frame_ && snapshot.frame <= frames_.back().frame) {
            samples.record(bytes / unit);
        }
    }
    // A misspelt name must not pass for a tag that holds nothing.
    if (!is_known) {
        samples.clear();
    }
}

void SeriesReader::fill_from_hitches(Samples& samples) const {
    const RunSummary& run = capture_.summary();
    std::uint64_t count = run.hitches + run.slowdowns;
    Stutter stutter = run.stutter;
    // Each frame of the warm-up that is no longer in memory is taken to have been a typical one.
    const std::uint64_t warmup_gone =
        std::min(warmup_, excess(run.frames, capture_.frames().size()));
    std::uint64_t warmup_ns = warmup_gone * run.frame.p50_ns.value_or(0);
    for (const FrameRecord& frame :
         capture_.frames().first(capture_.frames().size() - frames_.size())) {
        const bool is_play = frame.status == FrameStatus::in_budget || is_over_budget(frame);
        warmup_ns += is_play ? frame.times.frame_ns : 0;
    }
    for (const Hitch& hitch : capture_.hitches()) {
        if (hitch.frame < first_frame_) {
            count = excess(count, is_stutter(hitch) ? 1 : 0);
            stutter.lost_ns = excess(stutter.lost_ns, stutter_ns(hitch));
            warmup_ns = excess(warmup_ns, warmup_gone == 0 ? startup_ns(hitch) : 0);
        }
    }
    stutter.play_ns = excess(stutter.play_ns, warmup_ns);
    const std::optional<double> value =
        source_ == Source::stutter ? stutter.ms_per_s() : static_cast<double>(count);
    if (value && !capture_.details().sampled) {
        samples.record(*value);
    }
}

void SeriesReader::fill(Samples& samples, double unit) {
    if (source_ == Source::tag) {
        fill_from_snapshots(samples, unit);
    } else if (is_of_hitches(source_)) {
        fill_from_hitches(samples);
    } else {
        for (const FrameRecord& frame : frames_) {
            if (source_ == Source::span && !frame.has_detail) {
                ++dropped;
            } else if (const std::optional<double> value = value_of(frame);
                       value && frame.status != FrameStatus::pause) {
                samples.record(*value / unit);
            }
        }
    }
}

} // namespace

std::string series_error(const Budget& budget) {
    constexpr std::array<std::string_view, 4> UNITS = {"ns, us, ms or s", "count",
                                                       "B, KB, MB or GB", "ms/s"};
    const Series* const series = series_of(budget.name);
    if (series == nullptr) {
        return "\"name\" is not frame, busy, gpu, span:PATH, allocs, allocs:frame-thread, "
               "counter:NAME, heap, heap:game, tag:NAME, hitches or stutter";
    }
    const std::string units(UNITS[static_cast<std::size_t>(series->measure)]);
    return size_of_unit(series->measure, budget.unit) ? "" : "\"unit\" must be " + units;
}

bool is_timed(const Budget& budget) noexcept {
    const Series* const series = series_of(budget.name);
    return ns_in_unit(budget.unit) || (series != nullptr && is_of_hitches(series->source));
}

bool is_same_workload(std::string_view a, std::string_view b) noexcept {
    while (!a.empty() && !b.empty()) {
        if (os::lower_case(take_character(a)) != os::lower_case(take_character(b))) {
            return false;
        }
    }
    return a.empty() && b.empty();
}

std::vector<const Budget*> budgets_for(std::span<const Budget> budgets, std::string_view workload) {
    const auto is_own = [&](const Budget& budget) {
        return is_same_workload(budget.workload, workload);
    };
    const bool has_own = std::ranges::any_of(budgets, is_own);
    std::vector<const Budget*> chosen;
    for (const Budget& budget : budgets) {
        if (!has_own || is_own(budget)) {
            chosen.push_back(&budget);
        }
    }
    return chosen;
}

RunBudget check_run(const Budget& budget, const Capture& capture, BudgetContext context) {
    Samples samples(std::max(capture.frames().size(), capture.heap_snapshots().size()));
    std::string why = series_error(budget);
    if (const Series* const series = series_of(budget.name); why.empty()) {
        SeriesReader reader(capture, context.warmup, *series,
                            std::string_view(budget.name).substr(series->name.size()));
        if (!reader.has_frames()) {
            why =
                context.warmup != 0 ? "no frame is left after the warm-up" : "there are no frames";
        } else if (series->source == Source::span &&
                   capture.details().trace_detail != TraceDetail::full) {
            why = "the trace's detail is \"hitches\"; record it with PERFRING_TRACE_DETAIL=full";
        } else {
            reader.fill(samples, size_of_unit(series->measure, budget.unit).value_or(1));
            context.dropped += reader.dropped;
            why = samples.size() == 0 ? series->why_empty : "";
        }
    }
    return {budget_check(budget, samples, context), why};
}

} // namespace perfring::detail
