#include "host/cpu_brush.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

using FontTexture = CpuBrush::FontTexture;

/// The pixels whose centres are in a box.
struct Pixels {
    explicit Pixels(const Box& box) noexcept
        : left(first_from(box.left)), top(first_from(box.top)), right(first_from(box.right)),
          bottom(first_from(box.bottom)) {}

    static int first_from(float edge) noexcept { return static_cast<int>(std::ceil(edge - 0.5F)); }

    int left;
    int top;
    int right;
    int bottom;
};

float centre_of(int pixel) noexcept {
    return static_cast<float>(pixel) + 0.5F;
}

std::uint32_t argb_of(ImU32 colour) noexcept {
    const auto channel = [&](unsigned shift) { return colour >> shift & 0xFFU; };
    return 0xFF00'0000U | channel(IM_COL32_R_SHIFT) << 16U | channel(IM_COL32_G_SHIFT) << 8U |
           channel(IM_COL32_B_SHIFT);
}

unsigned alpha_of(ImU32 colour) noexcept {
    return colour >> static_cast<unsigned>(IM_COL32_A_SHIFT) & 0xFFU;
}

/// `alpha` is from 0 to 255. Red and blue are worked out together.
void blend(std::uint32_t& under, std::uint32_t over, unsigned alpha) noexcept {
    alpha += alpha >> 7U;
    const auto mix = [&](std::uint32_t mask) {
        return ((over & mask) * alpha + (under & mask) * (256 - alpha)) >> 8U & mask;
    };
    under = 0xFF00'0000U | mix(0xFF'00FFU) | mix(0xFF00U);
}

/// Of the nearest texel.
unsigned coverage_at(const FontTexture& font, float u, float v) noexcept {
    const auto texel = [](float share, int size) {
        return std::clamp(static_cast<int>(share * static_cast<float>(size)), 0, size - 1);
    };
    return font
        .rgba[(std::ptrdiff_t{texel(v, font.height)} * font.width + texel(u, font.width)) * 4 + 3];
}

/// Twice the area of the triangle a, b, point. Its sign says which side of the edge the point is.
float side_of(ImVec2 a, ImVec2 b, ImVec2 point) noexcept {
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

/// Some rows of a box, which are painted in memory.
class Strip {
public:
    /// `box` is in whole pixels.
    Strip(const Box& box, std::uint32_t* argb) noexcept : box_(box), whole_(box), argb_(argb) {
        std::fill(argb, at(whole_.left, whole_.bottom), argb_of(packed(SURFACE)));
    }

    void draw(const ImDrawList& list, const ImDrawCmd& command) const noexcept {
        const Box clip = overlap(clip_of(command), box_);
        const auto* const font = recast<const FontTexture*>(texture_of(command));
        const auto corner = [&](unsigned index) -> const ImDrawVert& {
            return list.VtxBuffer
                .Data[command.VtxOffset + list.IdxBuffer.Data[command.IdxOffset + index]];
        };
        const unsigned count = clip.empty() || font == nullptr ? 0 : command.ElemCount;
        for (unsigned index = 0; index < count; index += 3) {
            const ImDrawVert& a = corner(index);
            const ImDrawVert& b = corner(index + 1);
            const ImDrawVert& c = corner(index + 2);
            // ImGui makes a rectangle of the corners a, b, c and a, c, d, from its top left.
            const bool is_rectangle =
                index + 6 <= count && &corner(index + 3) == &a && &corner(index + 4) == &c &&
                a.col == c.col && a.pos.y == b.pos.y && b.pos.x == c.pos.x && a.pos.x < c.pos.x &&
                a.pos.y < c.pos.y && corner(index + 5).pos.x == a.pos.x &&
                corner(index + 5).pos.y == c.pos.y;
            is_rectangle ? fill_rectangle(a, c, clip, *font)
                         : fill_triangle({&a, &b, &c}, clip, *font);
            index += is_rectangle ? 3 : 0;
        }
    }

private:
    [[nodiscard]] std::uint32_t* at(int x, int y) const noexcept {
        return argb_ + std::ptrdiff_t{y - whole_.top} * (whole_.right - whole_.left) + x -
               whole_.left;
    }

    void fill_rectangle(const ImDrawVert& from, const ImDrawVert& to, const Box& clip,
                        const FontTexture& font) const noexcept {
        const Box box = overlap({from.pos.x, from.pos.y, to.pos.x, to.pos.y}, clip);
        if (box.empty()) {
            return;
        }
        const Pixels pixels(box);
        const std::uint32_t colour = argb_of(from.col);
        const unsigned alpha = alpha_of(from.col);
        const ImVec2 step((to.uv.x - from.uv.x) / (to.pos.x - from.pos.x),
                          (to.uv.y - from.uv.y) / (to.pos.y - from.pos.y));
        const bool is_plain = step.x == 0 && step.y == 0;
        for (int y = pixels.top; y < pixels.bottom; ++y) {
            const std::span row(at(pixels.left, y), at(pixels.right, y));
            if (is_plain && alpha == 0xFF) {
                std::ranges::fill(row, colour);
                continue;
            }
            const float v = from.uv.y + step.y * (centre_of(y) - from.pos.y);
            float u = from.uv.x + step.x * (centre_of(pixels.left) - from.pos.x);
            for (std::uint32_t& pixel : row) {
                blend(pixel, colour, is_plain ? alpha : alpha * coverage_at(font, u, v) / 255);
                u += step.x;
            }
        }
    }

    /// Its corners may differ in alpha, as on a smoothed edge, but not in colour.
    void fill_triangle(std::array<const ImDrawVert*, 3> corners, const Box& clip,
                       const FontTexture& font) const noexcept {
        const auto& [a, b, c] = corners;
        const auto [left, right] = std::minmax({a->pos.x, b->pos.x, c->pos.x});
        const auto [top, bottom] = std::minmax({a->pos.y, b->pos.y, c->pos.y});
        const Box box = overlap({left, top, right, bottom}, clip);
        const float area = side_of(a->pos, b->pos, c->pos);
        if (box.empty() || area == 0) {
            return;
        }
        const Pixels pixels(box);
        for (int y = pixels.top; y < pixels.bottom; ++y) {
            for (int x = pixels.left; x < pixels.right; ++x) {
                // Just off its centre, so that a pixel on a shared edge is in only one triangle.
                const ImVec2 point(centre_of(x) + 1.0F / 128, centre_of(y) + 1.0F / 512);
                const std::array shares = {side_of(b->pos, c->pos, point) / area,
                                           side_of(c->pos, a->pos, point) / area,
                                           side_of(a->pos, b->pos, point) / area};
                if (std::ranges::min(shares) < 0) {
                    continue;
                }
                ImVec2 uv;
                float alpha = 0.5F;
                for (std::size_t index = 0; index < 3; ++index) {
                    uv.x += shares[index] * corners[index]->uv.x;
                    uv.y += shares[index] * corners[index]->uv.y;
                    alpha += shares[index] * static_cast<float>(alpha_of(corners[index]->col));
                }
                blend(*at(x, y), argb_of(a->col),
                      std::min(static_cast<unsigned>(alpha), 255U) * coverage_at(font, uv.x, uv.y) /
                          255);
            }
        }
    }

    Box box_;
    Pixels whole_;
    std::uint32_t* argb_;
};

} // namespace

Texture CpuBrush::replace_texture(Texture old, const void* rgba, int width, int height) {
    textures_.remove_if([&](const FontTexture& each) { return recast<Texture>(&each) == old; });
    if (rgba == nullptr) {
        return 0;
    }
    textures_.push_back({static_cast<const std::uint8_t*>(rgba), width, height});
    return recast<Texture>(&textures_.back());
}

void CpuBrush::paint_layer(const ImDrawData& data, std::span<const Box> boxes, const Box& rows) {
    for (const Box& box : boxes) {
        const Box whole = overlap(box, rows);
        if (whole.empty()) {
            continue;
        }
        const float most_rows = std::floor(static_cast<float>(strip_.size()) / whole.width());
        for (Box part = whole; part.top < whole.bottom && most_rows > 0; part.top = part.bottom) {
            part.bottom = std::min(part.top + most_rows, whole.bottom);
            const Strip strip(part, strip_.data());
            for (const ImDrawList* const list : lists_of(data)) {
                for (const ImDrawCmd& command : list->CmdBuffer) {
                    strip.draw(*list, command);
                }
            }
            painter_.load_layer(part, strip_.data());
        }
    }
}

} // namespace perfring::detail
