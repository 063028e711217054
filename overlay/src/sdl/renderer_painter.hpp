#pragma once

#include "base/text.hpp"
#include "gl/gl_functions.hpp"
#include "sdl/version.hpp"

#include <atomic>

namespace perfring::detail {

inline SDL_Texture* make_texture(SDL_Renderer* renderer, int width, int height) noexcept {
    return SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width,
                             height);
}

/// Paints with a window's SDL_Renderer, which cannot time the GPU or read pixels without waiting.
class RendererPainter final : public Painter {
public:
    /// The window must have a renderer.
    RendererPainter(SDL_Window* window, const HostWindow& host) noexcept;
    ~RendererPainter() override;

    [[nodiscard]] bool is_usable() const noexcept override;
    [[nodiscard]] ImVec2 pixels() const noexcept override;
    [[nodiscard]] std::string name() const override;
    [[nodiscard]] bool draws_on_the_cpu() const noexcept override {
        return backend_ == "software" || gl_finish_ != nullptr;
    }
    /// SDL queues the game's commands, and runs them when the render target changes.
    [[nodiscard]] bool has_games_work(bool shows) noexcept override { return shows; }
    void finish() noexcept override;
    Texture replace_texture(Texture old, const void* rgba, int width, int height) override;
    void update_texture(Texture texture, const void* rgba, int first_row, int rows) override;
    [[nodiscard]] bool keep_layer(ImVec2 pixels) override;
    void load_layer(const Box& box, const std::uint32_t* argb) override;
    void paint_layer(const ImDrawData& data, std::span<const Box> boxes, const Box& rows) override;
    void show_layer(std::span<const Box> boxes, ImVec2 pixels) override;
    [[nodiscard]] Screenshot read_window() override;

private:
    /// Direct3D empties a target texture when its device is lost.
    static sdl::WatchResult SDLCALL watch_for_reset(void* painter, SDL_Event* event) noexcept;
    void draw_triangles(const ImDrawData& data);

    SDL_Window* window_;
    std::uint32_t window_id_ = SDL_GetWindowID(window_);
    SDL_Renderer* renderer_ = SDL_GetRenderer(window_);
    std::string_view backend_ = sdl::name_of(renderer_);
    sdl::Triangles triangles_;
    /// For sdl::mark().
    SDL_Texture* marker_ = make_texture(renderer_, 1, 1);
    GlFunction<void> gl_finish_ = nullptr; // if it draws with OpenGL, and that is in software
    TextBuffer<256> gpu_;                  // as OpenGL names it, if it draws with OpenGL
    SDL_Texture* layer_ = nullptr;
    ImVec2 layer_size_{};
    std::atomic<bool> has_lost_layer_ = false;
};

} // namespace perfring::detail
