#pragma once

#include "base/non_copyable.hpp"
#include "host/painter.hpp"
#include "host/presenter.hpp"

#include <memory>

namespace perfring::detail {

/// The ways in which a game holds the mouse. The open panel suspends them.
struct MouseModes {
    bool relative = false;
    bool grabbed = false;
    bool hidden = false;
};

/// The OpenGL context that is current on a thread, as the window library's own handles.
struct CurrentGl {
    void* context = nullptr; ///< null if there is none
    void* window = nullptr;
    bool is_on_this_window = false;
};

/// All that the overlay needs from a window library. To support another library, implement this and
/// translate its events into InputEvents. The functions decide nothing: each wraps a call or two.
class HostWindow {
public:
    virtual ~HostWindow() = default;

    /// False once the game has destroyed the window.
    [[nodiscard]] virtual bool exists() const noexcept = 0;
    /// In the window's units, which on a high-density display are larger than pixels. Never 0.
    [[nodiscard]] virtual ImVec2 size() const noexcept = 0;
    /// Of the display that it is on, or 0 if that is not known.
    [[nodiscard]] virtual unsigned refresh_hertz() const noexcept = 0;
    [[nodiscard]] virtual const char* last_error() const noexcept = 0;

    [[nodiscard]] virtual bool has_pointer() const noexcept = 0;
    [[nodiscard]] virtual ImVec2 pointer() const noexcept = 0;
    /// True if motion events are in the game's logical units, and not in the window's.
    [[nodiscard]] virtual bool scales_motion() const noexcept = 0;
    /// Turns every mode off, and sets in `modes` those that were on.
    virtual void suspend(MouseModes& modes) noexcept = 0;
    virtual void restore(const MouseModes& modes) noexcept = 0;
    /// Turns text events on or off. Returns false if they already were.
    virtual bool set_text_input(bool on) noexcept = 0;
    virtual void set_clipboard(const char* text) noexcept = 0;

    [[nodiscard]] virtual CurrentGl current_gl() const noexcept = 0;
    virtual void make_current(const CurrentGl& gl) noexcept = 0;
    [[nodiscard]] virtual void* find_gl_function(const char* name) const noexcept = 0;
    [[nodiscard]] virtual bool has_gl_extension(const char* name) const noexcept = 0;
    [[nodiscard]] virtual ImVec2 gl_pixels() const noexcept = 0;

    /// The library's own 2D renderer for this window, or null. The next two functions need one.
    [[nodiscard]] virtual const void* renderer() const noexcept = 0;
    /// Uses the renderer without drawing, so that it makes its own context current.
    virtual void activate_renderer() noexcept = 0;
    virtual void flush_renderer() noexcept = 0;
    /// Sets `painter`, or says why the window cannot be drawn in that way.
    virtual Outcome make_painter(Presenter presenter, Profiler& profiler,
                                 std::unique_ptr<Painter>& painter) = 0;
};

/// A renderer makes its own OpenGL context current whenever it is used. At the end of its scope,
/// this makes the game's context current again.
class KeptGlContext : NonCopyable {
public:
    explicit KeptGlContext(HostWindow& window) noexcept : window_(window) {}
    ~KeptGlContext() {
        if (kept_.context != nullptr && has_changed()) {
            window_.make_current(kept_);
        }
    }

    [[nodiscard]] bool has_changed() const noexcept {
        return window_.current_gl().context != kept_.context;
    }

private:
    HostWindow& window_;
    CurrentGl kept_ = window_.current_gl();
};

} // namespace perfring::detail
