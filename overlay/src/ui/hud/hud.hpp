#pragma once

#include "report/chart.hpp"
#include "ui/draw/widgets.hpp"

#include <optional>

namespace perfring::detail {

/// The small view in a corner. It is not a window, so it can take no input, and it never resizes.
class Hud {
public:
    /// Does not allocate.
    void draw(const Capture& capture, Corner corner, bool is_one_line);

private:
    void draw_in_full(const Capture& capture, Corner corner);
    void draw_as_one_line(const Capture& capture, Corner corner);
    void draw_times(const Canvas& canvas, const Box& line, bool is_one_line) const;
    void draw_graph(const Canvas& canvas, const Box& box, const Capture& capture, bool has_labels);
    void draw_load(const Canvas& canvas, const Box& line) const;
    void draw_last_hitch(const Canvas& canvas, const Box& line, const Capture& capture) const;

    Refresh refresh_;
    FrameFigures figures_{};
    std::optional<HeapCounts> heap_;
    std::uint64_t now_ns_ = 0;
    SteadyAxis axis_;
};

} // namespace perfring::detail
