// A picture as a list of shapes, so that one layout serves both PNG and SVG.
#pragma once

#include "report/fonts.hpp"
#include "report/palette.hpp"
#include "report/picture/typeface.hpp"
#include "report/png.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

/// The smallest that can still be read when the picture is shown at half its size.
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

class Drawing {
public:
    static constexpr int WIDTH = 1600;
    static constexpr int HEIGHT = 900;

    explicit Drawing(const std::string& font = find_font()) : typeface(font) {}

    /// On whole pixels, and at least one each way.
    void fill(const Area& area, Rgb colour, float opacity = 1);
    void outline(const Area& area, Rgb colour);
    /// Along the area's longer side.
    void dashes(const Area& area, Rgb colour);
    /// A number in a disc.
    void badge(float x, float y, std::size_t number);
    /// Points down, with its tip there.
    void triangle(float x, float y, Rgb colour);
    /// It must be printable. Returns where it ends.
    float text(float x, float baseline, float size, Rgb colour, std::string_view words,
               Anchor anchor = Anchor::start);
    /// Cut short with dots if it is wider than `room`.
    float text_within(float x, float baseline, float size, Rgb colour, std::string_view words,
                      float room);

    Typeface typeface;
    std::vector<Shape> shapes;
};

Image rasterise(const Drawing& drawing);
std::string svg_text(const Drawing& drawing);

} // namespace perfring::detail
