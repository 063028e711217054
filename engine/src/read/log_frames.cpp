#include "read/log_frames.hpp"

#include "read/readers.hpp"

#include <algorithm>

namespace perfring::detail {

float log_figure(std::optional<double> ms) noexcept {
    return ms ? static_cast<float>(std::clamp(*ms, -1e9, 1e9)) : NAN;
}

std::uint64_t log_ns(double ms) noexcept {
    return ms > 0 ? from_ms(std::min(ms, to_ms(MAX_NS))) : 0;
}

std::string program_name(std::string_view path) {
    return machine_name(path.substr(path.find_last_of("/\\") + 1));
}

std::string machine_name(std::string_view name) {
    return std::string(utf8_prefix(name, 200));
}

LogFigures& LogFigures::add(std::span<const LogRow> rows) noexcept {
    for (const LogRow& row : rows) {
        busy |= row.busy_ms >= 0;
        shown |= row.shown_ms > 0;
    }
    return *this;
}

LogFrames::LogFrames(RunBuilder& run, LogFigures figures) : run_(run), has_shown_(figures.shown) {
    run.details().measures_busy = figures.busy;
    run.close_paths();
}

void LogFrames::add(const LogRow& row, FrameRecord frame) {
    const std::uint64_t ns = log_ns(row.frame_ms);
    frame.frame = ++frames_;
    frame.start_ns = run_.details().sampled ? log_ns(row.at_ms) : end_ns_;
    end_ns_ += ns;
    frame.times = {ns, row.busy_ms >= 0 ? log_ns(row.busy_ms) : ns,
                   row.gpu_ms >= 0 ? std::optional(log_ns(row.gpu_ms)) : std::nullopt};
    if (!std::isnan(row.animation_error_ms)) {
        frame.animation_error_ns = std::llround(static_cast<double>(row.animation_error_ms) * 1e6);
    }
    // A frame that was dropped was shown for no time.
    run_.add_frame(frame, {}, has_shown_ ? std::optional(log_ns(row.shown_ms)) : std::nullopt);
}

} // namespace perfring::detail
