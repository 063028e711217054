#pragma once

#include <perfring/overlay.hpp>

#include "../protocol.hpp"

#include <memory>

namespace perfring::attach {

/// The game's main window, with whatever overlay it can have.
class AttachedWindow {
public:
    /// These are results of throttled_from_ms().
    static constexpr std::uint32_t OUT_OF_SIGHT = 0;
    static constexpr std::uint32_t MAY_BE_COVERED = 40;
    /// Nothing is known of it. Xwayland slows a hidden window to one frame a second.
    static constexpr std::uint32_t UNKNOWN = 900;
    static constexpr std::uint32_t IN_SIGHT = UINT32_MAX;

    virtual ~AttachedWindow() = default;

    /// False once the game has destroyed it.
    [[nodiscard]] virtual bool exists() = 0;
    /// A present that takes this long means that the window is hidden, and not that it stutters.
    [[nodiscard]] virtual std::uint32_t throttled_from_ms() = 0;
    virtual void before_present(Present& frame) = 0;
    virtual void after_present() noexcept {}
    /// True if the game is not to see it.
    [[nodiscard]] virtual bool take_event(const SDL_Event&) { return false; }
    [[nodiscard]] virtual OverlayMode mode() const noexcept = 0;
};

/// For GLX, EGL or Vulkan.
[[nodiscard]] std::unique_ptr<AttachedWindow>
attach_below_sdl(const Present& frame, FindFunction find, Profiler& profiler, OverlayMode mode);

// The overlay's library is built with each version of SDL, and with none. Each build has these.

/// The size of an SDL_Event, or 0 in the build that has no SDL.
[[nodiscard]] std::size_t sdl_event_bytes() noexcept;
/// Whether the game has the SDL that this was linked to, and one that can present in that way.
[[nodiscard]] bool sdl_fits(Way way, FindFunction find) noexcept;
/// The SDL_Window that is being presented, or 0 if the overlay cannot draw on it.
[[nodiscard]] std::uintptr_t sdl_window_of(const Present& frame) noexcept;
[[nodiscard]] std::unique_ptr<AttachedWindow> attach_to_sdl(std::uintptr_t window,
                                                            Profiler& profiler, OverlayMode mode);

} // namespace perfring::attach
