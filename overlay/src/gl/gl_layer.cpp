#include "gl/gl_layer.hpp"

#include <tuple>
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
    std::array<float, 4> games_colour{};
    gl_.state.get_floats(GL_COLOR_CLEAR_VALUE, games_colour.data());
    const ImVec4 surface = ImColor(packed(SURFACE));
    gl_.state.clear_colour(surface.x, surface.y, surface.z, 1);
    for (const Box& box : boxes) {
        set_scissor(gl_, overlap(box, rows));
        gl_.state.clear(GL_COLOR_BUFFER_BIT);
    }
    std::apply(gl_.state.clear_colour, games_colour);
    triangles_.draw(data);
}

void GlLayer::show(std::span<const Box> boxes, ImVec2 pixels) const noexcept {
    const PlainGlState plain(gl_);
    // In software a blit is ten times as fast as two triangles, but it cannot go to a multisampled
    // window.
    if (!gl_.is_software || gl_.get(GL_SAMPLE_BUFFERS) != 0) {
        triangles_.copy(texture_, size_, boxes, pixels);
        return;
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
}

} // namespace perfring::detail
