#pragma once

#include "draw/frame_chart.hpp"
#include "draw/table.hpp"
#include "draw/widgets.hpp"
#include "panel/view.hpp"

#include <map>

namespace perfring::detail {

/// The game's own counters as figures and charts, and its marks.
class CountersTab {
public:
    void draw(const View& view);

private:
    void load(const View& view);

    Filter filter_;
    Table table_;
    Table marks_;
    std::map<std::string_view, SteadyAxis> axes_;
};

} // namespace perfring::detail
