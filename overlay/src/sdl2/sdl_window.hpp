#pragma once

#include "host/input_event.hpp"
#include "host/window.hpp"
#include "sdl2/renderer_painter.hpp"

namespace perfring::detail {

/// An SDL2 window as the overlay sees it. It does not own the window, which may be null.
class SdlWindow final : public HostWindow {
public:
    explicit SdlWindow(SDL_Window* window) noexcept : window_(window) {}

    [[nodiscard]] InputEvent translate(const SDL_Event& event) const;

    bool exists() const noexcept override { return SDL_GetWindowFromID(id_) == window_; }
    ImVec2 size() const noexcept override { return size_from(SDL_GetWindowSize, window_); }
    unsigned refresh_hertz() const noexcept override;
    const char* last_error() const noexcept override { return SDL_GetError(); }
    bool has_pointer() const noexcept override { return SDL_GetMouseFocus() == window_; }
    ImVec2 pointer() const noexcept override;
    bool scales_motion() const noexcept override;
    void suspend(MouseModes& modes) noexcept override;
    void restore(const MouseModes& modes) noexcept override;
    bool set_text_input(bool on) noexcept override;
    void set_clipboard(const char* text) noexcept override { SDL_SetClipboardText(text); }

    CurrentGl current_gl() const noexcept override;
    void make_current(const CurrentGl& gl) noexcept override {
        SDL_GL_MakeCurrent(static_cast<SDL_Window*>(gl.window), gl.context);
    }
    void* find_gl_function(const char* name) const noexcept override {
        return SDL_GL_GetProcAddress(name);
    }
    bool has_gl_extension(const char* name) const noexcept override {
        return SDL_GL_ExtensionSupported(name) == SDL_TRUE;
    }
    ImVec2 gl_pixels() const noexcept override {
        return size_from(SDL_GL_GetDrawableSize, window_);
    }

    const void* renderer() const noexcept override {
        return window_ != nullptr ? SDL_GetRenderer(window_) : nullptr;
    }
    void activate_renderer() noexcept override {
        SDL_DestroyTexture(make_texture(SDL_GetRenderer(window_), 1, 1));
    }
    void flush_renderer() noexcept override { SDL_RenderFlush(SDL_GetRenderer(window_)); }
    Outcome make_painter(Presenter presenter, Profiler& profiler,
                         std::unique_ptr<Painter>& painter) override;

private:
    SDL_Window* window_;
    std::uint32_t id_ = window_ != nullptr ? SDL_GetWindowID(window_) : 0;
};

} // namespace perfring::detail
