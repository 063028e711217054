#include "base/text.hpp"
#include "report/markup.hpp"
#include "report/picture/drawing.hpp"

#include <array>

namespace perfring::detail {
namespace {

void write_geometry(TextWriter& out, const Shape& shape) noexcept {
    const auto attribute = [&](std::string_view name, float value) {
        out << ' ' << name << "=\"" << Fixed{value, shape.form == Shape::Form::box ? 0 : 1} << '"';
    };
    const Area& area = shape.area;
    const float middle = (area.left + area.right) / 2;
    switch (shape.form) {
    case Shape::Form::box:
        out << "<rect";
        attribute("x", area.left);
        attribute("y", area.top);
        attribute("width", area.width());
        attribute("height", area.height());
        break;
    case Shape::Form::disc:
        out << "<circle";
        attribute("cx", middle);
        attribute("cy", (area.top + area.bottom) / 2);
        attribute("r", area.width() / 2);
        break;
    case Shape::Form::triangle:
        out << "<path d=\"M" << Fixed{area.left} << ' ' << Fixed{area.top} << 'H'
            << Fixed{area.right} << 'L' << Fixed{middle} << ' ' << Fixed{area.bottom} << "z\"";
        break;
    case Shape::Form::text:
        // Anchored as it was laid out, since the reader's font may be narrower or wider.
        out << "<text text-anchor=\""
            << std::array{"start", "middle", "end"}[static_cast<std::size_t>(shape.anchor)] << '"';
        attribute("x", area.left + area.width() * static_cast<float>(shape.anchor) / 2);
        attribute("y", area.bottom);
        attribute("font-size", area.height());
        break;
    }
}

} // namespace

std::string svg_text(const Drawing& drawing) {
    const ReportStyle& style = drawing.style;
    std::string svg(Line(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", static_cast<unsigned>(style.width),
        R"(" height=")", static_cast<unsigned>(style.height), R"(" viewBox="0 0 )",
        Fixed{drawing.width, 0}, ' ', Fixed{drawing.height, 0},
        R"(" font-family="DejaVu Sans, Verdana, sans-serif" xml:space="preserve">)",
        R"(<rect width="100%" height="100%" fill=")", colour_text(in_scheme(SURFACE, style.scheme)),
        "\"/>\n"));
    for (const Shape& shape : drawing.shapes) {
        Line tag;
        write_geometry(tag, shape);
        tag << " fill=\"" << colour_text(in_scheme(shape.colour, style.scheme)) << '"';
        if (shape.opacity < 1) {
            tag << " opacity=\"" << Fixed{shape.opacity, 2} << '"';
        }
        svg += tag;
        svg +=
            shape.form == Shape::Form::text ? ">" + markup_text(shape.text) + "</text>\n" : "/>\n";
    }
    return svg + "</svg>\n";
}

} // namespace perfring::detail
