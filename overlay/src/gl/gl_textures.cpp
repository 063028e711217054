#include "gl/gl_textures.hpp"

namespace perfring::detail {
namespace {

/// Enough for a white font. Few games use it, so it helps to tell our textures from theirs.
constexpr GLenum FONT_FORMAT = GL_LUMINANCE8_ALPHA8;

} // namespace

/// Binds a texture for its scope.
class GlTextures::Bound : NonCopyable {
public:
    Bound(const GlTextures& owner, GLuint name) noexcept : owner_(owner) { owner.bind(name); }
    ~Bound() { owner_.bind(before_); }

private:
    const GlTextures& owner_;
    GLuint before_ = owner_.gl_.get(GL_TEXTURE_BINDING_2D);
};

GLint GlTextures::get(GLenum what) const noexcept {
    GLint value = 0;
    calls_.get(GL_TEXTURE_2D, 0, what, &value);
    return value;
}

void GlTextures::load(Loaded& texture, const void* rgba) const noexcept {
    const bool is_font = rgba != nullptr;
    calls_.generate(1, &texture.name);
    const Bound bound(*this, texture.name);
    calls_.set(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    // OpenGL ES converts nothing.
    const GLenum stored =
        is_font ? (gl_.has_old_features ? FONT_FORMAT : GL_RGBA) : (gl_.is_es ? GL_BGRA : GL_RGBA);
    // Given BGRA, Mesa lays the layer out as a window is, and can then copy it as it stands.
    calls_.set_image(GL_TEXTURE_2D, 0, static_cast<GLint>(stored), texture.width, texture.height, 0,
                     is_font ? GL_RGBA : GL_BGRA, GL_UNSIGNED_BYTE, rgba);
    texture.format = get(GL_TEXTURE_INTERNAL_FORMAT);
}

bool GlTextures::is_taken(Texture texture) const noexcept {
    const Loaded& loaded = *recast<const Loaded*>(texture);
    if (!gl_.lets_games_pick_names()) {
        return false;
    }
    if (calls_.exists(loaded.name) == 0) {
        return true;
    }
    const Bound bound(*this, loaded.name);
    return get(GL_TEXTURE_INTERNAL_FORMAT) != loaded.format ||
           get(GL_TEXTURE_WIDTH) != loaded.width || get(GL_TEXTURE_HEIGHT) != loaded.height;
}

Texture GlTextures::make(const void* rgba, int width, int height) {
    const auto* const bytes = static_cast<const std::uint8_t*>(rgba);
    const std::ptrdiff_t kept_bytes =
        gl_.lets_games_pick_names() && rgba != nullptr ? std::ptrdiff_t{4} * width * height : 0;
    textures_.push_back({.width = width, .height = height, .rgba = {bytes, bytes + kept_bytes}});
    load(textures_.back(), rgba);
    return recast<Texture>(&textures_.back());
}

void GlTextures::destroy(Texture texture) noexcept {
    if (const Loaded* const loaded = recast<const Loaded*>(texture)) {
        if (!is_taken(texture)) {
            calls_.destroy(1, &loaded->name);
        }
        textures_.remove_if([&](const Loaded& each) { return &each == loaded; });
    }
}

void GlTextures::update(Texture texture, const void* rgba, int first_row, int rows) noexcept {
    Loaded& loaded = *recast<Loaded*>(texture);
    const std::ptrdiff_t row_bytes = std::ptrdiff_t{4} * loaded.width;
    const auto* const first = static_cast<const std::uint8_t*>(rgba) + first_row * row_bytes;
    if (!loaded.rgba.empty()) {
        std::copy_n(first, rows * row_bytes, loaded.rgba.begin() + first_row * row_bytes);
    }
    if (!is_taken(texture)) {
        const Bound bound(*this, loaded.name);
        calls_.set_part(GL_TEXTURE_2D, 0, 0, first_row, loaded.width, rows, GL_RGBA,
                        GL_UNSIGNED_BYTE, first);
    }
}

void GlTextures::load_box(Texture texture, const Box& box,
                          const std::uint32_t* argb) const noexcept {
    const Bound bound(*this, name_of(texture));
    const auto [left, top, width, height] = pixel_rectangle(box);
    calls_.set_part(GL_TEXTURE_2D, 0, left, top, width, height, GL_BGRA, GL_UNSIGNED_BYTE, argb);
}

void GlTextures::reload_those_taken() noexcept {
    for (Loaded& texture : textures_) {
        if (!texture.rgba.empty() && is_taken(recast<Texture>(&texture))) {
            load(texture, texture.rgba.data());
        }
    }
}

GLuint GlTextures::name_of(Texture texture) noexcept {
    return texture != 0 ? recast<const Loaded*>(texture)->name : 0;
}

} // namespace perfring::detail
