#pragma once

#include <perfring/overlay.hpp>

#include "report/palette.hpp"
#include "ui/draw/imgui_versions.hpp"

#include <string_view>

namespace perfring::detail {

struct Box {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    bool operator==(const Box&) const = default;
    [[nodiscard]] float width() const noexcept { return right - left; }
    [[nodiscard]] float height() const noexcept { return bottom - top; }
    [[nodiscard]] bool empty() const noexcept { return width() <= 0 || height() <= 0; }
    [[nodiscard]] bool contains(ImVec2 point) const noexcept {
        return point.x >= left && point.x < right && point.y >= top && point.y < bottom;
    }
};

/// The part that is in both, which may be empty.
Box overlap(const Box& a, const Box& b) noexcept;

/// `count` times the font's size, in whole pixels. Every size in the UI is given this way.
float em(float count) noexcept;
float text_width(std::string_view text) noexcept;
ImVec2 wrapped_size(std::string_view text, float width) noexcept;
ImU32 packed(Rgb colour, float opacity = 1) noexcept;
Box place_in_corner(ImVec2 size, Corner corner) noexcept;

/// Draws shapes and text on an ImGui draw list, at screen positions and in the palette's colours.
class Canvas {
public:
    explicit Canvas(ImDrawList* list = ImGui::GetWindowDrawList()) noexcept : list_(list) {}

    /// The opaque ground of something that is not in a window, such as the HUD.
    void surface(const Box& box) const;
    void fill(const Box& box, Rgb colour, float opacity = 1) const;
    void outline(const Box& box, Rgb colour) const;
    /// Diagonal lines, which mark missing data.
    void hatch(const Box& box, Rgb colour) const;
    /// A dashed line, which must run to the right or down.
    void dashes(ImVec2 from, ImVec2 to, Rgb colour) const;
    /// A legend's square, for a line of text that starts at `at`.
    void swatch(ImVec2 at, Rgb colour, bool hollow) const;
    /// Points down, with its tip at `tip`.
    void triangle(ImVec2 tip, Rgb colour) const;

    /// The text is never read as a format or an id. Returns the x at which it ends.
    float text(ImVec2 at, Rgb colour, std::string_view text) const;
    void text_right(ImVec2 end, Rgb colour, std::string_view text) const;
    /// If it is wider it ends in an ellipsis, never inside a number. Returns where it ends.
    float text_within(ImVec2 at, float width, Rgb colour, std::string_view text) const;
    /// In as many lines as it needs.
    void text_wrapped(ImVec2 at, float width, Rgb colour, std::string_view text) const;

private:
    ImDrawList* list_;
};

/// Fills a row of bars from left to right, as one rectangle wherever neighbours are alike.
class BarRow {
public:
    BarRow() = default;
    explicit BarRow(const Canvas& canvas) noexcept : canvas_(canvas) {}

    void add(const Box& bar, Rgb colour);
    /// Call it after the last bar.
    void finish() const { canvas_.fill(box_, colour_); }

private:
    Canvas canvas_;
    Box box_; // not drawn yet
    Rgb colour_ = 0;
};

} // namespace perfring::detail
