// What the sdl folder needs of SDL3, where SDL2 differs. sdl2/calls.hpp says what each name means.
#pragma once

#include "host/input_event.hpp"
#include "host/window.hpp"

#include <SDL3/SDL.h>

#include <vector>

namespace perfring::detail::sdl {

[[nodiscard]] InputEvent translate(const SDL_Event& event, std::uint32_t window_id);
inline bool is_move(const SDL_Event& event) noexcept {
    return event.type == SDL_EVENT_WINDOW_MOVED || event.type == SDL_EVENT_WINDOW_DISPLAY_CHANGED;
}
inline bool is_render_reset(const SDL_Event& event) noexcept {
    return event.type == SDL_EVENT_RENDER_TARGETS_RESET ||
           event.type == SDL_EVENT_RENDER_DEVICE_RESET;
}
using WatchResult = bool;
inline void remove_watch(SDL_EventFilter watch, void* user) noexcept {
    SDL_RemoveEventWatch(watch, user);
}

/// Most builds do not count their allocations.
inline bool holds_memory() noexcept {
    return SDL_GetNumAllocations() > 0 || SDL_WasInit(0) != 0;
}
inline bool succeeded(bool result) noexcept {
    return result;
}

[[nodiscard]] unsigned refresh_hertz(SDL_Window* window) noexcept;
inline void get_pixels(SDL_Window* window, int* width, int* height) noexcept {
    SDL_GetWindowSizeInPixels(window, width, height);
}
inline constexpr SDL_WindowFlags OUT_OF_SIGHT = SDL_WINDOW_MINIMIZED | SDL_WINDOW_OCCLUDED;
inline constexpr bool KNOWS_OF_COVERING = true;
[[nodiscard]] ImVec2 pointer() noexcept;
void suspend(SDL_Window* window, MouseModes& modes) noexcept;
void restore(SDL_Window* window, const MouseModes& modes) noexcept;
bool set_text_input(SDL_Window* window, bool on) noexcept;

inline constexpr SDL_PixelFormat OPAQUE_PIXELS = SDL_PIXELFORMAT_XRGB8888;
inline constexpr SDL_ScaleMode SMOOTH = SDL_SCALEMODE_LINEAR;
inline constexpr SDL_ScaleMode SHARP = SDL_SCALEMODE_NEAREST;
inline SDL_PixelFormat format_of(const SDL_Surface& surface) noexcept {
    return surface.format;
}

[[nodiscard]] std::string_view name_of(SDL_Renderer* renderer) noexcept;
[[nodiscard]] bool has_logical_size(SDL_Renderer* renderer) noexcept;
inline void get_output_size(SDL_Renderer* renderer, int* width, int* height) noexcept {
    SDL_GetRenderOutputSize(renderer, width, height);
}
inline void flush(SDL_Renderer* renderer) noexcept {
    SDL_FlushRenderer(renderer);
}
void mark(SDL_Renderer* renderer, SDL_Texture* texture, void* owner) noexcept;
[[nodiscard]] void* mark_of(SDL_Renderer* renderer, SDL_Texture* texture) noexcept;
inline int width_of(SDL_Texture* texture) noexcept {
    return texture->w;
}
void fill(SDL_Renderer* renderer, const SDL_Rect& place) noexcept;
void copy(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect& place) noexcept;
[[nodiscard]] bool read_pixels(SDL_Renderer* renderer, void* rgba, int width) noexcept;

class Triangles {
public:
    void draw(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect& clip,
              std::span<const ImDrawVert> vertices, std::span<const ImDrawIdx> indices);

private:
    std::vector<SDL_FColor> colours_; // SDL3 takes them only as floats
};

} // namespace perfring::detail::sdl
