#pragma once

#include "gl/gl.hpp"

#include <list>
#include <vector>

namespace perfring::detail {

/// The overlay's textures: its fonts, and the layer that it paints on.
///
/// Outside the core profile, a game may pick its textures' names without asking glGenTextures, and
/// so load a picture over one of these. The name is then left to the game, and the texture is
/// loaded again under a new one.
///
/// Its functions leave the game's texture bound. Those that load pixels need a plain state.
class GlTextures {
public:
    explicit GlTextures(const Gl& gl) noexcept : gl_(gl) {}

    /// False if the driver lacks a function.
    [[nodiscard]] bool is_supported() const noexcept { return calls_.find.has_all; }
    /// A font. With no `rgba` it is a texture to paint on, whose pixels are undefined.
    [[nodiscard]] Texture make(const void* rgba, int width, int height);
    /// It does nothing with 0.
    void destroy(Texture texture) noexcept;
    /// As Brush::update_texture().
    void update(Texture texture, const void* rgba, int first_row, int rows) noexcept;
    /// As Painter::load_layer().
    void load_box(Texture texture, const Box& box, const std::uint32_t* argb) const noexcept;
    [[nodiscard]] bool is_taken(Texture texture) const noexcept;
    /// Before drawing with the fonts.
    void reload_those_taken() noexcept;
    [[nodiscard]] static GLuint name_of(Texture texture) noexcept;
    void bind(GLuint name) const noexcept { calls_.bind(GL_TEXTURE_2D, name); }

private:
    struct Loaded {
        GLuint name = 0;
        GLint format = 0; ///< as the driver reports it
        int width = 0;
        int height = 0;
        std::vector<std::uint8_t> rgba{}; ///< of a font, kept only if the game could take the name
    };
    class Bound;

    /// A parameter of the texture that is bound.
    [[nodiscard]] GLint get(GLenum what) const noexcept;
    void load(Loaded& texture, const void* rgba) const noexcept;

    const Gl& gl_;
    GlTextureFunctions calls_{gl_.window};
    std::list<Loaded> textures_; // a Texture is the address of one
};

} // namespace perfring::detail
