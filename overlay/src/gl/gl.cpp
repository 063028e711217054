#include "gl/gl.hpp"

#include "base/text.hpp"

#include <tuple>

namespace perfring::detail {
namespace {

struct Setting {
    GLenum name;
    GLenum plain; ///< its default, or for a binding the target
};

/// Two framebuffers, then two buffers.
constexpr std::array<Setting, 4> BINDINGS = {
    {{GL_DRAW_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER},
     {GL_READ_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER},
     {GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER},
     {GL_PIXEL_UNPACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER}}};
constexpr std::array<Setting, 8> PIXEL_STORES = {{{GL_PACK_ALIGNMENT, 1},
                                                  {GL_PACK_ROW_LENGTH, 0},
                                                  {GL_PACK_SKIP_ROWS, 0},
                                                  {GL_PACK_SKIP_PIXELS, 0},
                                                  {GL_UNPACK_ALIGNMENT, 4},
                                                  {GL_UNPACK_ROW_LENGTH, 0},
                                                  {GL_UNPACK_SKIP_ROWS, 0},
                                                  {GL_UNPACK_SKIP_PIXELS, 0}}};
// clang-format off
constexpr std::array<GLenum, 21> SWITCHES = {
    GL_SCISSOR_TEST, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_ALPHA_TEST, GL_CULL_FACE,
    GL_POLYGON_SMOOTH, GL_POLYGON_STIPPLE, GL_PRIMITIVE_RESTART, GL_RASTERIZER_DISCARD,
    GL_FRAMEBUFFER_SRGB, GL_COLOR_LOGIC_OP, GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_CLIP_DISTANCE0,     GL_CLIP_DISTANCE0 + 1, GL_CLIP_DISTANCE0 + 2, GL_CLIP_DISTANCE0 + 3,
    GL_CLIP_DISTANCE0 + 4, GL_CLIP_DISTANCE0 + 5, GL_CLIP_DISTANCE0 + 6, GL_CLIP_DISTANCE0 + 7};
// clang-format on

bool has_switch(const Gl& gl, GLenum name) noexcept {
    if (gl.is_es) {
        return name == GL_SCISSOR_TEST || name == GL_DEPTH_TEST || name == GL_STENCIL_TEST ||
               name == GL_CULL_FACE || name == GL_RASTERIZER_DISCARD ||
               name == GL_SAMPLE_COVERAGE || name == GL_SAMPLE_ALPHA_TO_COVERAGE ||
               (name == GL_FRAMEBUFFER_SRGB && gl.has_srgb_switch);
    }
    // These two are not in the core profile. Where they exist, they affect shaders too.
    const bool is_old = name == GL_ALPHA_TEST || name == GL_POLYGON_STIPPLE;
    return is_old ? gl.has_old_features : name != GL_PRIMITIVE_RESTART || gl.version >= "3.1";
}

void bind(const Gl& gl, std::size_t index, GLuint object) noexcept {
    (index < 2 ? gl.buffers.bind_framebuffer : gl.buffers.bind)(BINDINGS[index].plain, object);
}

/// Whether the context has the features from before the core profile. Each version says so in
/// its own way.
bool is_compatible(const Gl& gl) noexcept {
    if ((gl.get(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) != 0) {
        return false;
    }
    if (gl.version >= "3.2") {
        return (gl.get(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
    }
    return gl.version < "3.1" || gl.window.has_gl_extension("GL_ARB_compatibility");
}

} // namespace

GLuint Gl::get(GLenum name) const noexcept {
    GLint value = 0;
    state.get_integers(name, &value);
    return static_cast<GLuint>(value);
}

std::string_view Gl::text(GLenum name) const noexcept {
    const char* const value = state.get_string != nullptr ? state.get_string(name) : nullptr;
    return value != nullptr ? value : "";
}

Outcome Gl::check() {
    if (state.get_string == nullptr) {
        return {"no OpenGL context is current on this thread"};
    }
    // Version 1 is "OpenGL ES-CM 1.1", which would sort after any other.
    const bool is_new_enough = is_es ? version.starts_with("OpenGL ES ") &&
                                           version >= "OpenGL ES 3.2" &&
                                           window.has_gl_extension("GL_EXT_texture_format_BGRA8888")
                                     : version >= "3";
    if (!is_new_enough || !state.find.has_all || !buffers.find.has_all) {
        return {std::string(
            Line("it needs OpenGL 3.0 or OpenGL ES 3.2, and has ", Printable{version}))};
    }
    if (is_es) {
        has_srgb_switch = window.has_gl_extension("GL_EXT_sRGB_write_control");
        return {};
    }
    has_old_features = is_compatible(*this);
    has_query_buffers = version >= "4.4" || window.has_gl_extension("GL_ARB_query_buffer_object");
    return {};
}

PlainGlState::PlainGlState(const Gl& gl) noexcept : gl_(gl) {
    for (std::size_t index = 0; index < BINDINGS.size(); ++index) {
        bindings_[index] = gl.get(BINDINGS[index].name);
        bind(gl, index, 0);
    }
    for (std::size_t index = 0; index < PIXEL_STORES.size(); ++index) {
        gl.state.get_integers(PIXEL_STORES[index].name, &pixel_stores_[index]);
        gl.state.pixel_store(PIXEL_STORES[index].name,
                             static_cast<GLint>(PIXEL_STORES[index].plain));
    }
    for (std::size_t index = 0; index < SWITCHES.size(); ++index) {
        enabled_[index] =
            has_switch(gl, SWITCHES[index]) && gl.state.is_enabled(SWITCHES[index]) != 0;
        if (enabled_[index]) {
            gl.state.disable(SWITCHES[index]);
        }
    }
    gl.state.get_integers(GL_SCISSOR_BOX, scissor_.data());
    gl.state.get_indexed(GL_COLOR_WRITEMASK, 0, colour_mask_.data());
    gl.state.colour_mask(0, 1, 1, 1, 1);
}

PlainGlState::~PlainGlState() {
    for (std::size_t index = 0; index < BINDINGS.size(); ++index) {
        bind(gl_, index, bindings_[index]);
    }
    for (std::size_t index = 0; index < PIXEL_STORES.size(); ++index) {
        gl_.state.pixel_store(PIXEL_STORES[index].name, pixel_stores_[index]);
    }
    gl_.state.disable(GL_SCISSOR_TEST); // the one switch that set_scissor() turns on
    for (std::size_t index = 0; index < SWITCHES.size(); ++index) {
        if (enabled_[index]) {
            gl_.state.enable(SWITCHES[index]);
        }
    }
    std::apply(gl_.state.scissor, scissor_);
    gl_.state.colour_mask(0, colour_mask_[0], colour_mask_[1], colour_mask_[2], colour_mask_[3]);
}

void set_scissor(const Gl& gl, const Box& box) noexcept {
    gl.state.enable(GL_SCISSOR_TEST);
    std::apply(gl.state.scissor, pixel_rectangle(box));
}

} // namespace perfring::detail
