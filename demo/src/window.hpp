#pragma once

#include <SDL.h>

namespace demo {

/// SDL, a window and its OpenGL 3.3 context. With no display it draws off screen.
class Window {
public:
    /// Throws if there is no OpenGL.
    explicit Window(bool headless);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] SDL_Window* get() const noexcept { return window_; }
    [[nodiscard]] bool has_display() const noexcept { return has_display_; }
    [[nodiscard]] SDL_Point pixels() const noexcept;
    void present() const noexcept;

private:
    SDL_Window* window_ = nullptr;
    SDL_GLContext context_ = nullptr;
    bool has_display_ = false;
};

} // namespace demo
