#pragma once

#include "gl/gl_textures.hpp"

namespace perfring::detail {

/// Draws ImGui's triangles. ImGui's own backend would do, but a game's copy of ImGui may lack it,
/// or be using it.
class GlTriangles : NonCopyable {
public:
    GlTriangles(const Gl& gl, const GlTextures& textures) noexcept : gl_(gl), textures_(textures) {}
    ~GlTriangles();

    /// Builds the shader program. Gl::check() must have succeeded.
    Outcome start();
    /// False in a new context that has the old one's address.
    [[nodiscard]] bool has_its_program() const noexcept;
    /// These need a plain state. The first draws on the layer, which must be bound.
    void draw(const ImDrawData& data) const noexcept;
    /// Copies boxes of a texture to the same places in the window.
    void copy(Texture texture, ImVec2 texture_size, std::span<const Box> boxes,
              ImVec2 pixels) const noexcept;

private:
    class KeptState;
    /// Four factors, then two equations.
    using Blending = std::array<GLenum, 6>;

    /// For the first draw buffer only, since a game may blend each of its buffers differently.
    void set_blending(bool on, const Blending& how) const noexcept;
    /// `up` is 1 if the target's first row is its bottom, and -1 if that is its top.
    void set_up(ImVec2 pixels, float up, bool blends) const noexcept;
    void point_at_vertices(std::size_t first) const noexcept;
    void draw_list(const ImDrawList& list) const noexcept;

    const Gl& gl_;
    const GlTextures& textures_;
    GlShaderFunctions shaders_{gl_.window};
    GlDrawFunctions draw_{gl_.window};
    GLuint program_ = 0;
    GLint transform_ = 0;
    GLuint array_ = 0;
    std::array<GLuint, 2> buffers_{}; // vertices, then indices
};

} // namespace perfring::detail
