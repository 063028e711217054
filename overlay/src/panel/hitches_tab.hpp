#pragma once

#include "draw/table.hpp"
#include "panel/timeline.hpp"
#include "panel/view.hpp"

#include <string>
#include <utility>

namespace perfring::detail {

/// The list of hitches, and one frame in full: the selected one, or else the worst hitch, or else
/// the newest.
class HitchesTab {
public:
    void draw(const View& view);

private:
    void load(const View& view, const FrameRecord& frame, const Hitch* hitch);
    void draw_frame(const View& view, const FrameRecord& frame, const Hitch* hitch);

    std::uint64_t newest_frame_ = 0;
    std::pair<std::uint64_t, bool> loaded_{}; // the frame, and whether it had a hitch
    std::string headline_;
    std::string notes_;
    Timeline timeline_;
    Table table_;
};

} // namespace perfring::detail
