#include "gl/gl_layer.hpp"

#include <utility>

namespace perfring::detail {

GlLayer::~GlLayer() {
    // Otherwise they were freed with their context, and their numbers may have been reused.
    if (framebuffer_ != 0 && gl_.is_current()) {
        calls_.destroy(1, &framebuffer_);
        textures_.destroy(texture_);
    }
}

bool GlLayer::keep(ImVec2 pixels) {
    if (pixels.x <= size_.x && pixels.y <= size_.y && !textures_.is_taken(texture_)) {
        return true;
    }
    const PlainGlState plain(gl_);
    size_ = layer_size_for(pixels, size_);
    textures_.destroy(std::exchange(texture_, 0));
    texture_ = textures_.make(nullptr, static_cast<int>(size_.x), static_cast<int>(size_.y));
    if (framebuffer_ == 0) {
        calls_.generate(1, &framebuffer_);
    }
    gl_.buffers.bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
    calls_.attach(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                  GlTextures::name_of(texture_), 0);
    return false;
}

void GlLayer::load(const Box& box, const std::uint32_t* argb) const noexcept {
    const PlainGlState plain(gl_);
    textures_.load_box(texture_, box, argb);
}

void GlLayer::paint(const ImDrawData& data, std::span<const Box> boxes, const Box& rows) noexcept {
    const PlainGlState plain(gl_);
    textures_.reload_those_taken();
    gl_.buffers.bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
    const ImVec4 surface = ImColor(packed(SURFACE));
    for (const Box& box : boxes) {
        set_scissor(gl_, overlap(box, rows));
        gl_.state.clear(GL_COLOR, 0, std::array{surface.x, surface.y, surface.z, 1.0F}.data());
    }
    triangles_.draw(data);
}

void GlLayer::blit(std::span<const Box> boxes, ImVec2 pixels) const noexcept {
    // Only these affect a blit. This runs in every frame, and a PlainGlState would double its cost.
    constexpr std::array<GLenum, 2> BLIT_SWITCHES = {GL_SCISSOR_TEST, GL_FRAMEBUFFER_SRGB};
    const GLuint games_source = gl_.get(GL_READ_FRAMEBUFFER_BINDING);
    std::array<bool, BLIT_SWITCHES.size()> was_on{};
    for (std::size_t index = 0; index < (gl_.has_srgb_switch ? 2U : 1U); ++index) {
        was_on[index] = gl_.state.is_enabled(BLIT_SWITCHES[index]) != 0;
        gl_.state.disable(BLIT_SWITCHES[index]);
    }
    gl_.buffers.bind_framebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    for (const Box& box : boxes) {
        const auto [left, top, width, height] = pixel_rectangle(box);
        const int bottom = static_cast<int>(pixels.y) - top - height;
        // Turned over, since OpenGL counts a window's rows from the bottom. Mesa stores them from
        // the top, so to it this is a plain copy.
        calls_.blit(left, top + height, left + width, top, left, bottom, left + width,
                    bottom + height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    gl_.buffers.bind_framebuffer(GL_READ_FRAMEBUFFER, games_source);
    for (std::size_t index = 0; index < BLIT_SWITCHES.size(); ++index) {
        if (was_on[index]) {
            gl_.state.enable(BLIT_SWITCHES[index]);
        }
    }
}

void GlLayer::show(std::span<const Box> boxes, ImVec2 pixels) const noexcept {
    // In software a blit is ten times as fast as two triangles, but it cannot go to a multisampled
    // window.
    const auto can_blit = [&] { return gl_.is_software && gl_.get(GL_SAMPLE_BUFFERS) == 0; };
    if (gl_.get(GL_DRAW_FRAMEBUFFER_BINDING) == 0 && can_blit()) {
        blit(boxes, pixels);
        return;
    }
    const PlainGlState plain(gl_);
    can_blit() ? blit(boxes, pixels) : triangles_.copy(texture_, size_, boxes, pixels);
}

} // namespace perfring::detail
