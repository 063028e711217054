#pragma once

#include "report/fonts.hpp"
#include "report/palette.hpp"
#include "report/picture/typeface.hpp"
#include "report/png.hpp"
#include "report/report_style.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

/// The smallest text that can still be read when the picture is shown at half its size.
inline constexpr float SMALL_TEXT = 20;

struct Area {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    [[nodiscard]] float width() const noexcept { return right - left; }
    [[nodiscard]] float height() const noexcept { return bottom - top; }
    [[nodiscard]] bool overlaps(const Area& other) const noexcept {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
};

enum class Anchor : std::uint8_t { start, middle, end };

struct Shape {
    enum class Form : std::uint8_t { box, disc, triangle, text };

    Form form = Form::box;
    Area area{}; ///< for text: its width, and one em above its baseline
    Rgb colour = TEXT;
    float opacity = 1;
    Anchor anchor = Anchor::start;
    std::string text{};
};

/// A picture as a list of shapes, so that one layout serves both PNG and SVG. Add shapes from back
/// to front, from the top left, and then pass it to rasterise() or svg_text(). Whatever the size in
/// pixels, there are at least 1600 × 900 units to draw in.
class Drawing {
public:
    explicit Drawing(const std::string& font = find_font(), ReportStyle wanted = {});

    /// The box is rounded to whole units, and is at least one unit wide and high.
    void fill(const Area& area, Rgb colour, float opacity = 1);
    void outline(const Area& area, Rgb colour);
    /// A dashed line along the area's longer side.
    void dashes(const Area& area, Rgb colour);
    /// A number in a disc.
    void badge(float x, float y, std::size_t number);
    /// It points down, with its tip at (x, y).
    void triangle(float x, float y, Rgb colour);
    /// `words` must be printable. Returns the x at which they end.
    float text(float x, float baseline, float size, Rgb colour, std::string_view words,
               Anchor anchor = Anchor::start);
    /// The same, but cut short with an ellipsis if it is wider than `room`.
    float text_within(float x, float baseline, float size, Rgb colour, std::string_view words,
                      float room);
    /// Across the top. A long one is set smaller.
    void title(std::string_view words);

    ReportStyle style;
    float pixels_a_unit;
    float width; ///< in units
    float height;
    Typeface typeface;
    std::vector<Shape> shapes;
};

Image rasterise(const Drawing& drawing);
std::string svg_text(const Drawing& drawing);

/// The vertical axis: grid lines across `area`, labelled at its left, from 0 up to `top`.
void draw_levels(Drawing& drawing, const Area& area, double top, std::string_view unit);
/// The horizontal axis: ticks under `area`, from `first` at its left to `last` at its right.
void draw_ticks(Drawing& drawing, const Area& area, double first, double last,
                std::string_view unit);

} // namespace perfring::detail
