#include "ui/draw/canvas.hpp"

#include "base/text.hpp"
#include "ui/draw/own_screen.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

/// The longest start of `text` within `bytes` that splits neither a letter nor a number.
std::string_view whole_start(std::string_view text, std::size_t bytes) noexcept {
    const auto is_digit = [&](std::size_t at) {
        return at < text.size() && text[at] >= '0' && text[at] <= '9';
    };
    const auto is_in_number = [&](std::size_t at) {
        return is_digit(at) ||
               (at > 0 && at < text.size() && (text[at] == '.' || text[at] == ',') &&
                is_digit(at - 1) && is_digit(at + 1));
    };
    while (bytes > 0 && is_in_number(bytes) && is_in_number(bytes - 1)) {
        --bytes;
    }
    return utf8_prefix(text, bytes);
}

} // namespace

Box overlap(const Box& a, const Box& b) noexcept {
    return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
            std::min(a.bottom, b.bottom)};
}

float em(float count) noexcept {
    return std::round(ImGui::GetFontSize() * count);
}

float text_width(std::string_view text) noexcept {
    return text.empty() ? 0 : ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
}

ImVec2 wrapped_size(std::string_view text, float width) noexcept {
    return text.empty() ? ImVec2()
                        : ImGui::CalcTextSize(text.data(), text.data() + text.size(), false, width);
}

ImU32 packed(Rgb colour, float opacity) noexcept {
    return IM_COL32(colour >> 16U & 0xFFU, colour >> 8U & 0xFFU, colour & 0xFFU,
                    static_cast<unsigned>(opacity * 255));
}

Box place_in_corner(ImVec2 size, Corner corner) noexcept {
    const ImGuiViewport& screen = *ImGui::GetMainViewport();
    const float margin = em(0.7F);
    const bool right = corner == Corner::top_right || corner == Corner::bottom_right;
    const bool bottom = corner == Corner::bottom_left || corner == Corner::bottom_right;
    const float left = screen.WorkPos.x + (right ? screen.WorkSize.x - size.x - margin : margin);
    const float top = screen.WorkPos.y + (bottom ? screen.WorkSize.y - size.y - margin : margin);
    return {left, top, left + size.x, top + size.y};
}

void Canvas::surface(const Box& box) const {
    if (claim_box(box)) {
        fill(box, SURFACE);
    }
}

void Canvas::fill(const Box& box, Rgb colour, float opacity) const {
    if (!box.empty()) {
        list_->AddRectFilled({box.left, box.top}, {box.right, box.bottom}, packed(colour, opacity));
    }
}

void Canvas::outline(const Box& box, Rgb colour) const {
    fill({box.left, box.top, box.right, box.top + 1}, colour);
    fill({box.left, box.bottom - 1, box.right, box.bottom}, colour);
    fill({box.left, box.top, box.left + 1, box.bottom}, colour);
    fill({box.right - 1, box.top, box.right, box.bottom}, colour);
}

void Canvas::hatch(const Box& box, Rgb colour) const {
    list_->PushClipRect({box.left, box.top}, {box.right, box.bottom}, true);
    // Lines keep to one grid, so that boxes side by side make one pattern.
    const float gap = std::max(em(0.5F), 2.0F);
    const auto last = static_cast<int>(box.right / gap);
    for (auto line = static_cast<int>((box.left - box.height()) / gap); line <= last; ++line) {
        const float x = static_cast<float>(line) * gap;
        list_->AddLine({x, box.bottom}, {x + box.height(), box.top}, packed(colour));
    }
    list_->PopClipRect();
}

void Canvas::dashes(ImVec2 from, ImVec2 to, Rgb colour) const {
    const float dash = std::max(em(0.3F), 1.0F);
    const bool across = to.x > from.x;
    const float length = across ? to.x - from.x : to.y - from.y;
    for (int index = 0; static_cast<float>(index) * 2 * dash < length; ++index) {
        const float start = static_cast<float>(index) * 2 * dash;
        const float end = std::min(start + dash, length);
        fill(across ? Box{from.x + start, from.y, from.x + end, from.y + 1}
                    : Box{from.x, from.y + start, from.x + 1, from.y + end},
             colour, 0.8F);
    }
}

void Canvas::swatch(ImVec2 at, Rgb colour, bool hollow) const {
    const Box box{at.x, at.y + em(0.2F), at.x + em(0.65F), at.y + em(0.2F) + em(0.65F)};
    if (hollow) {
        outline(box, colour);
    } else {
        fill(box, colour);
    }
}

void Canvas::triangle(ImVec2 tip, Rgb colour) const {
    const float half = em(0.3F);
    const float top = tip.y - em(0.5F);
    list_->AddTriangleFilled({tip.x - half, top}, {tip.x + half, top}, tip, packed(colour));
}

float Canvas::text(ImVec2 at, Rgb colour, std::string_view text) const {
    if (!text.empty()) {
        request_letters(text);
        list_->AddText(at, packed(colour), text.data(), text.data() + text.size());
        // ImGui's log then has all that is on screen, and not just the widgets.
        ImGui::LogText(" %.*s", static_cast<int>(text.size()), text.data());
    }
    return at.x + text_width(text);
}

void Canvas::text_right(ImVec2 end, Rgb colour, std::string_view text) const {
    this->text({end.x - text_width(text), end.y}, colour, text);
}

float Canvas::text_within(ImVec2 at, float width, Rgb colour, std::string_view text) const {
    if (text_width(text) <= width) {
        return this->text(at, colour, text);
    }
    const std::string_view ellipsis = font_has(0x2026) ? "…" : "...";
    const float room = width - text_width(ellipsis);
    std::size_t fits = 0;
    for (std::size_t too_long = text.size(); too_long - fits > 1;) {
        const std::size_t middle = (fits + too_long) / 2;
        (text_width(utf8_prefix(text, middle)) <= room ? fits : too_long) = middle;
    }
    return fits < 3 ? at.x : this->text(at, colour, Line(whole_start(text, fits), ellipsis));
}

void Canvas::text_wrapped(ImVec2 at, float width, Rgb colour, std::string_view text) const {
    if (!text.empty()) {
        request_letters(text);
        list_->AddText(ImGui::GetFont(), ImGui::GetFontSize(), at, packed(colour), text.data(),
                       text.data() + text.size(), width);
        ImGui::LogText(" %.*s", static_cast<int>(text.size()), text.data());
    }
}

void BarRow::add(const Box& bar, Rgb colour) {
    if (colour == colour_ && bar.left == box_.right && bar.top == box_.top &&
        bar.bottom == box_.bottom) {
        box_.right = bar.right;
        return;
    }
    finish();
    box_ = bar;
    colour_ = colour;
}

} // namespace perfring::detail
