#include "sdl/surface_painter.hpp"

#include "base/arithmetic.hpp"

#include <bit>

namespace perfring::detail {
namespace {

std::ptrdiff_t pixel_bytes(const SDL_Surface& surface) noexcept {
    return SDL_BYTESPERPIXEL(sdl::format_of(surface));
}

SDL_Rect around(const SDL_Rect& a, const SDL_Rect& b) noexcept {
    if (a.w == 0 || b.w == 0) {
        return a.w != 0 ? a : b;
    }
    const int left = std::min(a.x, b.x);
    const int top = std::min(a.y, b.y);
    return {left, top, std::max(a.x + a.w, b.x + b.w) - left, std::max(a.y + a.h, b.y + b.h) - top};
}

} // namespace

char* WindowSurface::pixel_at(int x, int y) const noexcept {
    return static_cast<char*>(surface->pixels) + std::ptrdiff_t{y} * surface->pitch +
           x * pixel_bytes(*surface);
}

void WindowSurface::cover(const SDL_Rect& place, const std::uint32_t* argb, int row_pixels) {
    const std::ptrdiff_t row_bytes = place.w * pixel_bytes(*surface);
    under_.reserve(under_.size() + to_unsigned(row_bytes * place.h));
    covered_.push_back(place);
    for (int y = place.y; y < place.y + place.h; ++y) {
        under_.insert(under_.end(), pixel_at(place.x, y), pixel_at(place.x, y) + row_bytes);
    }
    SDL_ConvertPixels(place.w, place.h, sdl::OPAQUE_PIXELS,
                      argb + std::ptrdiff_t{place.y} * row_pixels + place.x, 4 * row_pixels,
                      sdl::format_of(*surface), pixel_at(place.x, place.y), surface->pitch);
}

SDL_Rect WindowSurface::changed() const noexcept {
    SDL_Rect all = covered_before_;
    for (const SDL_Rect& place : covered_) {
        all = around(all, place);
    }
    // The window may have shrunk since the last frame.
    all.w = std::min(all.w, surface->w - all.x);
    all.h = std::min(all.h, surface->h - all.y);
    return all.w > 0 && all.h > 0 ? all : SDL_Rect{};
}

void WindowSurface::uncover() noexcept {
    covered_before_ = {};
    // Last first, since they may overlap.
    for (const char* end = under_.data() + under_.size(); !covered_.empty(); covered_.pop_back()) {
        const SDL_Rect& place = covered_.back();
        const std::ptrdiff_t row_bytes = place.w * pixel_bytes(*surface);
        for (int y = place.y + place.h; y-- > place.y; end -= row_bytes) {
            std::copy(end - row_bytes, end, pixel_at(place.x, y));
        }
        covered_before_ = around(covered_before_, place);
    }
    under_.clear();
}

ImVec2 SurfacePainter::pixels() const noexcept {
    return {static_cast<float>(std::max(window_.surface->w, 1)),
            static_cast<float>(std::max(window_.surface->h, 1))};
}

bool SurfacePainter::keep_layer(ImVec2 pixels) {
    const SDL_Point size{static_cast<int>(pixels.x), static_cast<int>(pixels.y)};
    if (size.x == layer_size_.x && size.y == layer_size_.y) {
        return true;
    }
    layer_.resize(to_unsigned(size.x) * to_unsigned(size.y));
    layer_size_ = size;
    return false;
}

void SurfacePainter::load_layer(const Box& box, const std::uint32_t* argb) {
    const auto [left, top, width, height] = pixel_rectangle(box);
    for (std::ptrdiff_t row = 0; row < std::min(height, layer_size_.y - top); ++row) {
        std::copy_n(argb + row * width, std::clamp(layer_size_.x - left, 0, width),
                    layer_.begin() + (top + row) * layer_size_.x + std::min(left, layer_size_.x));
    }
}

void SurfacePainter::show_layer(std::span<const Box> boxes, ImVec2) {
    for (const Box& box : boxes) {
        window_.cover(std::bit_cast<SDL_Rect>(pixel_rectangle(box)), layer_.data(), layer_size_.x);
    }
}

Screenshot SurfacePainter::read_window() {
    const SDL_Surface& surface = *window_.surface;
    Screenshot screenshot{static_cast<std::uint32_t>(surface.w),
                          static_cast<std::uint32_t>(surface.h)};
    screenshot.rgba.resize(full_bytes(screenshot));
    const bool is_read = sdl::succeeded(SDL_ConvertPixels(
        surface.w, surface.h, sdl::format_of(surface), surface.pixels, surface.pitch,
        SDL_PIXELFORMAT_RGBA32, screenshot.rgba.data(), 4 * surface.w));
    return is_read ? std::move(screenshot) : Screenshot{};
}

} // namespace perfring::detail
