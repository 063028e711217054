// The tests of SdlOverlay are written for SDL2. This lets the same ones run on SDL3.
#pragma once

#if !defined(PERFRING_SDL3)

#include <SDL.h>
#include <SDL_opengl.h>

#include <string_view>

#define SDL_RENDERERS "opengl", "opengles2", "software"

inline SDL_Event key_event(std::uint32_t type, SDL_Keycode code) {
    return {.key = {.type = type, .keysym = {SDL_GetScancodeFromKey(code), code}}};
}
inline SDL_Event motion_event(int x, int y) {
    return {.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}};
}
inline SDL_Event pad_event(std::uint32_t type, std::uint8_t button) {
    return {.cbutton = {.type = type, .button = button}};
}
/// Null means the default.
inline SDL_Renderer* make_renderer(SDL_Window* window, const char* name = nullptr) {
    int driver = name != nullptr ? 0 : -1;
    for (SDL_RendererInfo info{}; name != nullptr && SDL_GetRenderDriverInfo(driver, &info) == 0 &&
                                  std::string_view(info.name) != name;) {
        ++driver;
    }
    return SDL_CreateRenderer(window, driver, 0);
}

#else

#define SDL_ENABLE_OLD_NAMES
#include <SDL3/SDL.h>
#include <SDL3/SDL_opengl.h>

// Its `vulkan` renderer crashes in Debian 12's driver.
#define SDL_RENDERERS "opengl", "opengles2", "software", "gpu"

inline SDL_Event key_event(std::uint32_t type, SDL_Keycode code) {
    return {.key = {.type = static_cast<SDL_EventType>(type),
                    .scancode = SDL_GetScancodeFromKey(code, nullptr),
                    .key = code}};
}
inline SDL_Event motion_event(int x, int y) {
    return {.motion = {.type = SDL_EVENT_MOUSE_MOTION,
                       .x = static_cast<float>(x),
                       .y = static_cast<float>(y)}};
}
inline SDL_Event pad_event(std::uint32_t type, std::uint8_t button) {
    return {.gbutton = {.type = static_cast<SDL_EventType>(type), .button = button}};
}
inline SDL_Renderer* make_renderer(SDL_Window* window, const char* name = nullptr) {
    return SDL_CreateRenderer(window, name);
}

/// The tests have one window at a time.
inline SDL_Window* only_window = nullptr;
enum : std::int8_t { SDL_QUERY = -1, SDL_DISABLE, SDL_ENABLE };

inline int show_cursor(int how) {
    if (how != SDL_QUERY) {
        how == SDL_ENABLE ? SDL_ShowCursor() : SDL_HideCursor();
    }
    return SDL_CursorVisible() ? SDL_ENABLE : SDL_DISABLE;
}
inline void get_mouse_state(int* x, int* y) {
    SDL_FPoint at{};
    SDL_GetMouseState(&at.x, &at.y);
    *x = static_cast<int>(at.x);
    *y = static_cast<int>(at.y);
}

#undef SDL_RenderGetLogicalSize
#undef SDL_RenderSetLogicalSize
#undef SDL_WINDOW_INPUT_GRABBED
#define SDL_WarpMouseInWindow(window, x, y)                                                        \
    SDL_WarpMouseInWindow(window, static_cast<float>(x), static_cast<float>(y))
#define SDL_Init(what) (SDL_Init(what) ? 0 : -1)
#define SDL_CreateWindow(title, x, y, w, h, flags)                                                 \
    (only_window = SDL_CreateWindow(title, w, h, flags))
#define SDL_GL_MakeCurrent(window, context) (SDL_GL_MakeCurrent(window, context) ? 0 : -1)
#define SDL_GL_GetDrawableSize SDL_GetWindowSizeInPixels
#define SDL_ShowCursor show_cursor
#define SDL_GetMouseState get_mouse_state
#define SDL_SetRelativeMouseMode(on) (SDL_SetWindowRelativeMouseMode(only_window, on) ? 0 : -1)
#define SDL_GetRelativeMouseMode() SDL_GetWindowRelativeMouseMode(only_window)
#define SDL_WINDOW_INPUT_GRABBED SDL_WINDOW_MOUSE_GRABBED
#define SDL_RenderGetLogicalSize(renderer, w, h)                                                   \
    SDL_GetRenderLogicalPresentation(renderer, w, h, nullptr)
#define SDL_RenderSetLogicalSize(renderer, w, h)                                                   \
    SDL_SetRenderLogicalPresentation(renderer, w, h, SDL_LOGICAL_PRESENTATION_LETTERBOX)

#endif

inline SDL_Event click_event(std::uint32_t type) {
    SDL_Event event{type};
    event.button.button = SDL_BUTTON_LEFT;
    return event;
}
