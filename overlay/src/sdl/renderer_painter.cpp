#include "sdl/renderer_painter.hpp"

#include "gl/gl.hpp"

#include <bit>

namespace perfring::detail {
namespace {

SDL_Rect rect_of(const Box& box) noexcept {
    return std::bit_cast<SDL_Rect>(pixel_rectangle(box));
}

void destroy(SDL_Texture* texture) noexcept {
    // For null, SDL would replace the game's last error with one of its own.
    if (texture != nullptr) {
        SDL_DestroyTexture(texture);
    }
}

} // namespace

RendererPainter::RendererPainter(SDL_Window* window, const HostWindow& host) noexcept
    : window_(window) {
    sdl::mark(renderer_, marker_, this);
    // Making the marker has made the renderer's context current, if it has one.
    if (backend_.starts_with("opengl")) {
        const Gl gl(host);
        gl_finish_ = gl.is_software ? gl.state.finish : nullptr;
        gpu_ << gl.text(GL_RENDERER);
    }
    SDL_AddEventWatch(watch_for_reset, this);
}

RendererPainter::~RendererPainter() {
    sdl::remove_watch(watch_for_reset, this);
    if (is_usable()) {
        destroy(layer_);
        destroy(marker_);
    }
}

sdl::WatchResult RendererPainter::watch_for_reset(void* painter, SDL_Event* event) noexcept {
    if (sdl::is_render_reset(*event)) {
        static_cast<RendererPainter*>(painter)->has_lost_layer_ = true;
    }
    return {};
}

bool RendererPainter::is_usable() const noexcept {
    return SDL_GetWindowFromID(window_id_) == window_ && SDL_GetRenderer(window_) == renderer_ &&
           sdl::mark_of(renderer_, marker_) == this;
}

ImVec2 RendererPainter::pixels() const noexcept {
    if (SDL_GetRenderTarget(renderer_) == nullptr) {
        return size_from(sdl::get_output_size, renderer_);
    }
    const sdl::WholeWindow whole(renderer_);
    return size_from(sdl::get_output_size, renderer_);
}

std::string RendererPainter::name() const {
    // SDL has no call that names the GPU, so it is known only where the renderer uses OpenGL.
    return gpu_.view().empty() ? "SDL_Renderer: " + std::string(backend_) : gpu_.c_str();
}

void RendererPainter::finish() noexcept {
    sdl::flush(renderer_);
    if (gl_finish_ != nullptr && SDL_GL_GetCurrentContext() != nullptr) {
        gl_finish_();
    }
}

Texture RendererPainter::replace_texture(Texture old, const void* rgba, int width, int height) {
    destroy(recast<SDL_Texture*>(old));
    SDL_Texture* const texture = rgba != nullptr ? make_texture(renderer_, width, height) : nullptr;
    if (texture != nullptr) {
        SDL_UpdateTexture(texture, nullptr, rgba, 4 * width);
        SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
        SDL_SetTextureScaleMode(texture, sdl::SMOOTH);
    }
    return recast<Texture>(texture);
}

void RendererPainter::update_texture(Texture texture, const void* rgba, int first_row, int rows) {
    if (texture != 0) {
        const SDL_Rect place{0, first_row, sdl::width_of(recast<SDL_Texture*>(texture)), rows};
        SDL_UpdateTexture(recast<SDL_Texture*>(texture), &place,
                          static_cast<const std::uint8_t*>(rgba) +
                              std::ptrdiff_t{4} * place.w * first_row,
                          4 * place.w);
    }
}

bool RendererPainter::keep_layer(ImVec2 pixels) {
    if (pixels.x > layer_size_.x || pixels.y > layer_size_.y) {
        layer_size_ = layer_size_for(pixels, layer_size_);
        destroy(layer_);
        layer_ = SDL_CreateTexture(
            renderer_, sdl::OPAQUE_PIXELS,
            draws_on_the_cpu() ? SDL_TEXTUREACCESS_STATIC : SDL_TEXTUREACCESS_TARGET,
            static_cast<int>(layer_size_.x), static_cast<int>(layer_size_.y));
        has_lost_layer_ = true;
        if (layer_ != nullptr) {
            SDL_SetTextureBlendMode(layer_, SDL_BLENDMODE_NONE);
            SDL_SetTextureScaleMode(layer_, sdl::SHARP);
        }
    }
    // A renderer that cannot draw on a texture has the window painted in every frame instead.
    return !has_lost_layer_.exchange(false) && layer_ != nullptr;
}

void RendererPainter::load_layer(const Box& box, const std::uint32_t* argb) {
    if (const SDL_Rect place = rect_of(box); layer_ != nullptr) {
        SDL_UpdateTexture(layer_, &place, argb, 4 * place.w);
    }
}

void RendererPainter::paint_layer(const ImDrawData& data, std::span<const Box> boxes,
                                  const Box& rows) {
    const sdl::WholeWindow whole(renderer_);
    if (boxes.empty() && layer_ == nullptr) {
        return;
    }
    SDL_SetRenderTarget(renderer_, layer_);
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_NONE);
    SDL_SetRenderDrawColor(renderer_, SURFACE >> 16U & 0xFFU, SURFACE >> 8U & 0xFFU,
                           SURFACE & 0xFFU, 0xFF);
    for (const Box& box : boxes) {
        if (const SDL_Rect place = rect_of(overlap(box, rows)); place.w > 0 && place.h > 0) {
            sdl::fill(renderer_, place);
        }
    }
    draw_triangles(data);
    SDL_SetRenderTarget(renderer_, nullptr);
}

void RendererPainter::show_layer(std::span<const Box> boxes, ImVec2) {
    const sdl::WholeWindow whole(renderer_);
    for (const Box& box : layer_ != nullptr ? boxes : std::span<const Box>()) {
        sdl::copy(renderer_, layer_, rect_of(box));
    }
}

void RendererPainter::draw_triangles(const ImDrawData& data) {
    for (const ImDrawList* const list : lists_of(data)) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const SDL_Rect clip = rect_of(clip_of(command));
            if (command.ElemCount == 0 || clip.w == 0 || clip.h == 0) {
                continue;
            }
            // SDL checks every vertex that it is given, so it gets no more than the command uses.
            const std::span<const ImDrawIdx> indices(list->IdxBuffer.Data + command.IdxOffset,
                                                     command.ElemCount);
            triangles_.draw(renderer_, recast<SDL_Texture*>(texture_of(command)), clip,
                            {list->VtxBuffer.Data + command.VtxOffset,
                             std::size_t{std::ranges::max(indices)} + 1},
                            indices);
        }
    }
}

Screenshot RendererPainter::read_window() {
    const sdl::WholeWindow whole(renderer_);
    const ImVec2 size = pixels();
    Screenshot screenshot{static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y)};
    screenshot.rgba.resize(full_bytes(screenshot));
    if (!sdl::read_pixels(renderer_, screenshot.rgba.data(), static_cast<int>(size.x))) {
        return {};
    }
    return screenshot;
}

} // namespace perfring::detail
