#pragma once

#include "report/chart.hpp"
#include "ui/draw/canvas.hpp"

#include <optional>
#include <span>
#include <string_view>

namespace perfring::detail {

/// The geometry of a bar chart of frames, made anew for each drawing. Each frame has a column, or
/// several share one if they outnumber the pixels. The axis runs from zero to `top`.
class FrameChart {
public:
    /// There is room for `places` frames, with the newest at the right.
    FrameChart(const Canvas& canvas, const Box& box, std::span<const FrameRecord> frames,
               std::size_t places, double top) noexcept;

    [[nodiscard]] const Columns& columns() const noexcept { return columns_; }
    [[nodiscard]] std::span<const FrameRecord> frames() const noexcept { return frames_; }
    [[nodiscard]] float y_of(double value) const noexcept;
    /// A column from the floor to the ceiling.
    [[nodiscard]] Box column_box(std::size_t column) const noexcept;
    /// The frame that a column shows when it is drawn by time, or null.
    [[nodiscard]] const FrameRecord* slowest(std::size_t column) const noexcept;

    /// The time since the run began, in a line under the chart that starts at `top`.
    void draw_time_axis(float top) const;

    // The rest take the axis to be in milliseconds.

    /// A bar for each column, in the colour of its frame's status.
    void draw_by_status() const;
    /// The label goes to the right of the chart.
    void draw_budget(std::string_view label) const;
    /// A triangle over each hitch, and the true value of each bar that is cut off. They take a line
    /// of text above the chart.
    void draw_outliers() const;

private:
    Canvas canvas_;
    Box box_;
    std::span<const FrameRecord> frames_;
    Columns columns_;
    double top_;
};

/// The top of the time axis, with room for a missed vsync or two. Spikes are cut off and labelled.
double wanted_top_ms(const FrameRecord& newest) noexcept;

/// A widget that charts one figure of each frame, such as a counter, under a title.
struct SeriesChart {
    using ValueOf = std::optional<double> (*)(const FrameRecord& frame, std::string_view name);

    std::string_view name; ///< the title, and what `value_of` is given
    ValueOf value_of = nullptr;
    Rgb colour = IN_BUDGET;
    bool in_bytes = false;

    void draw(std::span<const FrameRecord> frames, std::size_t places, SteadyAxis& axis,
              float height) const;
};

} // namespace perfring::detail
