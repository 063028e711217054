#include "window.hpp"

#include "opengl.hpp"

#include <stdexcept>
#include <string>
#include <string_view>

namespace demo {
namespace {

[[noreturn]] void give_up(const std::string& what) {
    const std::string why = what + ": " + SDL_GetError();
    SDL_Quit();
    throw std::runtime_error(why);
}

bool names_a_display() noexcept {
#if defined(__linux__)
    // Trying without one makes the display libraries print errors of their own.
    return SDL_getenv("DISPLAY") != nullptr || SDL_getenv("WAYLAND_DISPLAY") != nullptr ||
           SDL_getenv("SDL_VIDEODRIVER") != nullptr;
#else
    return true;
#endif
}

} // namespace

Window::Window(bool headless) {
    if (headless || !names_a_display() || SDL_Init(SDL_INIT_VIDEO) != 0) {
        SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
        if (SDL_Init(SDL_INIT_VIDEO) != 0) {
            give_up("SDL has no video");
        }
    }
    has_display_ = std::string_view(SDL_GetCurrentVideoDriver()) != "offscreen";
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window_ =
        SDL_CreateWindow("perfring demo", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    context_ = window_ != nullptr ? SDL_GL_CreateContext(window_) : nullptr;
    if (context_ == nullptr) {
        give_up("there is no OpenGL 3.3");
    }
    load_opengl();
    // The game has a limiter of its own, so that it runs alike on every display.
    SDL_GL_SetSwapInterval(0);
}

Window::~Window() {
    SDL_GL_DeleteContext(context_);
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

SDL_Point Window::pixels() const noexcept {
    SDL_Point size{};
    SDL_GL_GetDrawableSize(window_, &size.x, &size.y);
    return size;
}

void Window::present() const noexcept {
    SDL_GL_SwapWindow(window_);
    if (!has_display_) {
        // Off screen, the swap does not wait for the picture.
        static const auto finish = reinterpret_cast<void (*)()>(SDL_GL_GetProcAddress("glFinish"));
        finish();
    }
}

} // namespace demo
