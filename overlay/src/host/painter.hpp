#pragma once

#include <perfring/report.hpp>

#include "ui/draw/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace perfring::detail {

/// Paints ImGui's triangles on a layer, a texture that outlives the frame.
class Brush {
public:
    virtual ~Brush() = default;

    /// Frees `old` unless it is 0, and returns a new texture unless `rgba` is null. Those pixels
    /// must last as long as the texture.
    virtual Texture replace_texture(Texture old, const void* rgba, int width, int height) = 0;
    /// `rgba` is all of the texture's pixels, of which only those rows have changed.
    virtual void update_texture(Texture texture, const void* rgba, int first_row, int rows) = 0;
    /// Fills the part of each box that is in `rows` with the surface's colour, and draws over it.
    virtual void paint_layer(const ImDrawData& data, std::span<const Box> boxes,
                             const Box& rows) = 0;
    /// False if its textures are gone, or are another thread's. Then call nothing else.
    [[nodiscard]] virtual bool is_usable() const noexcept = 0;
};

/// Draws ImGui's output in a game's window with one graphics API, and leaves the game's state as it
/// found it. A HostWindow makes the Painter that suits the game.
///
/// It owns the layer, and most frames only copy that to the window. As a Brush it uses the GPU.
class Painter : public Brush {
public:
    [[nodiscard]] virtual ImVec2 pixels() const noexcept = 0;
    /// The name of the GPU, or failing that of the renderer.
    [[nodiscard]] virtual std::string name() const = 0;

    /// Called every frame, before any drawing. A painter that times the GPU ends its frame here.
    virtual void game_has_drawn() noexcept {}
    /// Whether drawing is queued for the CPU to do later, as by a software rasteriser.
    [[nodiscard]] virtual bool draws_on_the_cpu() const noexcept = 0;
    /// Whether some of the game's drawing is still to be done, and would otherwise be done during
    /// the overlay's span. `shows` says whether the overlay has anything to show in this frame.
    [[nodiscard]] virtual bool has_games_work(bool shows) noexcept = 0;
    /// Does the CPU's share of all that has been queued. It never waits for a GPU.
    virtual void finish() noexcept = 0;

    /// Makes the layer at least as large as `pixels`. False if what was painted on it is gone.
    [[nodiscard]] virtual bool keep_layer(ImVec2 pixels) = 0;
    /// Replaces a box of the layer with pixels that are 0xAARRGGBB, row by row from the top.
    virtual void load_layer(const Box& box, const std::uint32_t* argb) = 0;
    /// Copies those boxes of the layer to the window, whose size is `pixels`.
    virtual void show_layer(std::span<const Box> boxes, ImVec2 pixels) = 0;

    /// Waits for the GPU. The screenshot is empty on failure.
    [[nodiscard]] virtual Screenshot read_window() = 0;
    /// A painter that can read without waiting returns a screenshot with room for the pixels but
    /// none in it. continue_reading() then appends them, in later frames.
    [[nodiscard]] virtual Screenshot start_reading() { return read_window(); }
    virtual void continue_reading(Screenshot&, std::size_t /*most_bytes*/) noexcept {}
};

/// How many bytes the screenshot has once all of its pixels are there.
inline std::size_t full_bytes(const Screenshot& screenshot) noexcept {
    return std::size_t{4} * screenshot.width * screenshot.height;
}

/// The size for a layer that must hold `pixels` and was `before`. It has room to spare, so that a
/// window that is being dragged larger does not need a new one in each frame. Few games have a
/// texture of such a size, which helps to tell it from theirs.
inline ImVec2 layer_size_for(ImVec2 pixels, ImVec2 before) noexcept {
    const auto with_room = [](float length) { return std::floor(length / 128) * 128 + 136; };
    return {std::max(with_room(pixels.x), before.x), std::max(with_room(pixels.y), before.y)};
}

/// Left, top, width and height in whole pixels. The last two may be 0.
inline std::array<int, 4> pixel_rectangle(const Box& box) noexcept {
    const auto left = static_cast<int>(std::max(box.left, 0.0F));
    const auto top = static_cast<int>(std::max(box.top, 0.0F));
    return {left, top, std::max(static_cast<int>(box.right) - left, 0),
            std::max(static_cast<int>(box.bottom) - top, 0)};
}

inline Box clip_of(const ImDrawCmd& command) noexcept {
    return {command.ClipRect.x, command.ClipRect.y, command.ClipRect.z, command.ClipRect.w};
}

} // namespace perfring::detail
