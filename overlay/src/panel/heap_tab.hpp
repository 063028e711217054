#pragma once

#include "draw/frame_chart.hpp"
#include "draw/table.hpp"
#include "draw/widgets.hpp"
#include "panel/view.hpp"

#include <deque>
#include <optional>
#include <string>

namespace perfring::detail {

/// The heap over time, and what holds it, tag by tag.
class HeapTab {
public:
    /// Before every draw(), and while another tab is up: rates need an earlier snapshot.
    void watch(const Capture& capture);
    void draw(const View& view);

private:
    void load(const HeapSnapshot& now);
    void draw_toolbar(const HeapSnapshot& now);

    Filter filter_;
    Table table_{2};
    SteadyAxis live_axis_;
    SteadyAxis allocs_axis_;
    std::string totals_;
    std::optional<HeapSnapshot> baseline_;
    std::deque<HeapSnapshot> recent_; // for allocations a frame
};

} // namespace perfring::detail
