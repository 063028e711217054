#include "ui/draw/widgets.hpp"

#include "report/words.hpp"
#include "ui/draw/own_screen.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace perfring::detail {

void show(std::string_view text, Rgb colour) {
    std::string_view safe = text.empty() ? "" : text;
    // This stands in for a missing glyph: a game's font may have no arrow.
    constexpr std::string_view ARROW = "←";
    std::string plain;
    if (text.find(ARROW) != std::string_view::npos && !font_has(0x2190)) {
        plain = text;
        for (std::size_t at = 0; (at = plain.find(ARROW, at)) != std::string::npos;) {
            plain.replace(at, ARROW.size(), "<-");
        }
        safe = plain;
    }
    request_letters(safe);
    ImGui::PushStyleColor(ImGuiCol_Text, packed(colour));
    ImGui::TextUnformatted(safe.data(), safe.data() + safe.size());
    ImGui::PopStyleColor();
}

void show_wrapped(std::string_view text, Rgb colour) {
    ImGui::PushTextWrapPos();
    show(text, colour);
    ImGui::PopTextWrapPos();
}

void show_within(std::string_view text, float width, Rgb colour) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::Dummy({std::min(text_width(text), std::max(width, 0.0F)), ImGui::GetFrameHeight()});
    Canvas().text_within({at.x, at.y + ImGui::GetStyle().FramePadding.y}, width, colour, text);
    if (text_width(text) > width && ImGui::IsItemHovered()) {
        show_tooltip(text);
    }
}

void show_at_right(std::string_view text, Rgb colour) {
    ImGui::SameLine();
    const float spare = ImGui::GetContentRegionAvail().x - text_width(text);
    if (spare < 0) {
        ImGui::NewLine();
        show_wrapped(text, colour);
        return;
    }
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + spare);
    show(text, colour);
}

void same_line_if_room(float width, float gap) {
    ImGui::SameLine(0, gap);
    if (ImGui::GetContentRegionAvail().x < width) {
        ImGui::NewLine();
    }
}

bool draw_choice(const char* label, bool is_chosen, Rgb colour) {
    ImGui::PushStyleColor(ImGuiCol_Button, packed(is_chosen ? SELECTED : RAISED));
    ImGui::PushStyleColor(ImGuiCol_Text, packed(colour));
    const bool clicked = ImGui::SmallButton(label);
    ImGui::PopStyleColor(2);
    return clicked;
}

void show_tooltip(std::string_view text) {
    // ImGui's own tooltip finds its size a frame late, and may run off a small screen.
    const ImGuiViewport& screen = current_viewport();
    const ImVec2 padding(em(0.6F), em(0.45F));
    const float room = std::max(std::min(em(36), screen.Size.x - 2 * padding.x), 1.0F);
    const ImVec2 letters = wrapped_size(text, room);
    const ImVec2 size(letters.x + 2 * padding.x, letters.y + 2 * padding.y);
    const ImVec2 mouse = ImGui::GetMousePos();
    const bool fits_below = mouse.y + em(1.2F) + size.y <= screen.Pos.y + screen.Size.y;
    const float left = std::floor(
        std::max(std::min(mouse.x + em(1), screen.Pos.x + screen.Size.x - size.x), screen.Pos.x));
    const float top = std::floor(
        std::max(fits_below ? mouse.y + em(1.2F) : mouse.y - em(0.4F) - size.y, screen.Pos.y));
    const Box box{left, top, left + size.x, top + size.y};
    const Canvas canvas(ImGui::GetForegroundDrawList());
    claim_box(box);
    canvas.fill(box, RAISED);
    canvas.outline(box, SELECTED);
    canvas.text_wrapped({left + padding.x, top + padding.y}, room, TEXT, text);
}

float percentiles_width() noexcept {
    return 4 * (text_width("max 000.0") + em(0.8F)) + text_width(" ms");
}

void draw_percentiles(const Canvas& canvas, ImVec2 end, const TimeStats& stats) {
    const std::array<std::pair<std::string_view, std::optional<std::uint64_t>>, 4> figures = {
        {{"p50", stats.p50_ns},
         {"p95", stats.p95_ns},
         {"p99", stats.p99_ns},
         {"max", stats.max_ns}}};
    const float cell = (percentiles_width() - text_width(" ms")) / 4;
    float x = end.x - percentiles_width();
    for (const auto& [name, ns] : figures) {
        x += cell;
        const Word value = ms_text(ns, ns.value_or(0) < 999'950'000 ? 1 : 0);
        canvas.text_right({x - std::max(text_width(value), text_width("00.0")) - em(0.3F), end.y},
                          LABEL, name);
        canvas.text_right({x, end.y}, TEXT, value);
    }
    canvas.text_right(end, LABEL, "ms");
}

Box take_area(const char* id, float height) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, 1.0F), std::max(height, 1.0F));
    ImGui::InvisibleButton(id, size);
    return {at.x, at.y, at.x + size.x, at.y + size.y};
}

void Filter::draw() {
    ImGui::SetNextItemWidth(std::min(em(14), ImGui::GetContentRegionAvail().x / 4));
    ImGui::InputTextWithHint("##filter", "Filter", text_.data(), text_.size());
    request_letters(text_.data());
}

bool Refresh::due() noexcept {
    // ImGui's time stands still while nothing is drawn, so a gap in use counts as well.
    const bool resumed =
        std::exchange(last_frame_, ImGui::GetFrameCount()) + 1 != ImGui::GetFrameCount();
    if (!resumed && ImGui::GetTime() - last_seconds_ < 0.9 * seconds_) {
        return false;
    }
    last_seconds_ = ImGui::GetTime();
    return true;
}

} // namespace perfring::detail
