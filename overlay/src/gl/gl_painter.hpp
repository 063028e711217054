#pragma once

#include "gl/gl_layer.hpp"
#include "gl/gpu_timer.hpp"

namespace perfring::detail {

/// Paints with the OpenGL context that is current when it is made. It also times the GPU, and
/// reads the window through a pixel buffer. All that it knows of the window library is `window`.
class GlPainter final : public Painter {
public:
    explicit GlPainter(const HostWindow& window) noexcept : gl_(window) {}
    /// If the context has been replaced, the members must not free anything in the new one.
    ~GlPainter() override { static_cast<void>(GlPainter::is_usable()); }

    /// Call it first. GPU times go to `profiler`, unless that is null.
    Outcome start(Profiler* profiler);

    [[nodiscard]] bool is_usable() const noexcept override;
    [[nodiscard]] ImVec2 pixels() const noexcept override { return gl_.window.gl_pixels(); }
    [[nodiscard]] std::string name() const override { return std::string(gl_.text(GL_RENDERER)); }
    void game_has_drawn() noexcept override;
    [[nodiscard]] bool draws_on_the_cpu() const noexcept override { return gl_.is_software; }
    [[nodiscard]] bool has_games_work(bool shows) noexcept override;
    void finish() noexcept override;
    Texture replace_texture(Texture old, const void* rgba, int width, int height) override;
    void update_texture(Texture texture, const void* rgba, int first_row, int rows) override;
    [[nodiscard]] bool keep_layer(ImVec2 pixels) override { return layer_.keep(pixels); }
    void load_layer(const Box& box, const std::uint32_t* argb) override { layer_.load(box, argb); }
    void paint_layer(const ImDrawData& data, std::span<const Box> boxes, const Box& rows) override {
        layer_.paint(data, boxes, rows);
    }
    void show_layer(std::span<const Box> boxes, ImVec2 pixels) override {
        layer_.show(boxes, pixels);
    }
    [[nodiscard]] Screenshot read_window() override;
    [[nodiscard]] Screenshot start_reading() override;
    void continue_reading(Screenshot& screenshot, std::size_t most_bytes) noexcept override;

private:
    mutable Gl gl_; // is_usable() forgets a context that it finds to be gone
    GlTextures textures_{gl_};
    GlTriangles triangles_{gl_, textures_};
    GlLayer layer_{gl_, textures_, triangles_};
    std::optional<GpuTimer> timer_;
    GLuint pixel_buffer_ = 0; // from start_reading() until the last slice
};

} // namespace perfring::detail
