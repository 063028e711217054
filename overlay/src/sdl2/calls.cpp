#include "sdl2/calls.hpp"

namespace perfring::detail::sdl {

InputEvent translate(const SDL_Event& event, std::uint32_t window_id) {
    using enum InputEvent::Kind;
    // Every event that has a window has its id in the same place.
    const auto is_ours = [&] { return event.window.windowID == window_id; };
    const auto real = [](std::int32_t value) { return static_cast<float>(value); };
    switch (event.type) {
    case SDL_MOUSEMOTION:
        return {.kind = motion,
                .is_for_window = is_ours(),
                .position = {real(event.motion.x), real(event.motion.y)}};
    case SDL_WINDOWEVENT:
        return {event.window.event == SDL_WINDOWEVENT_LEAVE ? leave : other, is_ours()};
    case SDL_MOUSEWHEEL:
        return {.kind = wheel, .is_for_window = is_ours(), .wheel = real(event.wheel.y)};
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return {click, is_ours(), event.type == SDL_MOUSEBUTTONDOWN, false, event.button.button};
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return {.kind = key,
                .is_for_window = is_ours(),
                .down = event.type == SDL_KEYDOWN,
                .repeat = event.key.repeat != 0,
                .key = event.key.keysym.sym,
                .scancode = static_cast<std::uint16_t>(event.key.keysym.scancode),
                .modifiers = event.key.keysym.mod};
    case SDL_TEXTINPUT: {
        InputEvent typed{text, is_ours()};
        std::ranges::copy(event.text.text, typed.text.begin());
        return typed;
    }
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return {.kind = pad_button,
                .down = event.type == SDL_CONTROLLERBUTTONDOWN,
                .button = event.cbutton.button,
                .controller = event.cbutton.which};
    default:
        return {};
    }
}

unsigned refresh_hertz(SDL_Window* window) noexcept {
    const int display = SDL_GetWindowDisplayIndex(window);
    SDL_DisplayMode mode{};
    const bool is_known = display >= 0 && SDL_GetCurrentDisplayMode(display, &mode) == 0;
    return is_known && mode.refresh_rate > 0 ? static_cast<unsigned>(mode.refresh_rate) : 0;
}

ImVec2 pointer() noexcept {
    SDL_Point at{};
    SDL_GetMouseState(&at.x, &at.y);
    return {static_cast<float>(at.x), static_cast<float>(at.y)};
}

void suspend(SDL_Window* window, MouseModes& modes) noexcept {
    if (SDL_GetRelativeMouseMode() == SDL_TRUE) {
        modes.relative = true;
        SDL_SetRelativeMouseMode(SDL_FALSE);
    }
    if ((SDL_GetWindowFlags(window) & SDL_WINDOW_INPUT_GRABBED) != 0) {
        modes.grabbed = true;
        SDL_SetWindowGrab(window, SDL_FALSE);
    }
    modes.hidden |= SDL_ShowCursor(SDL_QUERY) == SDL_DISABLE;
    SDL_ShowCursor(SDL_ENABLE);
}

void restore(SDL_Window* window, const MouseModes& modes) noexcept {
    if (modes.hidden) {
        SDL_ShowCursor(SDL_DISABLE);
    }
    if (modes.grabbed) {
        SDL_SetWindowGrab(window, SDL_TRUE);
    }
    if (modes.relative) {
        SDL_SetRelativeMouseMode(SDL_TRUE);
    }
}

bool set_text_input(SDL_Window*, bool on) noexcept {
    if (on && SDL_IsTextInputActive() == SDL_TRUE) {
        return false;
    }
    on ? SDL_StartTextInput() : SDL_StopTextInput();
    return true;
}

std::string_view name_of(SDL_Renderer* renderer) noexcept {
    SDL_RendererInfo info{};
    return SDL_GetRendererInfo(renderer, &info) == 0 ? info.name : "";
}

bool has_logical_size(SDL_Renderer* renderer) noexcept {
    SDL_Point size{};
    SDL_RenderGetLogicalSize(renderer, &size.x, &size.y);
    return size.x != 0;
}

int width_of(SDL_Texture* texture) noexcept {
    int width = 0;
    SDL_QueryTexture(texture, nullptr, nullptr, &width, nullptr);
    return width;
}

void Triangles::draw(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect& clip,
                     std::span<const ImDrawVert> vertices,
                     std::span<const ImDrawIdx> indices) noexcept {
    SDL_RenderSetClipRect(renderer, &clip);
    const ImDrawVert& first = vertices[0];
    constexpr int STRIDE = sizeof(ImDrawVert);
    SDL_RenderGeometryRaw(renderer, texture, &first.pos.x, STRIDE,
                          reinterpret_cast<const SDL_Color*>(&first.col), STRIDE, &first.uv.x,
                          STRIDE, static_cast<int>(vertices.size()), indices.data(),
                          static_cast<int>(indices.size()), sizeof(ImDrawIdx));
}

} // namespace perfring::detail::sdl
