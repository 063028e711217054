#pragma once

#include <perfring/overlay.hpp>

#include "draw/widgets.hpp"
#include "panel/heap_tab.hpp"
#include "panel/history.hpp"
#include "panel/hitches_tab.hpp"
#include "panel/spans_tab.hpp"

#include <array>

namespace perfring::detail {

/// The panel's parts, in a game's own windows. They share a capture and a selection.
class Parts {
public:
    void draw(const Profiler& profiler, OverlayPart part, float height);

private:
    /// Each part may be hidden while the others are not.
    struct Freshness {
        Refresh timer;
        std::optional<Selection> shown;
    };

    void draw_inside(OverlayPart part);

    Capture capture_;
    int captured_in_ = -1; // ImGui's frame
    NameColours colours_;
    Selection selection_;
    FrameFigures figures_{};
    std::array<Freshness, 4> freshness_{};
    History history_;
    HitchesTab hitches_;
    SpansTab spans_;
    HeapTab heap_;
};

} // namespace perfring::detail
