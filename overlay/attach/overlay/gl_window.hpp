#pragma once

#include "../protocol.hpp"
#include "host/window.hpp"
#include "x_window.hpp"

namespace perfring::attach {

/// A GLX drawable or an EGL surface, as the overlay sees it. Its mouse and its text are out of
/// reach.
class GlWindow final : public detail::HostWindow {
public:
    /// `window` must outlive it.
    GlWindow(const Present& frame, FindFunction find, const XWindow& window) noexcept;

    /// Whether the calling thread's context draws on it, and its size can be told.
    [[nodiscard]] bool can_be_drawn_on() const noexcept;

    bool exists() const noexcept override { return !window_.is_destroyed; }
    ImVec2 size() const noexcept override { return gl_pixels(); }
    unsigned refresh_hertz() const noexcept override { return 0; }
    const char* last_error() const noexcept override { return ""; }
    bool has_pointer() const noexcept override { return false; }
    ImVec2 pointer() const noexcept override { return {}; }
    bool scales_motion() const noexcept override { return false; }
    void suspend(detail::MouseModes&) noexcept override {}
    void restore(const detail::MouseModes&) noexcept override {}
    bool set_text_input(bool) noexcept override { return false; }
    void set_clipboard(const char*) noexcept override {}

    detail::CurrentGl current_gl() const noexcept override;
    /// Only a renderer would have changed the context.
    void make_current(const detail::CurrentGl&) noexcept override {}
    void* find_gl_function(const char* name) const noexcept override {
        return find_function_(name);
    }
    bool has_gl_extension(const char* name) const noexcept override;
    ImVec2 gl_pixels() const noexcept override;

    const void* renderer() const noexcept override { return nullptr; }
    void activate_renderer() noexcept override {}
    void flush_renderer() noexcept override {}
    Outcome make_painter(detail::Presenter, Profiler& profiler,
                         std::unique_ptr<detail::Painter>& painter) override;

private:
    const Present frame_;
    const XWindow& window_;
    FindFunction find_function_ = nullptr;
    void* (*current_context_)() = nullptr;
    std::uintptr_t (*current_target_)(int which) = nullptr; // GLX's takes no argument
    unsigned (*query_surface_)(std::uintptr_t display, std::uintptr_t surface, int what,
                               int* value) = nullptr;
};

} // namespace perfring::attach
