#include "read/file_watch.hpp"

#include <algorithm>

namespace perfring::detail {

std::uint64_t FileWatch::watch_pacing(const FrameRecord& frame,
                                      std::optional<std::uint64_t> shown_ns,
                                      bool is_chosen) noexcept {
    const FrameTimes& times = frame.times;
    const std::uint64_t gpu_ns = times.gpu_ns.value_or(0);
    // PresentMon, which gives the display's times, counts a limiter's sleep as busy time.
    const bool is_all_work = details_.measures_busy && !shown_ns;
    beat_watch_.add({shown_ns.value_or(times.frame_ns), std::max(times.busy_ns, gpu_ns),
                     std::max(is_all_work ? times.busy_ns : 0, gpu_ns)});
    const std::optional<Beat> beat = beat_watch_.take_beat();
    if (is_chosen) {
        beat_ = beat ? beat : beat_;
        judder_.add(times.frame_ns, shown_ns.value_or(0), frame.animation_error_ns);
    }
    return beat_watch_.longest_ns();
}

void FileWatch::add(const FrameRecord& frame) {
    // Most traces have spans only around their hitches, and save the trends that the game found.
    const bool is_log_of_times = paths_.size() == COLLECTION_PATH + 1;
    if (!details_.sampled && details_.trace_detail == TraceDetail::full &&
        (frame.has_detail || is_log_of_times)) {
        spans_.allow_paths(paths_.size());
        spans_.add(frame, paths_);
    }
}

void FileWatch::write(RunSummary& summary) const {
    const Trends trends = spans_.trends();
    summary.trends.assign(trends.items().begin(), trends.items().end());
    summary.beat = beat_;
    summary.judder = judder_.judder();
}

} // namespace perfring::detail
