#include "ui/panel/parts.hpp"

#include "ui/draw/theme.hpp"

#include <utility>

namespace perfring::detail {

void Parts::draw_inside(const Capture& capture, OverlayPart part) {
    Freshness& freshness = freshness_[static_cast<std::size_t>(part)];
    const bool is_due = freshness.timer.due() && selection_.empty();
    const bool refresh = std::exchange(freshness.shown, selection_) != selection_ || is_due;
    const View view{capture, colours_, selection_, refresh};
    switch (part) {
    case OverlayPart::graph:
        figures_ = refresh ? frame_figures(view.frames()) : figures_;
        history_.draw(view, figures_);
        break;
    case OverlayPart::hitches:
        hitches_.draw(view);
        break;
    case OverlayPart::spans:
        spans_.draw(view);
        break;
    case OverlayPart::heap:
        heap_.draw(view);
        break;
    }
}

void Parts::update(const Capture& capture) {
    colours_.update(capture.paths());
    heap_.update(capture);
}

void Parts::draw(const Capture* capture, OverlayPart part, float height) {
    const Theme theme;
    ImGui::PushID("perfring");
    ImGui::PushID(static_cast<int>(part));
    // Whatever colour the game's windows are, the palette needs its own surface.
    ImGui::PushStyleColor(ImGuiCol_ChildBg, packed(SURFACE));
    const float graph_height = em(2.7F) + HistoryChart::height();
    const bool visible = begin_padded_child(
        "part", {0, part == OverlayPart::graph ? graph_height : std::max(height, 0.0F)});
    ImGui::PopStyleColor();
    if (visible && capture == nullptr) {
        show("Debug tools are off.", LABEL);
    } else if (visible) {
        // The graph keeps this line, or a click would move it from under the cursor.
        if (!selection_.empty()) {
            selection_ = ImGui::SmallButton("Resume") ? Selection{} : selection_;
            ImGui::SameLine();
            show("Frozen; still recording", ACCENT);
        } else if (part == OverlayPart::graph) {
            show("Click a frame, or drag over several.", LABEL);
        }
        draw_inside(*capture, part);
    }
    ImGui::EndChild();
    ImGui::PopID();
    ImGui::PopID();
}

} // namespace perfring::detail
