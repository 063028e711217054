#pragma once

#include <perfring/capture.hpp>

#include "report/picture/drawing.hpp"

#include <span>

namespace perfring::detail {

/// The frames at hand over the time played, after the kept hitches that came before them. The axes'
/// labels lie outside `graph`. `numbered` get a badge. The heap goes in `strip`, if it was counted.
void draw_frame_graph(Drawing& drawing, const Area& graph, const Area& strip,
                      const Capture& capture, std::span<const Hitch* const> numbered);

} // namespace perfring::detail
