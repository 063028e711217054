#include "report/picture/drawing.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {

Drawing::Drawing(const std::string& font, ReportStyle wanted)
    : style(std::move(wanted)), pixels_a_unit(std::min(static_cast<float>(style.width) / 1600,
                                                       static_cast<float>(style.height) / 900)),
      width(std::round(static_cast<float>(style.width) / pixels_a_unit)),
      height(std::round(static_cast<float>(style.height) / pixels_a_unit)), typeface(font) {}

void Drawing::fill(const Area& area, Rgb colour, float opacity) {
    const float left = std::round(area.left);
    const float bottom = std::round(area.bottom);
    const float top = std::min(std::round(area.top), bottom - 1);
    const float right = std::max(std::round(area.right), left + 1);
    shapes.push_back({Shape::Form::box, {left, top, right, bottom}, colour, opacity});
}

void Drawing::outline(const Area& area, Rgb colour) {
    fill(area, colour);
    if (area.width() > 5 && area.height() > 5) {
        fill({area.left + 2, area.top + 2, area.right - 2, area.bottom - 2}, SURFACE);
    }
}

void Drawing::dashes(const Area& area, Rgb colour) {
    constexpr float DASH = 10;
    constexpr float PITCH = 18;
    const bool across = area.width() > area.height();
    const auto count = static_cast<int>(std::ceil(std::max(area.width(), area.height()) / PITCH));
    for (int index = 0; index < count; ++index) {
        const float from = (across ? area.left : area.top) + static_cast<float>(index) * PITCH;
        fill(across ? Area{from, area.top, std::min(from + DASH, area.right), area.bottom}
                    : Area{area.left, from, area.right, std::min(from + DASH, area.bottom)},
             colour);
    }
}

void Drawing::badge(float x, float y, std::size_t number) {
    shapes.push_back({Shape::Form::disc, {x - 14, y - 14, x + 14, y + 14}, HITCH});
    text(x, y + 7, SMALL_TEXT, SURFACE, TextBuffer<24>(number), Anchor::middle);
}

void Drawing::triangle(float x, float y, Rgb colour) {
    shapes.push_back({Shape::Form::triangle, {x - 7, y - 11, x + 7, y}, colour});
}

float Drawing::text(float x, float baseline, float size, Rgb colour, std::string_view words,
                    Anchor anchor) {
    const float length = typeface.width(words, size);
    const float left = x - length * static_cast<float>(anchor) / 2;
    if (!words.empty()) {
        const Area area{left, std::round(baseline) - size, left + length, std::round(baseline)};
        shapes.push_back({Shape::Form::text, area, colour, 1, anchor, std::string(words)});
    }
    return left + length;
}

float Drawing::text_within(float x, float baseline, float size, Rgb colour, std::string_view words,
                           float room) {
    return text(x, baseline, size, colour, typeface.within(words, size, room));
}

void Drawing::title(std::string_view words) {
    constexpr float MARGIN = 40;
    const float room = width - 2 * MARGIN;
    const float fitting = std::floor(40 * room / std::max(typeface.width(words, 40) * 1.02F, room));
    text_within(MARGIN, 60, std::max(fitting, 24.0F), TEXT, words, room);
}

} // namespace perfring::detail
