#pragma once

#include "ui/draw/frame_chart.hpp"
#include "ui/panel/view.hpp"
#include "ui/panel/whole_run.hpp"

namespace perfring::detail {

/// The chart of all captured frames, stacked by phase. A click selects a frame, and a drag a range.
/// In a running game it can show the whole run instead.
class HistoryChart {
public:
    /// `figures` are for view.frames(). True if a click or a drag has just ended.
    bool draw(const View& view, const FrameFigures& figures);
    /// How high it is in a running game, when it is that wide.
    [[nodiscard]] static float height() noexcept;

private:
    /// The frames to draw: of a file, the part that the wheel has chosen.
    std::span<const FrameRecord> zoom(const View& view, const Box& box);
    void draw_heading(const View& view, const FrameFigures& figures);
    bool handle_mouse(const View& view, const FrameChart& chart, const Box& box);

    SteadyAxis axis_;
    bool shows_whole_run_ = false;
    WholeRun whole_run_;
    double from_ = 0; // the start and length of the zoomed part, as fractions of a file
    double share_ = 1;
    std::uint64_t followed_frame_ = 0;
    std::uint64_t anchor_frame_ = 0;
};

} // namespace perfring::detail
