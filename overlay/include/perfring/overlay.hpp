#pragma once

#include <perfring/budget.hpp>
#include <perfring/profiler.hpp>

#include <cstdint>
#include <memory>

namespace perfring {

namespace detail {
class OverlayState;
}

enum class OverlayMode : std::uint8_t { off, hud, panel };
enum class Corner : std::uint8_t { top_left, top_right, bottom_left, bottom_right };

struct OverlayConfig {
    OverlayMode mode = OverlayMode::off;
    Corner corner = Corner::top_left; ///< of the HUD
    /// Rebinds keys, as "overlay=F5,tools=Ctrl+F5,save=F6". PERFRING_KEYS overrides it.
    const char* keys = nullptr;
};

/// The HUD and the panel, drawn in the game's own ImGui context while debug tools are on. It
/// belongs to one thread, which need not be the frame thread. The Profiler must outlive it.
class Overlay {
public:
    explicit Overlay(Profiler& profiler, const OverlayConfig& config = {});
    ~Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;

    /// Takes an SDL_Event, and acts on the overlay's keys. True if the game should ignore it. A
    /// game without SDL binds its own keys to next_mode(), toggle_debug_tools() and save().
    template <class SdlEvent>
    bool handle(const SdlEvent& event) noexcept {
        constexpr std::uint32_t KEY_DOWN = 0x300;
        constexpr std::uint32_t KEY_UP = 0x301;
        return (event.type == KEY_DOWN || event.type == KEY_UP) &&
               handle_key(event.key.keysym.sym, event.key.keysym.mod, event.type == KEY_DOWN,
                          event.key.repeat != 0);
    }

    /// Between ImGui::NewFrame() and ImGui::Render(). Its time is a span of perfring's own. Once
    /// warm, drawing the HUD does not allocate.
    void draw();

    [[nodiscard]] OverlayMode mode() const noexcept;
    void set_mode(OverlayMode mode) noexcept;
    /// The panel then shows whether they hold: those of Config::workload, or all if none is.
    void set_budgets(std::span<const Budget> budgets);
    /// Off, HUD, panel, and off again.
    void next_mode() noexcept;
    /// Says on screen what it did.
    void toggle_debug_tools() noexcept;
    /// As save_report() does, but of the view itself if the panel is frozen. Says where it went.
    void save() noexcept;

private:
    friend detail::OverlayState& state_of(const Overlay& overlay) noexcept {
        return *overlay.state_;
    }

    bool handle_key(std::int32_t key, std::uint16_t modifiers, bool down, bool repeat) noexcept;

    std::unique_ptr<detail::OverlayState> state_;
};

} // namespace perfring
