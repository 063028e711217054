#pragma once

#include <perfring/budget.hpp>
#include <perfring/input.h>
#include <perfring/profiler.hpp>

#include <cstdint>
#include <memory>

namespace perfring {

namespace detail {
class OverlayState;
}

enum class OverlayMode : std::uint8_t { off, hud, panel };
enum class Corner : std::uint8_t { top_left, top_right, bottom_left, bottom_right };
/// What a game can place in its own windows. Later releases may add more.
enum class OverlayPart : std::uint8_t { graph, hitches, spans, heap };

struct OverlayConfig {
    OverlayMode mode = OverlayMode::off;
    Corner corner = Corner::top_left; ///< of the HUD, until the player picks another
    /// Rebinds keys and controller chords, as "overlay=F5,tools=Ctrl+F5,save=F6,pad_hud=Back+Y".
    /// PERFRING_KEYS overrides it.
    const char* keys = nullptr;
    /// The file that remembers the HUD's corner and size and the panel's layout, or "none". The
    /// default is among the user's settings. PERFRING_LAYOUT overrides it.
    const char* layout_path = nullptr;
};

/// The HUD and the panel, drawn in the game's own ImGui context while debug tools are on. It is
/// drawn on one thread and given events on one, which need not be the same or the frame thread. The
/// rest is for any thread. The Profiler must outlive it.
class Overlay {
public:
    explicit Overlay(Profiler& profiler, const OverlayConfig& config = {});
    ~Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;

    /// Takes an SDL_Event of SDL2 or SDL3, and acts on the overlay's keys and chords. True if the
    /// game should ignore it.
    template <class SdlEvent>
    bool handle(const SdlEvent& event) noexcept {
        constexpr std::uint32_t KEY_DOWN = 0x300;
        constexpr std::uint32_t KEY_UP = 0x301;
        constexpr std::uint32_t BUTTON_DOWN = 0x651;
        constexpr std::uint32_t BUTTON_UP = 0x652;
        const bool is_button = event.type == BUTTON_DOWN || event.type == BUTTON_UP;
        const bool down = event.type == KEY_DOWN || event.type == BUTTON_DOWN;
        if (!is_button && event.type != KEY_DOWN && event.type != KEY_UP) {
            return false;
        }
        if constexpr (requires { event.gbutton; }) {
            return is_button ? handle_button(static_cast<std::int32_t>(event.gbutton.which),
                                             event.gbutton.button, down)
                             : handle_key(static_cast<std::int32_t>(event.key.key), event.key.mod,
                                          down, event.key.repeat);
        } else {
            return is_button ? handle_button(event.cbutton.which, event.cbutton.button, down)
                             : handle_key(event.key.keysym.sym, event.key.keysym.mod, down,
                                          event.key.repeat != 0);
        }
    }

    /// The same for any other window library, with the numbers in <perfring/input.h>. `controller`
    /// is any number that tells one from another.
    bool handle_key(std::int32_t key, std::uint16_t modifiers, bool down, bool repeat) noexcept;
    bool handle_button(std::int32_t controller, std::uint8_t button, bool down) noexcept;

    /// Between ImGui::NewFrame() and ImGui::Render(). Its time is a span of perfring's own. Once
    /// warm, drawing the HUD does not allocate.
    void draw();
    /// Inside a window of the game's own, whatever the mode. It takes the window's width, and
    /// `height` or else what is left; the graph has a height of its own. What is selected in one
    /// part holds for all.
    void draw_part(OverlayPart part, float height = 0);

    [[nodiscard]] OverlayMode mode() const noexcept;
    void set_mode(OverlayMode mode) noexcept;
    /// The panel checks the budgets of Config::workload, or all of them if none is for it.
    void set_budgets(std::span<const Budget> budgets);
    /// Steps from off to the HUD, to the panel, and to off again.
    void next_mode() noexcept;
    /// Turns debug tools on or off, and says so on screen.
    void toggle_debug_tools() noexcept;
    /// As save_report() does, but of the view itself if the panel is frozen. Says where it went.
    void save() noexcept;

private:
    friend detail::OverlayState* state_of(const Overlay& overlay) noexcept {
        return overlay.state_;
    }

    detail::OverlayState* state_ = nullptr;
};

} // namespace perfring
