#pragma once

#include "sdl/painter.hpp"

namespace perfring::detail {

/// For any of SDL's renderers. They have no timers, and no way to read a window without waiting.
class RendererPainter final : public Painter {
public:
    /// The window must have a renderer. `saver` may be null.
    RendererPainter(SDL_Window* window, Saver* saver) noexcept;
    ~RendererPainter() override;

    [[nodiscard]] bool is_usable() const noexcept override;
    [[nodiscard]] ImVec2 pixels() const noexcept override;
    [[nodiscard]] std::string name() const override;
    [[nodiscard]] bool is_software() const noexcept override {
        return (info_.flags & SDL_RENDERER_SOFTWARE) != 0;
    }
    [[nodiscard]] bool smooths_letters() const noexcept override { return !is_software(); }
    void game_has_drawn() noexcept override;
    Texture replace_texture(Texture old, const void* rgba, int width, int height) override;
    void paint(const ImDrawData& data, const std::optional<Box>& surface) override;
    [[nodiscard]] Screenshot read_window() override;

private:
    SDL_Window* window_;
    std::uint32_t window_id_;
    SDL_Renderer* renderer_;
    SDL_RendererInfo info_{};
    SDL_Texture* witness_; // goes with the renderer, whose address a new one may get
    Saver* saver_;
};

} // namespace perfring::detail
