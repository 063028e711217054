#include "report/picture/spike_labels.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

constexpr float LABEL_HEIGHT = 30;
constexpr float BADGE_WIDTH = 32;

/// The part of `skyline` that `area` reaches over, when the skyline starts at `left`.
template <class Height>
std::span<Height> columns_under(std::span<Height> skyline, float left, const Area& area) noexcept {
    const auto column = [&](float x) {
        return static_cast<std::size_t>(
            std::clamp(x - left, 0.0F, static_cast<float>(skyline.size())));
    };
    return skyline.first(column(area.right + 1)).subspan(column(area.left - 1));
}

bool is_apart(const Area& place, std::span<const Area> others) noexcept {
    return std::ranges::none_of(others, [&](const Area& other) { return other.overlaps(place); });
}

} // namespace

SpikeLabels::SpikeLabels(Drawing& drawing, const Area& graph)
    : drawing_(drawing), room_{graph.left, graph.top - HEADROOM, graph.right + 8, graph.bottom},
      skyline_(static_cast<std::size_t>(room_.width()), room_.bottom) {}

void SpikeLabels::keep_clear(const Area& area) noexcept {
    for (float& top : columns_under(std::span(skyline_), room_.left, area)) {
        top = std::min(top, area.top - 1);
    }
}

void SpikeLabels::reserve_above(const Label& label) {
    reserved_.push_back({label.x - 2, room_.top, label.x + 2, label.y});
}

bool SpikeLabels::is_free(const Area& place) const noexcept {
    return place.left >= room_.left && place.right <= room_.right && is_apart(place, taken_) &&
           std::ranges::all_of(columns_under(std::span(skyline_), room_.left, place),
                               [&](float top) { return place.bottom <= top; });
}

void SpikeLabels::put(const Area& place, std::size_t number, const std::string& text) {
    taken_.push_back(place);
    drawing_.fill(place, SURFACE); // over the grid
    if (number != 0) {
        drawing_.badge(place.left + BADGE_WIDTH / 2, place.top + LABEL_HEIGHT / 2, number);
    }
    drawing_.text(place.left + (number != 0 ? BADGE_WIDTH : 0) + 4, place.top + 22, SMALL_TEXT,
                  TEXT, text);
}

bool SpikeLabels::place_near_tip(const Label& label, const std::string& text) {
    const float width = (label.number != 0 ? BADGE_WIDTH : 0) +
                        (text.empty() ? 0 : drawing_.typeface.width(text, SMALL_TEXT) + 8);
    const float lowest = std::max(label.y - LABEL_HEIGHT / 2, room_.top);
    const auto steps = static_cast<int>(std::ceil((lowest - room_.top) / 8));
    for (int step = 0; step <= steps; ++step) {
        const float top = std::max(lowest - 8 * static_cast<float>(step), room_.top);
        const Area line{label.x - 1, top + LABEL_HEIGHT / 2, label.x + 1, label.y - 2};
        const bool has_line = line.height() > LABEL_HEIGHT;
        for (const float left : {label.x + 10, label.x - 10 - width}) {
            const Area place{left, top, left + width, top + LABEL_HEIGHT};
            if (is_free(place) && is_apart(place, reserved_) && (!has_line || is_free(line))) {
                put(place, label.number, text);
                if (has_line) {
                    taken_.push_back(line);
                    drawing_.fill(line, LABEL, 0.5F);
                }
                return true;
            }
        }
    }
    return false;
}

void SpikeLabels::place(const Label& label) {
    if (place_near_tip(label, label.text + label.more) || place_near_tip(label, label.text) ||
        label.number == 0 || place_near_tip(label, "")) {
        return;
    }
    // No bar reaches the top row, so a badge can always go there, as near as the others allow.
    for (int distance = 0; distance < static_cast<int>(room_.width()); distance += 4) {
        for (const int offset : {distance, -distance}) {
            const float left = label.x - BADGE_WIDTH / 2 + static_cast<float>(offset);
            if (const Area place{left, room_.top, left + BADGE_WIDTH, room_.top + LABEL_HEIGHT};
                is_free(place)) {
                put(place, label.number, "");
                return;
            }
        }
    }
}

} // namespace perfring::detail
