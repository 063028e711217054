#include "sdl/sdl_window.hpp"

#include "gl/gl_painter.hpp"

namespace perfring::detail {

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
    if (presenter == Presenter::surface) {
        painter = std::make_unique<SurfacePainter>(surface);
        return {};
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
