#pragma once

#include "gl/gl_functions.hpp"

namespace perfring::detail {

/// The OpenGL context that is current when this is made: its version, its features, and the
/// functions that several of this folder's classes call. Use it only if check() succeeds.
struct Gl {
    explicit Gl(const HostWindow& host) noexcept : window(host) {}

    /// Says what the context lacks, or else fills in its features.
    Outcome check();
    /// Whether the context is still current on the calling thread.
    [[nodiscard]] bool is_current() const noexcept {
        return context != nullptr && context == window.current_gl().context;
    }
    /// Whether a game may use a texture's name that OpenGL never gave it.
    [[nodiscard]] bool lets_games_pick_names() const noexcept { return has_old_features || is_es; }
    [[nodiscard]] GLuint get(GLenum name) const noexcept;
    [[nodiscard]] std::string_view text(GLenum name) const noexcept;

    const HostWindow& window;
    const void* context = window.current_gl().context;
    GlStateFunctions state{window};
    GlBufferFunctions buffers{window};
    std::string_view version = text(GL_VERSION); ///< such as "4.5 (Core Profile) Mesa"
    /// That version starts with its name, and so must not be compared with a number.
    bool is_es = version.starts_with("OpenGL ES");
    bool has_old_features = false; ///< those that the core profile leaves out
    bool has_srgb_switch = true;
    bool has_query_buffers = false;
    bool is_software = text(GL_RENDERER).starts_with("llvmpipe");
};

/// For its scope, puts whatever could spoil drawing or reading at its default, with the window as
/// the framebuffer. Then it restores the game's state.
class PlainGlState : NonCopyable {
public:
    explicit PlainGlState(const Gl& gl) noexcept;
    ~PlainGlState();

private:
    const Gl& gl_;
    std::array<GLuint, 4> bindings_{};
    std::array<GLint, 8> pixel_stores_{};
    std::array<GLint, 4> scissor_{};
    std::array<GLboolean, 4> colour_mask_{};
    std::array<bool, 21> enabled_{};
};

/// Limits drawing to a box on the layer, whose first row is its top.
void set_scissor(const Gl& gl, const Box& box) noexcept;

} // namespace perfring::detail
