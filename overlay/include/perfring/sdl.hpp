#pragma once

#include <perfring/clock.hpp>
#include <perfring/outcome.hpp>
#include <perfring/overlay.hpp>

#include <memory>
#include <string>

struct SDL_Window;
union SDL_Event;

namespace perfring {

namespace detail {
class SdlState;
}

/// SDL's performance counter, for Config::clock. A span costs more with it than with the default.
[[nodiscard]] PerfClock sdl_clock() noexcept;

/// Counts SDL's own allocations with the game's, through SDL_SetMemoryFunctions. Call it before
/// any other SDL function. It fails, and changes nothing, if SDL already holds memory.
Outcome count_sdl_allocations();

/// The overlay with an ImGui of its own, for an SDL game: link perfring::sdl for SDL2, or
/// perfring::sdl3. It draws as the game does: with the window's SDL_Renderer, or with OpenGL 3.0 or
/// later, where it also times the GPU, or with OpenGL ES 3.2. With none it says why, once, and
/// draws nothing. It belongs to the thread that draws, except that handle() may be on another and
/// the last three functions on any. The Profiler must outlive it, but the window need not.
class SdlOverlay {
public:
    SdlOverlay(Profiler& profiler, SDL_Window* window, const OverlayConfig& config = {});
    ~SdlOverlay();
    SdlOverlay(const SdlOverlay&) = delete;
    SdlOverlay& operator=(const SdlOverlay&) = delete;

    /// Give it every event first. True if the game should ignore this one. The HUD takes only the
    /// overlay's keys, and the game always gets the release of a key or button that it saw pressed.
    bool handle(const SDL_Event& event);
    /// After the game has drawn, before the swap. It leaves the game's state as it found it.
    void draw();
    /// After draw(), before the swap. Saves the window as a PNG at full size, and waits for it.
    Outcome save_screenshot(const std::string& path);

    [[nodiscard]] OverlayMode mode() const noexcept;
    void set_mode(OverlayMode mode) noexcept;
    /// As Overlay::set_budgets().
    void set_budgets(std::span<const Budget> budgets);

private:
    friend detail::SdlState* state_of(const SdlOverlay& overlay) noexcept { return overlay.state_; }

    detail::SdlState* state_ = nullptr;
};

} // namespace perfring
