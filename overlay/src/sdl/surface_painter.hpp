#pragma once

#include "sdl/version.hpp"

#include <vector>

namespace perfring::detail {

/// A game that draws on its window's surface keeps the picture there from frame to frame, and shows
/// only what it has changed. So whatever the overlay covers must be shown too, and then put back.
class WindowSurface {
public:
    /// Copies a part of `argb`, whose rows have `row_pixels`, to the same place on the surface.
    void cover(const SDL_Rect& place, const std::uint32_t* argb, int row_pixels);
    /// The smallest rectangle that has all that is covered now, or was in the last frame.
    [[nodiscard]] SDL_Rect changed() const noexcept;
    /// Call it once the window has been updated.
    void uncover() noexcept;

    SDL_Surface* surface = nullptr; ///< the game's; set it before each draw

private:
    [[nodiscard]] char* pixel_at(int x, int y) const noexcept;

    std::vector<SDL_Rect> covered_;
    std::vector<char> under_; // the game's pixels in each of those, row by row
    SDL_Rect covered_before_{};
};

/// Paints on a WindowSurface. It has no textures, since a CpuBrush does the drawing.
class SurfacePainter final : public Painter {
public:
    explicit SurfacePainter(WindowSurface& window) noexcept : window_(window) {}

    [[nodiscard]] bool is_usable() const noexcept override { return window_.surface != nullptr; }
    [[nodiscard]] ImVec2 pixels() const noexcept override;
    [[nodiscard]] std::string name() const override { return "SDL's window surface"; }
    [[nodiscard]] bool draws_on_the_cpu() const noexcept override { return true; }
    [[nodiscard]] bool has_games_work(bool) noexcept override { return false; }
    void finish() noexcept override {}
    Texture replace_texture(Texture, const void*, int, int) override { return 0; }
    void update_texture(Texture, const void*, int, int) override {}
    void paint_layer(const ImDrawData&, std::span<const Box>, const Box&) override {}
    [[nodiscard]] bool keep_layer(ImVec2 pixels) override;
    void load_layer(const Box& box, const std::uint32_t* argb) override;
    void show_layer(std::span<const Box> boxes, ImVec2 pixels) override;
    [[nodiscard]] Screenshot read_window() override;

private:
    WindowSurface& window_;
    SDL_Point layer_size_{};
    std::vector<std::uint32_t> layer_;
};

} // namespace perfring::detail
