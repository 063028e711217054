#pragma once

#include "sdl/camera.hpp"
#include "sdl/gl.hpp"
#include "sdl/gl_triangles.hpp"
#include "sdl/gpu_timer.hpp"
#include "sdl/painter.hpp"

#include <optional>

namespace perfring::detail {

/// For the OpenGL context that is current when it starts.
class GlPainter final : public Painter {
public:
    explicit GlPainter(SDL_Window* window) noexcept : window_(window) {}
    ~GlPainter() override { static_cast<void>(GlPainter::is_usable()); }

    Outcome start();
    /// After start(). `saver` may be null.
    void serve(Profiler& profiler, Saver* saver) noexcept;

    [[nodiscard]] bool is_usable() const noexcept override;
    [[nodiscard]] ImVec2 pixels() const noexcept override;
    [[nodiscard]] std::string name() const override;
    [[nodiscard]] bool is_software() const noexcept override { return gl_.is_software; }
    void game_has_drawn() noexcept override;
    Texture replace_texture(Texture old, const void* rgba, int width, int height) override;
    void paint(const ImDrawData& data, const std::optional<Box>& surface) override;
    [[nodiscard]] Screenshot read_window() override;

private:
    SDL_Window* window_;
    mutable Gl gl_; // it forgets a context that is found to be gone
    GlTriangles triangles_{gl_};
    std::optional<GpuTimer> timer_;
    std::optional<Camera> camera_;
};

} // namespace perfring::detail
