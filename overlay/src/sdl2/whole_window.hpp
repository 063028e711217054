// Scopes in which a game's SDL_Renderer draws in plain pixels, and after which it is as it was.
#pragma once

#include "base/non_copyable.hpp"

#include <SDL.h>

#include <optional>

namespace perfring::detail::sdl {

/// For its scope, resets the scale, logical size, viewport and clip of the current render target.
///
/// In SDL2 a logical size only sets the scale and the viewport. In sdl2-compat it is a second
/// scale, which SDL_RenderGetScale includes and SDL_RenderSetScale does not. This suits both.
class PlainView : NonCopyable {
public:
    explicit PlainView(SDL_Renderer* renderer) noexcept : renderer_(renderer) {
        SDL_RenderGetViewport(renderer, &scaled_viewport_);
        SDL_RenderGetClipRect(renderer, &scaled_clip_);
        SDL_FPoint whole{};
        SDL_FPoint logical{};
        SDL_RenderGetScale(renderer, &whole.x, &whole.y);
        SDL_RenderSetScale(renderer, 1, 1);
        SDL_RenderGetScale(renderer, &logical.x, &logical.y);
        // A window with no area has a logical scale of 0.
        scale_ = {logical.x > 0 ? whole.x / logical.x : 1, logical.y > 0 ? whole.y / logical.y : 1};
        // At scale 1 they are read without rounding.
        SDL_RenderGetViewport(renderer, &viewport_);
        SDL_RenderGetClipRect(renderer, &clip_);
        is_clipped_ = SDL_RenderIsClipEnabled(renderer) == SDL_TRUE;
        SDL_RenderGetLogicalSize(renderer, &logical_size_.x, &logical_size_.y);
        if (logical_size_.x != 0) {
            SDL_RenderSetLogicalSize(renderer, 0, 0);
        }
        SDL_RenderSetViewport(renderer, nullptr);
        SDL_RenderSetClipRect(renderer, nullptr);
    }
    ~PlainView() {
        if (logical_size_.x != 0) {
            SDL_RenderSetLogicalSize(renderer_, logical_size_.x, logical_size_.y);
            SDL_RenderSetScale(renderer_, 1, 1);
        }
        // A viewport that the game never set must go on following the window's size.
        SDL_Rect now{};
        SDL_RenderGetViewport(renderer_, &now);
        if (SDL_RectEquals(&now, &viewport_) == SDL_FALSE) {
            SDL_RenderSetViewport(renderer_, &viewport_);
        }
        SDL_RenderSetClipRect(renderer_, is_clipped_ ? &clip_ : nullptr);
        SDL_RenderSetScale(renderer_, scale_.x, scale_.y);
        // SDL rounds as it reads. A viewport or clip that was not in whole pixels must be set again
        // in the game's own units.
        SDL_RenderGetViewport(renderer_, &now);
        if (SDL_RectEquals(&now, &scaled_viewport_) == SDL_FALSE) {
            SDL_RenderSetViewport(renderer_, &scaled_viewport_);
        }
        SDL_RenderGetClipRect(renderer_, &now);
        if (is_clipped_ && SDL_RectEquals(&now, &scaled_clip_) == SDL_FALSE) {
            SDL_RenderSetClipRect(renderer_, &scaled_clip_);
        }
    }

private:
    SDL_Renderer* renderer_;
    SDL_FPoint scale_{};
    SDL_Point logical_size_{};
    SDL_Rect viewport_{};
    SDL_Rect clip_{};
    SDL_Rect scaled_viewport_{};
    SDL_Rect scaled_clip_{};
    bool is_clipped_ = false;
};

/// For its scope, makes the renderer draw to the whole window, in pixels.
class WholeWindow : NonCopyable {
public:
    explicit WholeWindow(SDL_Renderer* renderer) noexcept : renderer_(renderer) {
        SDL_GetRenderDrawColor(renderer, &colour_.r, &colour_.g, &colour_.b, &colour_.a);
        SDL_GetRenderDrawBlendMode(renderer, &blend_);
        if (target_ != nullptr) {
            target_view_.emplace(renderer);
            SDL_SetRenderTarget(renderer, nullptr);
        }
        window_view_.emplace(renderer);
    }
    ~WholeWindow() {
        window_view_.reset();
        if (target_ != nullptr) {
            SDL_SetRenderTarget(renderer_, target_);
        }
        SDL_SetRenderDrawColor(renderer_, colour_.r, colour_.g, colour_.b, colour_.a);
        SDL_SetRenderDrawBlendMode(renderer_, blend_);
    }

private:
    SDL_Renderer* renderer_;
    SDL_Texture* target_ = SDL_GetRenderTarget(renderer_);
    SDL_Color colour_{};
    SDL_BlendMode blend_ = SDL_BLENDMODE_NONE;
    std::optional<PlainView> target_view_;
    std::optional<PlainView> window_view_;
};

} // namespace perfring::detail::sdl
