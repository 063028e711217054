#include "gl_window.hpp"

#include "gl/gl_painter.hpp"

#include <bit>

namespace perfring::attach {
namespace {

constexpr int EGL_HEIGHT = 0x3056;
constexpr int EGL_WIDTH = 0x3057;
constexpr int EGL_DRAW = 0x3059;
constexpr unsigned GL_EXTENSIONS = 0x1F03;
constexpr unsigned GL_NUM_EXTENSIONS = 0x821D;

template <class Function>
void set_to(Function*& function, void* address) noexcept {
    function = reinterpret_cast<Function*>(address);
}

} // namespace

GlWindow::GlWindow(const Present& frame, FindFunction find, const XWindow& window) noexcept
    : frame_(frame), window_(window) {
    const bool is_egl = frame.way == Way::egl;
    find_function_ =
        reinterpret_cast<FindFunction>(find(is_egl ? "eglGetProcAddress" : "glXGetProcAddressARB"));
    set_to(current_context_, find(is_egl ? "eglGetCurrentContext" : "glXGetCurrentContext"));
    set_to(current_target_, find(is_egl ? "eglGetCurrentSurface" : "glXGetCurrentDrawable"));
    set_to(query_surface_, is_egl ? find("eglQuerySurface") : nullptr);
}

bool GlWindow::can_be_drawn_on() const noexcept {
    return find_function_ != nullptr && current_context_ != nullptr && current_target_ != nullptr &&
           (query_surface_ != nullptr || window_.is_known()) && current_gl().is_on_this_window;
}

detail::CurrentGl GlWindow::current_gl() const noexcept {
    const std::uintptr_t target = current_target_(EGL_DRAW);
    return {current_context_(), std::bit_cast<void*>(target), target == frame_.target};
}

bool GlWindow::has_gl_extension(const char* name) const noexcept {
    void (*get)(unsigned, int*) = nullptr;
    const char* (*text_at)(unsigned, int) = nullptr;
    set_to(get, find_function_("glGetIntegerv"));
    set_to(text_at, find_function_("glGetStringi"));
    int count = 0;
    get(GL_NUM_EXTENSIONS, &count);
    while (count > 0 && std::string_view(text_at(GL_EXTENSIONS, count - 1)) != name) {
        --count;
    }
    return count > 0;
}

ImVec2 GlWindow::gl_pixels() const noexcept {
    // GLX would ask the X server each time, and may end the game with an error.
    if (window_.is_known()) {
        return window_.pixels;
    }
    int width = 1;
    int height = 1;
    query_surface_(frame_.source, frame_.target, EGL_WIDTH, &width);
    query_surface_(frame_.source, frame_.target, EGL_HEIGHT, &height);
    return {static_cast<float>(std::max(width, 1)), static_cast<float>(std::max(height, 1))};
}

Outcome GlWindow::make_painter(detail::Presenter, Profiler& profiler,
                               std::unique_ptr<detail::Painter>& painter) {
    auto gl = std::make_unique<detail::GlPainter>(*this);
    Outcome started = gl->start(&profiler);
    painter = started ? std::move(gl) : nullptr;
    return started;
}

} // namespace perfring::attach
