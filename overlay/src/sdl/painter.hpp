#pragma once

#include <perfring/outcome.hpp>
#include <perfring/report.hpp>

#include "draw/canvas.hpp"
#include "draw/imgui_versions.hpp"
#include "report/save/saver.hpp"

#include <SDL.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

namespace perfring::detail {

/// Draws in a game's window the way the game does, and leaves the game's state as it found it.
class Painter {
public:
    Painter() = default;
    virtual ~Painter() = default;
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;

    /// False once what it draws with is gone, or is not this thread's. Then call nothing else.
    [[nodiscard]] virtual bool is_usable() const noexcept = 0;
    [[nodiscard]] virtual ImVec2 pixels() const noexcept = 0;
    /// Of the GPU, or failing that the renderer.
    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual bool is_software() const noexcept = 0;
    /// False if a letter has to be copied pixel for pixel.
    [[nodiscard]] virtual bool smooths_letters() const noexcept { return true; }

    /// Every frame, before paint(): it times the GPU, and takes the screenshot that a report wants.
    virtual void game_has_drawn() noexcept = 0;
    /// Frees `old` unless it is 0, and returns a new texture unless `rgba` is null.
    virtual Texture replace_texture(Texture old, const void* rgba, int width, int height) = 0;
    /// `surface` is filled first, without blending.
    virtual void paint(const ImDrawData& data, const std::optional<Box>& surface) = 0;
    /// Waits for it. Empty on failure.
    [[nodiscard]] virtual Screenshot read_window() = 0;
};

/// From one of SDL's functions that give a size. Never 0.
template <class Thing, class Get>
ImVec2 size_from(Get get, Thing* thing) noexcept {
    std::array<int, 2> sides{};
    get(thing, sides.data(), &sides[1]);
    return {static_cast<float>(std::max(sides[0], 1)), static_cast<float>(std::max(sides[1], 1))};
}

/// In whole pixels from the top left, and perhaps empty.
inline SDL_Rect rectangle_of(const Box& box) noexcept {
    const auto left = static_cast<int>(std::max(box.left, 0.0F));
    const auto top = static_cast<int>(std::max(box.top, 0.0F));
    return {left, top, std::max(static_cast<int>(box.right) - left, 0),
            std::max(static_cast<int>(box.bottom) - top, 0)};
}

inline SDL_Rect clip_of(const ImDrawCmd& command) noexcept {
    return rectangle_of(
        {command.ClipRect.x, command.ClipRect.y, command.ClipRect.z, command.ClipRect.w});
}

} // namespace perfring::detail
