#include "attached_window.hpp"
#include "gl_window.hpp"
#include "host/window_overlay.hpp"

namespace perfring::attach {
namespace {

/// A window whose events cannot be kept from the game. With OpenGL it has the HUD and the overlay's
/// keys, but no panel. With Vulkan it has nothing.
class PlainWindow final : public AttachedWindow {
public:
    PlainWindow(const Present& frame, FindFunction find, Profiler& profiler, OverlayMode mode)
        : profiler_(profiler), first_mode_(std::min(mode, OverlayMode::hud)),
          window_(frame.x_window) {
        if (frame.way != Way::vulkan) {
            gl_.emplace(frame, find, window_);
        }
    }
    ~PlainWindow() override {
        if (overlay_ && !overlay_->state.end()) {
            detail::os::keep_for_ever(overlay_.release());
        }
    }

    bool exists() override {
        window_.update([&](const detail::InputEvent& key) {
            static_cast<void>(overlay_ && overlay_->handle(key));
        });
        return !window_.is_destroyed;
    }
    std::uint32_t throttled_from_ms() override {
        if (!window_.is_known()) {
            return UNKNOWN;
        }
        // A game may present nothing at all between being minimised and being restored.
        if (window_.take_was_unmapped()) {
            return OUT_OF_SIGHT;
        }
        return window_.is_covered ? MAY_BE_COVERED : IN_SIGHT;
    }
    void before_present(Present&) override {
        if (!gl_ || !gl_->can_be_drawn_on()) {
            return;
        }
        if (!overlay_) {
            overlay_ = std::make_unique<detail::WindowOverlay>(profiler_, *gl_,
                                                               OverlayConfig{.mode = first_mode_});
            overlay_->state.has_pointer_and_text = false;
        }
        overlay_->draw();
    }
    [[nodiscard]] OverlayMode mode() const noexcept override {
        return overlay_ ? overlay_->state.mode() : first_mode_;
    }

private:
    Profiler& profiler_;
    OverlayMode first_mode_;
    XWindow window_;
    std::optional<GlWindow> gl_;
    std::unique_ptr<detail::WindowOverlay> overlay_;
};

} // namespace

std::unique_ptr<AttachedWindow> attach_below_sdl(const Present& frame, FindFunction find,
                                                 Profiler& profiler, OverlayMode mode) {
    // Only once.
    if (static constinit bool has_said = false;
        frame.way == Way::vulkan && !std::exchange(has_said, true)) {
        detail::os::print_quietly(
            "perfring-attach: the game uses Vulkan, so there is no HUD; it is being "
            "recorded, and the summary comes at the end\n");
    }
    return std::make_unique<PlainWindow>(frame, find, profiler, mode);
}

} // namespace perfring::attach
