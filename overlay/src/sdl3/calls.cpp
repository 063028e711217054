#include "sdl3/calls.hpp"

#include "base/text.hpp"

namespace perfring::detail::sdl {
namespace {

constexpr const char* OWNER_PROPERTY = "perfring.painter";

SDL_FRect in_floats(const SDL_Rect& place) noexcept {
    SDL_FRect floats{};
    SDL_RectToFRect(&place, &floats);
    return floats;
}

} // namespace

InputEvent translate(const SDL_Event& event, std::uint32_t window_id) {
    using enum InputEvent::Kind;
    // Every event that has a window has its id in the same place.
    const auto is_ours = [&] { return event.window.windowID == window_id; };
    switch (event.type) {
    case SDL_EVENT_MOUSE_MOTION:
        return {.kind = motion,
                .is_for_window = is_ours(),
                .position = {event.motion.x, event.motion.y}};
    case SDL_EVENT_WINDOW_MOUSE_LEAVE:
        return {leave, is_ours()};
    case SDL_EVENT_MOUSE_WHEEL:
        return {.kind = wheel, .is_for_window = is_ours(), .wheel = event.wheel.y};
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
        return {click, is_ours(), event.type == SDL_EVENT_MOUSE_BUTTON_DOWN, false,
                event.button.button};
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
        return {.kind = key,
                .is_for_window = is_ours(),
                .down = event.type == SDL_EVENT_KEY_DOWN,
                .repeat = event.key.repeat,
                .key = static_cast<std::int32_t>(event.key.key),
                .scancode = static_cast<std::uint16_t>(event.key.scancode),
                .modifiers = event.key.mod};
    case SDL_EVENT_TEXT_INPUT: {
        InputEvent typed{text, is_ours()};
        const std::size_t room = typed.text.size() - 1;
        utf8_prefix(event.text.text != nullptr ? event.text.text : "", room)
            .copy(typed.text.data(), room);
        return typed;
    }
    case SDL_EVENT_GAMEPAD_BUTTON_DOWN:
    case SDL_EVENT_GAMEPAD_BUTTON_UP:
        return {.kind = pad_button,
                .down = event.type == SDL_EVENT_GAMEPAD_BUTTON_DOWN,
                .button = event.gbutton.button,
                .controller = static_cast<std::int32_t>(event.gbutton.which)};
    default:
        return {};
    }
}

unsigned refresh_hertz(SDL_Window* window) noexcept {
    const SDL_DisplayMode* const mode = SDL_GetCurrentDisplayMode(SDL_GetDisplayForWindow(window));
    return mode != nullptr && mode->refresh_rate > 0
               ? static_cast<unsigned>(std::lround(mode->refresh_rate))
               : 0;
}

ImVec2 pointer() noexcept {
    ImVec2 at;
    SDL_GetMouseState(&at.x, &at.y);
    return at;
}

void suspend(SDL_Window* window, MouseModes& modes) noexcept {
    if (SDL_GetWindowRelativeMouseMode(window)) {
        modes.relative = true;
        SDL_SetWindowRelativeMouseMode(window, false);
    }
    if ((SDL_GetWindowFlags(window) & SDL_WINDOW_MOUSE_GRABBED) != 0) {
        modes.grabbed = true;
        SDL_SetWindowMouseGrab(window, false);
    }
    modes.hidden |= !SDL_CursorVisible();
    SDL_ShowCursor();
}

void restore(SDL_Window* window, const MouseModes& modes) noexcept {
    if (modes.hidden) {
        SDL_HideCursor();
    }
    if (modes.grabbed) {
        SDL_SetWindowMouseGrab(window, true);
    }
    if (modes.relative) {
        SDL_SetWindowRelativeMouseMode(window, true);
    }
}

bool set_text_input(SDL_Window* window, bool on) noexcept {
    if (on && SDL_TextInputActive(window)) {
        return false;
    }
    on ? SDL_StartTextInput(window) : SDL_StopTextInput(window);
    return true;
}

std::string_view name_of(SDL_Renderer* renderer) noexcept {
    const char* const name = SDL_GetRendererName(renderer);
    return name != nullptr ? name : "";
}

bool has_logical_size(SDL_Renderer* renderer) noexcept {
    SDL_RendererLogicalPresentation mode = SDL_LOGICAL_PRESENTATION_DISABLED;
    SDL_GetRenderLogicalPresentation(renderer, nullptr, nullptr, &mode);
    return mode != SDL_LOGICAL_PRESENTATION_DISABLED;
}

void mark(SDL_Renderer* renderer, SDL_Texture*, void* owner) noexcept {
    SDL_SetPointerProperty(SDL_GetRendererProperties(renderer), OWNER_PROPERTY, owner);
}

void* mark_of(SDL_Renderer* renderer, SDL_Texture*) noexcept {
    return SDL_GetPointerProperty(SDL_GetRendererProperties(renderer), OWNER_PROPERTY, nullptr);
}

void fill(SDL_Renderer* renderer, const SDL_Rect& place) noexcept {
    const SDL_FRect floats = in_floats(place);
    SDL_RenderFillRect(renderer, &floats);
}

void copy(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect& place) noexcept {
    const SDL_FRect floats = in_floats(place);
    SDL_RenderTexture(renderer, texture, &floats, &floats);
}

bool read_pixels(SDL_Renderer* renderer, void* rgba, int width) noexcept {
    const std::unique_ptr<SDL_Surface, void (*)(SDL_Surface*)> read(
        SDL_RenderReadPixels(renderer, nullptr), SDL_DestroySurface);
    return read && read->w == width &&
           SDL_ConvertPixels(width, read->h, read->format, read->pixels, read->pitch,
                             SDL_PIXELFORMAT_RGBA32, rgba, 4 * width);
}

void Triangles::draw(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect& clip,
                     std::span<const ImDrawVert> vertices, std::span<const ImDrawIdx> indices) {
    colours_.resize(std::max(colours_.size(), vertices.size()));
    for (const ImDrawIdx index : indices) {
        const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(vertices[index].col);
        colours_[index] = {colour.x, colour.y, colour.z, colour.w};
    }
    SDL_SetRenderClipRect(renderer, &clip);
    constexpr int STRIDE = sizeof(ImDrawVert);
    SDL_RenderGeometryRaw(renderer, texture, &vertices[0].pos.x, STRIDE, colours_.data(),
                          sizeof(SDL_FColor), &vertices[0].uv.x, STRIDE,
                          static_cast<int>(vertices.size()), indices.data(),
                          static_cast<int>(indices.size()), sizeof(ImDrawIdx));
    // The target would keep it.
    SDL_SetRenderClipRect(renderer, nullptr);
}

} // namespace perfring::detail::sdl
