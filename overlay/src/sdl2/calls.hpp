// What the sdl folder needs of SDL2, where SDL3 differs.
#pragma once

#include "host/input_event.hpp"
#include "host/window.hpp"

#include <SDL.h>

namespace perfring::detail::sdl {

/// The event, and whether it is for the window with that id.
[[nodiscard]] InputEvent translate(const SDL_Event& event, std::uint32_t window_id);
inline bool is_move(const SDL_Event& event) noexcept {
    return event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_MOVED;
}
inline bool is_render_reset(const SDL_Event& event) noexcept {
    return event.type == SDL_RENDER_TARGETS_RESET || event.type == SDL_RENDER_DEVICE_RESET;
}
using WatchResult = int;
inline void remove_watch(SDL_EventFilter watch, void* user) noexcept {
    SDL_DelEventWatch(watch, user);
}

inline bool holds_memory() noexcept {
    return SDL_GetNumAllocations() > 0;
}
inline bool succeeded(int result) noexcept {
    return result == 0;
}

[[nodiscard]] unsigned refresh_hertz(SDL_Window* window) noexcept;
inline void get_pixels(SDL_Window* window, int* width, int* height) noexcept {
    SDL_GL_GetDrawableSize(window, width, height);
}
inline constexpr std::uint32_t OUT_OF_SIGHT = SDL_WINDOW_MINIMIZED;
/// It is not told when a window is covered.
inline constexpr bool KNOWS_OF_COVERING = false;
[[nodiscard]] ImVec2 pointer() noexcept;
/// As HostWindow's functions.
void suspend(SDL_Window* window, MouseModes& modes) noexcept;
void restore(SDL_Window* window, const MouseModes& modes) noexcept;
bool set_text_input(SDL_Window* window, bool on) noexcept;

/// 0xAARRGGBB, with the alpha ignored.
inline constexpr std::uint32_t OPAQUE_PIXELS = SDL_PIXELFORMAT_RGB888;
inline constexpr SDL_ScaleMode SMOOTH = SDL_ScaleModeLinear;
inline constexpr SDL_ScaleMode SHARP = SDL_ScaleModeNearest;
inline std::uint32_t format_of(const SDL_Surface& surface) noexcept {
    return surface.format->format;
}

[[nodiscard]] std::string_view name_of(SDL_Renderer* renderer) noexcept;
[[nodiscard]] bool has_logical_size(SDL_Renderer* renderer) noexcept;
inline void get_output_size(SDL_Renderer* renderer, int* width, int* height) noexcept {
    SDL_GetRendererOutputSize(renderer, width, height);
}
inline void flush(SDL_Renderer* renderer) noexcept {
    SDL_RenderFlush(renderer);
}
/// These two tell a renderer from a later one at the same address. `texture` is one of its own.
inline void mark(SDL_Renderer*, SDL_Texture* texture, void* owner) noexcept {
    SDL_SetTextureUserData(texture, owner);
}
inline void* mark_of(SDL_Renderer*, SDL_Texture* texture) noexcept {
    return SDL_GetTextureUserData(texture);
}
[[nodiscard]] int width_of(SDL_Texture* texture) noexcept;
inline void fill(SDL_Renderer* renderer, const SDL_Rect& place) noexcept {
    SDL_RenderFillRect(renderer, &place);
}
inline void copy(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect& place) noexcept {
    SDL_RenderCopy(renderer, texture, &place, &place);
}
/// `rgba` has room for all of the current viewport.
inline bool read_pixels(SDL_Renderer* renderer, void* rgba, int width) noexcept {
    return SDL_RenderReadPixels(renderer, nullptr, SDL_PIXELFORMAT_RGBA32, rgba, 4 * width) == 0;
}

class Triangles {
public:
    static void draw(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect& clip,
                     std::span<const ImDrawVert> vertices,
                     std::span<const ImDrawIdx> indices) noexcept;
};

} // namespace perfring::detail::sdl
