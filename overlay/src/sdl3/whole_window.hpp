#pragma once

#include "base/non_copyable.hpp"

#include <SDL3/SDL.h>

namespace perfring::detail::sdl {

/// For its scope, makes the renderer draw to the whole window, in pixels. In SDL3 each target has a
/// view of its own, so only the window's is touched.
class WholeWindow : NonCopyable {
public:
    explicit WholeWindow(SDL_Renderer* renderer) noexcept : renderer_(renderer) {
        SDL_GetRenderDrawColorFloat(renderer, &colour_.r, &colour_.g, &colour_.b, &colour_.a);
        SDL_GetRenderDrawBlendMode(renderer, &blend_);
        SDL_GetRenderColorScale(renderer, &brightness_);
        SDL_SetRenderColorScale(renderer, 1);
        SDL_SetRenderTarget(renderer, nullptr);

        SDL_GetRenderLogicalPresentation(renderer, &logical_size_.x, &logical_size_.y,
                                         &logical_mode_);
        SDL_GetRenderScale(renderer, &scale_.x, &scale_.y);
        has_viewport_ = SDL_RenderViewportSet(renderer);
        SDL_GetRenderViewport(renderer, &viewport_);
        is_clipped_ = SDL_RenderClipEnabled(renderer);
        SDL_GetRenderClipRect(renderer, &clip_);
        SDL_SetRenderLogicalPresentation(renderer, 0, 0, SDL_LOGICAL_PRESENTATION_DISABLED);
        SDL_SetRenderScale(renderer, 1, 1);
        SDL_SetRenderViewport(renderer, nullptr);
        SDL_SetRenderClipRect(renderer, nullptr);
    }
    ~WholeWindow() {
        SDL_SetRenderLogicalPresentation(renderer_, logical_size_.x, logical_size_.y,
                                         logical_mode_);
        SDL_SetRenderScale(renderer_, scale_.x, scale_.y);
        SDL_SetRenderViewport(renderer_, has_viewport_ ? &viewport_ : nullptr);
        SDL_SetRenderClipRect(renderer_, is_clipped_ ? &clip_ : nullptr);

        SDL_SetRenderTarget(renderer_, target_);
        SDL_SetRenderColorScale(renderer_, brightness_);
        SDL_SetRenderDrawColorFloat(renderer_, colour_.r, colour_.g, colour_.b, colour_.a);
        SDL_SetRenderDrawBlendMode(renderer_, blend_);
    }

private:
    SDL_Renderer* renderer_;
    SDL_Texture* target_ = SDL_GetRenderTarget(renderer_);
    SDL_FColor colour_{};
    SDL_BlendMode blend_ = SDL_BLENDMODE_NONE;
    float brightness_ = 1;
    SDL_Point logical_size_{};
    SDL_RendererLogicalPresentation logical_mode_ = SDL_LOGICAL_PRESENTATION_DISABLED;
    SDL_FPoint scale_{};
    SDL_Rect viewport_{};
    SDL_Rect clip_{};
    bool has_viewport_ = false;
    bool is_clipped_ = false;
};

} // namespace perfring::detail::sdl
