#pragma once

#include "host/input_event.hpp"
#include "host/window.hpp"
#include "sdl/renderer_painter.hpp"
#include "sdl/surface_painter.hpp"

namespace perfring::detail {

/// An SDL window as the overlay sees it. It does not own the window, which may be null.
class SdlWindow final : public HostWindow {
public:
    explicit SdlWindow(SDL_Window* window) noexcept : window_(window) {}

    [[nodiscard]] InputEvent translate(const SDL_Event& event) const {
        return sdl::translate(event, id_);
    }

    bool exists() const noexcept override { return SDL_GetWindowFromID(id_) == window_; }
    ImVec2 size() const noexcept override { return size_from(SDL_GetWindowSize, window_); }
    unsigned refresh_hertz() const noexcept override { return sdl::refresh_hertz(window_); }
    const char* last_error() const noexcept override { return SDL_GetError(); }
    bool has_pointer() const noexcept override { return SDL_GetMouseFocus() == window_; }
    ImVec2 pointer() const noexcept override { return sdl::pointer(); }
    bool scales_motion() const noexcept override {
        return renderer() != nullptr && sdl::has_logical_size(SDL_GetRenderer(window_));
    }
    void suspend(MouseModes& modes) noexcept override { sdl::suspend(window_, modes); }
    void restore(const MouseModes& modes) noexcept override { sdl::restore(window_, modes); }
    bool set_text_input(bool on) noexcept override { return sdl::set_text_input(window_, on); }
    void set_clipboard(const char* text) noexcept override { SDL_SetClipboardText(text); }

    CurrentGl current_gl() const noexcept override;
    void make_current(const CurrentGl& gl) noexcept override {
        SDL_GL_MakeCurrent(static_cast<SDL_Window*>(gl.window),
                           static_cast<SDL_GLContext>(gl.context));
    }
    void* find_gl_function(const char* name) const noexcept override {
        return reinterpret_cast<void*>(SDL_GL_GetProcAddress(name));
    }
    bool has_gl_extension(const char* name) const noexcept override {
        return static_cast<bool>(SDL_GL_ExtensionSupported(name));
    }
    ImVec2 gl_pixels() const noexcept override { return size_from(sdl::get_pixels, window_); }

    const void* renderer() const noexcept override {
        return window_ != nullptr ? SDL_GetRenderer(window_) : nullptr;
    }
    void activate_renderer() noexcept override {
        SDL_DestroyTexture(make_texture(SDL_GetRenderer(window_), 1, 1));
    }
    void flush_renderer() noexcept override { sdl::flush(SDL_GetRenderer(window_)); }
    Outcome make_painter(Presenter presenter, Profiler& profiler,
                         std::unique_ptr<Painter>& painter) override;

    WindowSurface surface; ///< for Presenter::surface

private:
    SDL_Window* window_;
    std::uint32_t id_ = window_ != nullptr ? SDL_GetWindowID(window_) : 0;
};

} // namespace perfring::detail
