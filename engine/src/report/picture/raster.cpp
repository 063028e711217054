#include "report/picture/drawing.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

void blend(Image& image, int x, int y, Rgb colour, float share) noexcept {
    if (x < 0 || y < 0 || x >= image.width || y >= image.height || share <= 0) {
        return;
    }
    const std::size_t pixel = static_cast<std::size_t>(y) * static_cast<std::size_t>(image.width) +
                              static_cast<std::size_t>(x);
    for (unsigned channel = 0; channel < 3; ++channel) {
        std::uint8_t& value = image.rgb[pixel * 3 + channel];
        const auto ink = static_cast<std::uint8_t>(colour >> (16 - 8 * channel));
        value = share >= 1 ? ink
                           : static_cast<std::uint8_t>(std::lround(std::lerp(
                                 static_cast<float>(value), static_cast<float>(ink), share)));
    }
}

/// How much of a pixel a disc or triangle covers, estimated from its distance to the edge.
float coverage(const Shape& shape, int x, int y) noexcept {
    const Area& area = shape.area;
    const float across = std::abs(static_cast<float>(x) + 0.5F - (area.left + area.right) / 2);
    const float up = area.bottom - static_cast<float>(y) - 0.5F;
    const float radius = area.width() / 2;
    const float inside = shape.form == Shape::Form::disc
                             ? radius - std::hypot(across, up - radius)
                             : std::min(up / area.height() * radius - across, area.height() - up);
    return std::clamp(inside + 0.5F, 0.0F, 1.0F);
}

void paint(Image& image, const Shape& shape) noexcept {
    const auto pixel = [](float at, int size) {
        return static_cast<int>(std::clamp(at, 0.0F, static_cast<float>(size)));
    };
    const Area& area = shape.area;
    const int right = pixel(std::ceil(area.right), image.width);
    const int bottom = pixel(std::ceil(area.bottom), image.height);
    for (int y = pixel(area.top, image.height); y < bottom; ++y) {
        for (int x = pixel(area.left, image.width); x < right; ++x) {
            blend(image, x, y, shape.colour,
                  shape.form == Shape::Form::box ? shape.opacity : coverage(shape, x, y));
        }
    }
}

/// In pixels, and in the picture's colours. A box stays sharp, and never vanishes.
Shape as_shown(Shape shape, const Drawing& drawing) noexcept {
    Area& area = shape.area;
    const float scale = drawing.pixels_a_unit;
    area = {area.left * scale, area.top * scale, area.right * scale, area.bottom * scale};
    if (shape.form == Shape::Form::box) {
        const float left = std::round(area.left);
        const float bottom = std::round(area.bottom);
        area = {left, std::min(std::round(area.top), bottom - 1),
                std::max(std::round(area.right), left + 1), bottom};
    }
    shape.colour = in_scheme(shape.colour, drawing.style.scheme);
    return shape;
}

} // namespace

Image rasterise(const Drawing& drawing) {
    const ReportStyle& style = drawing.style;
    Image image{style.width, style.height,
                std::vector<std::uint8_t>(3 * static_cast<std::size_t>(style.width) *
                                          static_cast<std::size_t>(style.height))};
    paint(image, {.area = {0, 0, static_cast<float>(style.width), static_cast<float>(style.height)},
                  .colour = in_scheme(SURFACE, style.scheme)});
    for (const Shape& drawn : drawing.shapes) {
        const Shape shape = as_shown(drawn, drawing);
        if (shape.form == Shape::Form::text) {
            drawing.typeface.draw(
                shape.text, shape.area.height(), shape.area.left, std::round(shape.area.bottom),
                [&](int x, int y, float share) { blend(image, x, y, shape.colour, share); });
        } else {
            paint(image, shape);
        }
    }
    return image;
}

} // namespace perfring::detail
