#include "sdl2/renderer_painter.hpp"

#include "gl/gl.hpp"
#include "sdl2/whole_window.hpp"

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
    SDL_SetTextureUserData(marker_, this);
    SDL_GetRendererInfo(renderer_, &info_);
    // Making the marker has made the renderer's context current, if it has one.
    if (info_.name != nullptr && std::string_view(info_.name).starts_with("opengl")) {
        const Gl gl(host);
        gl_finish_ = gl.is_software ? gl.state.finish : nullptr;
        gpu_ << gl.text(GL_RENDERER);
    }
    SDL_AddEventWatch(watch_for_reset, this);
}

RendererPainter::~RendererPainter() {
    SDL_DelEventWatch(watch_for_reset, this);
    if (is_usable()) {
        destroy(layer_);
        destroy(marker_);
    }
}

int RendererPainter::watch_for_reset(void* painter, SDL_Event* event) noexcept {
    if (event->type == SDL_RENDER_TARGETS_RESET || event->type == SDL_RENDER_DEVICE_RESET) {
        static_cast<RendererPainter*>(painter)->has_lost_layer_ = true;
    }
    return 0;
}

bool RendererPainter::is_usable() const noexcept {
    return SDL_GetWindowFromID(window_id_) == window_ && SDL_GetRenderer(window_) == renderer_ &&
           SDL_GetTextureUserData(marker_) == this;
}

ImVec2 RendererPainter::pixels() const noexcept {
    if (SDL_GetRenderTarget(renderer_) == nullptr) {
        return size_from(SDL_GetRendererOutputSize, renderer_);
    }
    const WholeWindow whole(renderer_);
    return size_from(SDL_GetRendererOutputSize, renderer_);
}

std::string RendererPainter::name() const {
    // SDL has no call that names the GPU, so it is known only where the renderer uses OpenGL.
    const std::string backend =
        std::string("SDL_Renderer: ") + (info_.name != nullptr ? info_.name : "");
    return gpu_.view().empty() ? backend : gpu_.c_str();
}

void RendererPainter::finish() noexcept {
    SDL_RenderFlush(renderer_);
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
        SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    }
    return recast<Texture>(texture);
}

void RendererPainter::update_texture(Texture texture, const void* rgba, int first_row, int rows) {
    SDL_Rect place{0, first_row, 0, rows};
    if (texture != 0 &&
        SDL_QueryTexture(recast<SDL_Texture*>(texture), nullptr, nullptr, &place.w, nullptr) == 0) {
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
            renderer_, SDL_PIXELFORMAT_RGB888,
            draws_on_the_cpu() ? SDL_TEXTUREACCESS_STATIC : SDL_TEXTUREACCESS_TARGET,
            static_cast<int>(layer_size_.x), static_cast<int>(layer_size_.y));
        has_lost_layer_ = true;
        if (layer_ != nullptr) {
            SDL_SetTextureBlendMode(layer_, SDL_BLENDMODE_NONE);
            SDL_SetTextureScaleMode(layer_, SDL_ScaleModeNearest);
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
    const WholeWindow whole(renderer_);
    if (boxes.empty() && layer_ == nullptr) {
        return;
    }
    SDL_SetRenderTarget(renderer_, layer_);
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_NONE);
    SDL_SetRenderDrawColor(renderer_, SURFACE >> 16U & 0xFFU, SURFACE >> 8U & 0xFFU,
                           SURFACE & 0xFFU, 0xFF);
    for (const Box& box : boxes) {
        if (const SDL_Rect place = rect_of(overlap(box, rows));
            SDL_RectEmpty(&place) == SDL_FALSE) {
            SDL_RenderFillRect(renderer_, &place);
        }
    }
    draw_triangles(data);
    SDL_SetRenderTarget(renderer_, nullptr);
}

void RendererPainter::show_layer(std::span<const Box> boxes, ImVec2) {
    const WholeWindow whole(renderer_);
    for (const Box& box : layer_ != nullptr ? boxes : std::span<const Box>()) {
        const SDL_Rect place = rect_of(box);
        SDL_RenderCopy(renderer_, layer_, &place, &place);
    }
}

void RendererPainter::draw_triangles(const ImDrawData& data) const noexcept {
    for (const ImDrawList* const list : lists_of(data)) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const SDL_Rect clip = rect_of(clip_of(command));
            if (command.ElemCount == 0 || SDL_RectEmpty(&clip) == SDL_TRUE) {
                continue;
            }
            SDL_RenderSetClipRect(renderer_, &clip);
            // SDL checks every vertex that it is given, so it gets no more than the command uses.
            const std::span<const ImDrawIdx> indices(list->IdxBuffer.Data + command.IdxOffset,
                                                     command.ElemCount);
            const ImDrawVert& first = list->VtxBuffer.Data[command.VtxOffset];
            constexpr int STRIDE = sizeof(ImDrawVert);
            SDL_RenderGeometryRaw(
                renderer_, recast<SDL_Texture*>(texture_of(command)), &first.pos.x, STRIDE,
                reinterpret_cast<const SDL_Color*>(&first.col), STRIDE, &first.uv.x, STRIDE,
                static_cast<int>(std::ranges::max(indices)) + 1, indices.data(),
                static_cast<int>(indices.size()), sizeof(ImDrawIdx));
        }
    }
}

Screenshot RendererPainter::read_window() {
    const WholeWindow whole(renderer_);
    const ImVec2 size = pixels();
    Screenshot screenshot{static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y)};
    screenshot.rgba.resize(full_bytes(screenshot));
    if (SDL_RenderReadPixels(renderer_, nullptr, SDL_PIXELFORMAT_RGBA32, screenshot.rgba.data(),
                             4 * static_cast<int>(size.x)) != 0) {
        return {};
    }
    return screenshot;
}

} // namespace perfring::detail
