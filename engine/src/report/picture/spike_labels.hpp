#pragma once

#include "report/picture/drawing.hpp"

namespace perfring::detail {

/// Puts labels on a graph's spikes, where they cover no bar and no other label. Give it all that
/// must stay visible, and then the labels, the most important first.
class SpikeLabels {
public:
    /// The room that it needs above the graph, for when the bars leave none.
    static constexpr float HEADROOM = 46;

    struct Label {
        float x = 0; ///< of the spike's tip
        float y = 0;
        std::size_t number = 0; ///< of its badge; 0 for none
        std::string text{};
        std::string more{}; ///< follows `text` if there is room
    };

    SpikeLabels(Drawing& drawing, const Area& graph);

    /// Keeps labels out of this area, and of all that is below it.
    void keep_clear(const Area& area) noexcept;
    /// Keeps labels from over a tip that is to get one, so that a line can lead down to it.
    void reserve_above(const Label& label);
    /// Only a label with no badge may be left out for want of room.
    void place(const Label& label);

private:
    [[nodiscard]] bool is_free(const Area& place) const noexcept;
    /// Beside the tip, or else higher up with a line that leads down to it.
    [[nodiscard]] bool place_near_tip(const Label& label, const std::string& text);
    void put(const Area& place, std::size_t number, const std::string& text);

    Drawing& drawing_;
    Area room_;
    std::vector<float> skyline_; // for each column of `room_`, the top of what must stay visible
    std::vector<Area> taken_;
    std::vector<Area> reserved_;
};

} // namespace perfring::detail
