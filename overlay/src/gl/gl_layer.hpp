#pragma once

#include "gl/gl_triangles.hpp"

namespace perfring::detail {

/// The texture that the overlay is painted on, and kept in from frame to frame. Its first row is
/// its top. See Painter for what keep_layer(), load_layer(), paint_layer() and show_layer() do.
class GlLayer : NonCopyable {
public:
    GlLayer(const Gl& gl, GlTextures& textures, const GlTriangles& triangles) noexcept
        : gl_(gl), textures_(textures), triangles_(triangles) {}
    ~GlLayer();

    /// False if the driver lacks a function.
    [[nodiscard]] bool is_supported() const noexcept { return calls_.find.has_all; }
    [[nodiscard]] bool keep(ImVec2 pixels);
    void load(const Box& box, const std::uint32_t* argb) const noexcept;
    void paint(const ImDrawData& data, std::span<const Box> boxes, const Box& rows) noexcept;
    void show(std::span<const Box> boxes, ImVec2 pixels) const noexcept;

private:
    /// The window must be the framebuffer that is drawn to.
    void blit(std::span<const Box> boxes, ImVec2 pixels) const noexcept;

    const Gl& gl_;
    GlTextures& textures_;
    const GlTriangles& triangles_;
    GlFramebufferFunctions calls_{gl_.window};
    Texture texture_ = 0;
    GLuint framebuffer_ = 0;
    ImVec2 size_{};
};

} // namespace perfring::detail
