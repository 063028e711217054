#pragma once

#include "draw/table.hpp"
#include "panel/view.hpp"

namespace perfring::detail {

/// The game's named Stats.
class StatsTab {
public:
    void draw(const View& view);

private:
    Table table_;
};

} // namespace perfring::detail
