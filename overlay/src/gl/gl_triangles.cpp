#include "gl/gl_triangles.hpp"

#include <tuple>

namespace perfring::detail {
namespace {

constexpr const char* VERTEX_SHADER = R"(
uniform vec4 perfring_transform;
in vec2 place;
in vec2 texel;
in vec4 colour;
out vec2 at;
out vec4 tint;
void main() {
    at = texel;
    tint = colour;
    gl_Position = vec4(place * perfring_transform.xy + perfring_transform.zw, 0.0, 1.0);
})";

constexpr const char* FRAGMENT_SHADER = R"(
uniform sampler2D letters;
in vec2 at;
in vec4 tint;
out vec4 pixel;
void main() { pixel = tint * texture(letters, at); })";

} // namespace

/// Saves and restores the state that drawing changes and that PlainGlState does not cover. For its
/// scope, the first texture unit is active.
class GlTriangles::KeptState : NonCopyable {
public:
    explicit KeptState(const GlTriangles& owner) noexcept : owner_(owner) {
        owner.draw_.active_texture(GL_TEXTURE0);
        texture_ = gl_.get(GL_TEXTURE_BINDING_2D);
        sampler_ = owner.draw_.bind_sampler != nullptr ? gl_.get(GL_SAMPLER_BINDING) : 0;
        if (!gl_.is_es) {
            gl_.state.get_integers(GL_POLYGON_MODE, polygons_.data());
        }
        gl_.state.get_integers(GL_VIEWPORT, viewport_.data());
    }
    ~KeptState() {
        std::apply(owner_.draw_.viewport, viewport_);
        if (!gl_.is_es) {
            // Only a compatibility profile has a mode for each face.
            const bool two_modes = polygons_[1] != 0 && polygons_[1] != polygons_[0];
            owner_.draw_.polygon_mode(GL_FRONT_AND_BACK, static_cast<GLenum>(polygons_[0]));
            if (two_modes) {
                owner_.draw_.polygon_mode(GL_BACK, static_cast<GLenum>(polygons_[1]));
            }
        }
        owner_.set_blending(blends_, blending_);
        owner_.draw_.bind_array(array_);
        gl_.buffers.bind(GL_ARRAY_BUFFER, buffer_);
        // If the game deleted its program while using it, switching to ours has freed it.
        owner_.shaders_.use_program(owner_.shaders_.is_program(program_) != 0 ? program_ : 0);
        if (owner_.draw_.bind_sampler != nullptr) {
            owner_.draw_.bind_sampler(0, sampler_);
        }
        owner_.textures_.bind(texture_);
        owner_.draw_.active_texture(unit_);
    }

private:
    const GlTriangles& owner_;
    const Gl& gl_ = owner_.gl_;
    GLuint unit_ = gl_.get(GL_ACTIVE_TEXTURE);
    GLuint texture_ = 0;
    GLuint sampler_ = 0;
    GLuint program_ = gl_.get(GL_CURRENT_PROGRAM);
    GLuint array_ = gl_.get(GL_VERTEX_ARRAY_BINDING);
    GLuint buffer_ = gl_.get(GL_ARRAY_BUFFER_BINDING);
    bool blends_ = gl_.state.is_enabled(GL_BLEND) != 0;
    Blending blending_ = {gl_.get(GL_BLEND_SRC_RGB),      gl_.get(GL_BLEND_DST_RGB),
                          gl_.get(GL_BLEND_SRC_ALPHA),    gl_.get(GL_BLEND_DST_ALPHA),
                          gl_.get(GL_BLEND_EQUATION_RGB), gl_.get(GL_BLEND_EQUATION_ALPHA)};
    std::array<GLint, 2> polygons_{};
    std::array<GLint, 4> viewport_{};
};

Outcome GlTriangles::start() {
    if (!gl_.is_es) {
        draw_.polygon_mode = draw_.find("glPolygonMode");
    }
    if (gl_.is_es || gl_.version >= "3.3") {
        draw_.bind_sampler = draw_.find("glBindSampler");
    }
    if (gl_.is_es || gl_.version >= "4") {
        draw_.blend_function_for = draw_.find("glBlendFuncSeparatei");
        draw_.blend_equation_for = draw_.find("glBlendEquationSeparatei");
    }
    if (!shaders_.find.has_all || !draw_.find.has_all) {
        return {"the driver lacks part of OpenGL 3.0"};
    }
    program_ = shaders_.create_program();
    for (const auto& [kind, body] :
         {std::pair<GLenum, const char*>(GL_VERTEX_SHADER, VERTEX_SHADER),
          {GL_FRAGMENT_SHADER, FRAGMENT_SHADER}}) {
        const std::array source = {gl_.is_es ? "#version 300 es\nprecision highp float;"
                                   : gl_.version >= "3.2" ? "#version 150"
                                                          : "#version 130",
                                   body};
        const GLuint shader = shaders_.create(kind);
        shaders_.set_source(shader, 2, source.data(), nullptr);
        shaders_.compile(shader);
        shaders_.attach(program_, shader);
        shaders_.destroy(shader);
    }
    shaders_.bind_attribute(program_, 0, "place");
    shaders_.bind_attribute(program_, 1, "texel");
    shaders_.bind_attribute(program_, 2, "colour");
    shaders_.link_program(program_);
    GLint linked = 0;
    shaders_.get_program(program_, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        return {"the driver refused its shaders"};
    }
    transform_ = shaders_.find_uniform(program_, "perfring_transform");
    draw_.gen_arrays(1, &array_);
    gl_.buffers.generate(2, buffers_.data());
    return {};
}

bool GlTriangles::has_its_program() const noexcept {
    GLint linked = 0;
    if (program_ != 0 && shaders_.is_program(program_) != 0) {
        shaders_.get_program(program_, GL_LINK_STATUS, &linked);
    }
    return linked != 0 && shaders_.find_uniform(program_, "perfring_transform") >= 0;
}

GlTriangles::~GlTriangles() {
    // Otherwise they were freed with their context, and their numbers may have been reused.
    if (program_ != 0 && gl_.is_current()) {
        gl_.buffers.destroy(2, buffers_.data());
        draw_.delete_arrays(1, &array_);
        shaders_.delete_program(program_);
    }
}

void GlTriangles::set_blending(bool on, const Blending& how) const noexcept {
    (on ? draw_.enable_for : draw_.disable_for)(GL_BLEND, 0);
    if (draw_.blend_function_for != nullptr) {
        draw_.blend_function_for(0, how[0], how[1], how[2], how[3]);
        draw_.blend_equation_for(0, how[4], how[5]);
    } else {
        draw_.blend_function(how[0], how[1], how[2], how[3]);
        draw_.blend_equation(how[4], how[5]);
    }
}

void GlTriangles::set_up(ImVec2 pixels, float up, bool blends) const noexcept {
    // A game may have flipped clip space with glClipControl, which does not flip the target.
    up *= !gl_.is_es && gl_.version >= "4.5" && gl_.get(GL_CLIP_ORIGIN) != GL_LOWER_LEFT ? -1.0F
                                                                                         : 1.0F;
    shaders_.use_program(program_);
    shaders_.set_uniform(transform_, 2 / pixels.x, -2 * up / pixels.y, -1, up);
    draw_.viewport(0, 0, static_cast<GLsizei>(pixels.x), static_cast<GLsizei>(pixels.y));
    if (!gl_.is_es) {
        draw_.polygon_mode(GL_FRONT_AND_BACK, GL_FILL);
    }
    set_blending(blends, {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA,
                          GL_FUNC_ADD, GL_FUNC_ADD});
    if (draw_.bind_sampler != nullptr) {
        draw_.bind_sampler(0, 0);
    }
    draw_.bind_array(array_);
    gl_.buffers.bind(GL_ARRAY_BUFFER, buffers_[0]);
    gl_.buffers.bind(GL_ELEMENT_ARRAY_BUFFER, buffers_[1]);
}

void GlTriangles::point_at_vertices(std::size_t first) const noexcept {
    const auto point = [&](GLuint attribute, GLint size, GLenum type, std::size_t offset) {
        draw_.enable_attribute(attribute);
        draw_.point_attribute(attribute, size, type, type != GL_FLOAT, sizeof(ImDrawVert),
                              recast<const void*>(first * sizeof(ImDrawVert) + offset));
    };
    point(0, 2, GL_FLOAT, offsetof(ImDrawVert, pos));
    point(1, 2, GL_FLOAT, offsetof(ImDrawVert, uv));
    point(2, 4, GL_UNSIGNED_BYTE, offsetof(ImDrawVert, col));
}

void GlTriangles::draw_list(const ImDrawList& list) const noexcept {
    gl_.buffers.set_data(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data,
                         GL_STREAM_DRAW);
    gl_.buffers.set_data(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(),
                         list.IdxBuffer.Data, GL_STREAM_DRAW);
    for (const ImDrawCmd& command : list.CmdBuffer) {
        if (command.ElemCount == 0) {
            continue;
        }
        point_at_vertices(command.VtxOffset);
        set_scissor(gl_, clip_of(command));
        textures_.bind(GlTextures::name_of(texture_of(command)));
        draw_.elements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                       sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                       recast<const void*>(command.IdxOffset * sizeof(ImDrawIdx)));
    }
}

void GlTriangles::draw(const ImDrawData& data) const noexcept {
    const KeptState kept(*this);
    set_up(data.DisplaySize, -1, true);
    for (const ImDrawList* const list : lists_of(data)) {
        draw_list(*list);
    }
}

void GlTriangles::copy(Texture texture, ImVec2 texture_size, std::span<const Box> boxes,
                       ImVec2 pixels) const noexcept {
    const KeptState kept(*this);
    set_up(pixels, 1, false);
    textures_.bind(GlTextures::name_of(texture));
    constexpr std::array<std::uint16_t, 6> TWO_TRIANGLES = {0, 1, 2, 2, 1, 3};
    gl_.buffers.set_data(GL_ELEMENT_ARRAY_BUFFER, sizeof(TWO_TRIANGLES), TWO_TRIANGLES.data(),
                         GL_STREAM_DRAW);
    point_at_vertices(0);
    const auto corner = [&](float x, float y) {
        ImDrawVert vertex{}; // a game's ImGui may have its fields in another order
        vertex.pos = {x, y};
        vertex.uv = {x / texture_size.x, y / texture_size.y};
        vertex.col = IM_COL32_WHITE;
        return vertex;
    };
    for (const Box& box : boxes) {
        const std::array corners = {corner(box.left, box.top), corner(box.right, box.top),
                                    corner(box.left, box.bottom), corner(box.right, box.bottom)};
        gl_.buffers.set_data(GL_ARRAY_BUFFER, sizeof(corners), corners.data(), GL_STREAM_DRAW);
        draw_.elements(GL_TRIANGLES, TWO_TRIANGLES.size(), GL_UNSIGNED_SHORT, nullptr);
    }
}

} // namespace perfring::detail
