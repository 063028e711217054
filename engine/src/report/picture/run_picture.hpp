#pragma once

#include "report/picture/drawing.hpp"
#include "report/picture/picture_subject.hpp"

namespace perfring::detail {

/// The picture for a bug report: the headline, the frame graph, and why the worst frames were slow.
void draw_run(Drawing& drawing, const Capture& capture, FrameRange chosen = {});
/// That picture, as a file's bytes.
[[nodiscard]] std::string run_png(const Capture& capture, const ReportStyle& style,
                                  FrameRange chosen = {});
[[nodiscard]] std::string run_svg(const Capture& capture, const ReportStyle& style);

/// Draws the frames against the time played. The axes' labels lie outside `graph`, and so do some
/// of the spikes': see SpikeLabels::HEADROOM. The heap's size goes in `strip`, if it was measured.
void draw_frame_graph(Drawing& drawing, const Area& graph, const Area& strip,
                      const PictureSubject& subject);

} // namespace perfring::detail
