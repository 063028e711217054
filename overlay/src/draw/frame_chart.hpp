#pragma once

#include "draw/canvas.hpp"
#include "report/chart.hpp"

#include <optional>
#include <span>
#include <string_view>

namespace perfring::detail {

/// One bar a frame, or a column of pixels for several. The axis starts at zero.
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

    /// The rest take the axis to be in milliseconds. The label goes to the right of the chart.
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

/// Room for a missed vsync or two. It ignores spikes, which print their values instead.
double wanted_top_ms(const FrameRecord& newest) noexcept;

/// A titled chart of any figure that frames may have. It is a widget.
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
