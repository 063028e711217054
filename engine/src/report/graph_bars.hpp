// The bars of a frame graph whose axis is the time played, for the picture and the page.
#pragma once

#include <perfring/capture.hpp>

#include <vector>

namespace perfring::detail {

/// One frame, or the slowest frame in a stretch of the run.
struct GraphBar {
    std::uint64_t frame = 0;
    std::uint64_t start_ns = 0;
    std::uint64_t width_ns = 0; ///< how much of the axis it takes; a pause takes none
    std::uint64_t frame_ns = 0;
    FrameStatus status = FrameStatus::in_budget;
    const FrameRecord* record = nullptr; ///< null for a stretch
};

/// Adds a bar for each frame. A sampled log's bars reach from one sample to the next.
void add_frame_bars(std::vector<GraphBar>& bars, std::span<const FrameRecord> frames, bool sampled);
/// For the part of the run that is older than the capture's frames, if there is one. Where only the
/// hitches of that part are known, it is a single bar of no height.
[[nodiscard]] std::vector<GraphBar> earlier_bars(const Capture& capture);

} // namespace perfring::detail
