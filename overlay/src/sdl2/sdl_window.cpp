#include "sdl2/sdl_window.hpp"

#include "gl/gl_painter.hpp"

namespace perfring::detail {

InputEvent SdlWindow::translate(const SDL_Event& event) const {
    using enum InputEvent::Kind;
    // Every event that has a window has its id in the same place.
    const auto is_ours = [&] { return event.window.windowID == id_; };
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
    case SDL_TEXTINPUT:
        return {.kind = text, .is_for_window = is_ours(), .text = std::to_array(event.text.text)};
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

unsigned SdlWindow::refresh_hertz() const noexcept {
    const int display = SDL_GetWindowDisplayIndex(window_);
    SDL_DisplayMode mode{};
    const bool is_known = display >= 0 && SDL_GetCurrentDisplayMode(display, &mode) == 0;
    return is_known && mode.refresh_rate > 0 ? static_cast<unsigned>(mode.refresh_rate) : 0;
}

ImVec2 SdlWindow::pointer() const noexcept {
    SDL_Point at{};
    SDL_GetMouseState(&at.x, &at.y);
    return {static_cast<float>(at.x), static_cast<float>(at.y)};
}

bool SdlWindow::scales_motion() const noexcept {
    SDL_Point logical_size{};
    if (SDL_Renderer* const scaler = SDL_GetRenderer(window_)) {
        SDL_RenderGetLogicalSize(scaler, &logical_size.x, &logical_size.y);
    }
    return logical_size.x != 0;
}

void SdlWindow::suspend(MouseModes& modes) noexcept {
    if (SDL_GetRelativeMouseMode() == SDL_TRUE) {
        modes.relative = true;
        SDL_SetRelativeMouseMode(SDL_FALSE);
    }
    if ((SDL_GetWindowFlags(window_) & SDL_WINDOW_INPUT_GRABBED) != 0) {
        modes.grabbed = true;
        SDL_SetWindowGrab(window_, SDL_FALSE);
    }
    modes.hidden |= SDL_ShowCursor(SDL_QUERY) == SDL_DISABLE;
    SDL_ShowCursor(SDL_ENABLE);
}

void SdlWindow::restore(const MouseModes& modes) noexcept {
    if (modes.hidden) {
        SDL_ShowCursor(SDL_DISABLE);
    }
    if (modes.grabbed) {
        SDL_SetWindowGrab(window_, SDL_TRUE);
    }
    if (modes.relative) {
        SDL_SetRelativeMouseMode(SDL_TRUE);
    }
}

bool SdlWindow::set_text_input(bool on) noexcept {
    if (on && SDL_IsTextInputActive() == SDL_TRUE) {
        return false;
    }
    on ? SDL_StartTextInput() : SDL_StopTextInput();
    return true;
}

CurrentGl SdlWindow::current_gl() const noexcept {
    SDL_GLContext context = SDL_GL_GetCurrentContext();
    SDL_Window* const window = context != nullptr ? SDL_GL_GetCurrentWindow() : nullptr;
    return {context, window, context != nullptr && window == window_};
}

Outcome SdlWindow::make_painter(Presenter presenter, Profiler& profiler,
                                std::unique_ptr<Painter>& painter) {
    if (window_ == nullptr) {
        return {"it was given no window"};
    }
    if (presenter == Presenter::renderer) {
        painter = std::make_unique<RendererPainter>(window_, *this);
        return painter->is_usable() ? Outcome{} : Outcome{SDL_GetError()};
    }
    auto gl = std::make_unique<GlPainter>(*this);
    if (const Outcome started = gl->start(&profiler); !started) {
        return {(renderer() == nullptr ? "the window has no SDL_Renderer, and " : "") +
                started.error};
    }
    painter = std::move(gl);
    return {};
}

} // namespace perfring::detail
