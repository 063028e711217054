#include "report/graph_bars.hpp"

#include "base/arithmetic.hpp"
#include "model/capture_data.hpp"

#include <algorithm>

namespace perfring::detail {

void add_frame_bars(std::vector<GraphBar>& bars, std::span<const FrameRecord> frames,
                    bool sampled) {
    bars.reserve(bars.size() + frames.size());
    for (std::size_t index = 0; index < frames.size(); ++index) {
        const FrameRecord& frame = frames[index];
        const std::uint64_t ns = frame.times.frame_ns;
        const std::uint64_t width_ns = sampled && index + 1 < frames.size()
                                           ? excess(frames[index + 1].start_ns, frame.start_ns)
                                           : ns;
        bars.push_back({frame.frame, frame.start_ns,
                        frame.status == FrameStatus::pause ? 0 : width_ns, ns, frame.status,
                        &frame});
    }
}

std::vector<GraphBar> earlier_bars(const Capture& capture) {
    const std::span<const FrameRecord> frames = capture.frames();
    if (frames.empty() || frames.size() >= capture.summary().frames) {
        return {};
    }
    const std::uint64_t end_ns = frames.front().start_ns;
    const RunOutline* const outline = data_if_any(capture)->outline.get();
    std::vector<GraphBar> bars;
    std::uint64_t start_ns = 0;
    for (const RunOutline::Stretch& stretch :
         outline != nullptr ? outline->stretches() : std::span<const RunOutline::Stretch>()) {
        const std::uint64_t width_ns = std::min(outline->stretch_ns(), excess(end_ns, start_ns));
        if (width_ns != 0 && stretch.frame != 0 && stretch.frame < frames.front().frame) {
            bars.push_back({stretch.frame, start_ns, width_ns, stretch.frame_ns, stretch.status});
        }
        start_ns += width_ns;
    }
    if (bars.empty()) {
        bars.push_back({.width_ns = end_ns});
    }
    return bars;
}

} // namespace perfring::detail
