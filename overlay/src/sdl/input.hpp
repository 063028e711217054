#pragma once

#include "draw/imgui_versions.hpp"

#include <SDL.h>

#include <bitset>
#include <cstdint>
#include <deque>

namespace perfring::detail {

/// Shares the mouse and keyboard between the game and the open panel. It never grabs or captures
/// the mouse, so a stop in a debugger cannot leave it held.
class PanelInput {
public:
    explicit PanelInput(SDL_Window* window) noexcept : window_(window) {}
    ~PanelInput() { set_open(false); }
    PanelInput(const PanelInput&) = delete;
    PanelInput& operator=(const PanelInput&) = delete;

    /// Call it every frame. Opening frees the mouse, and closing gives it back as the game had it.
    void set_open(bool open) noexcept;
    /// True if the game should not see it.
    [[nodiscard]] bool handle(const SDL_Event& event);
    /// Before ImGui's frame. `scale` is pixels to a window's unit.
    void feed(ImGuiIO& io, ImVec2 scale);
    /// After ImGui's frame.
    void take_wishes(const ImGuiIO& io) noexcept;

private:
    [[nodiscard]] bool takes_mouse() const noexcept { return over_panel_ || was_relative_; }
    /// False if nothing more may be fed in this frame.
    bool feed_event(ImGuiIO& io, const SDL_Event& event, ImVec2 scale);
    void set_typing(bool typing) noexcept;

    SDL_Window* window_;
    std::deque<SDL_Event> waiting_;
    bool open_ = false;
    bool fresh_ = false;
    bool over_panel_ = false;
    bool typing_ = false;
    bool started_text_input_ = false;
    /// Presses that the game did not see, whose releases it must not see either.
    std::bitset<SDL_NUM_SCANCODES> taken_keys_;
    std::bitset<256> taken_buttons_;

    bool was_relative_ = false;
    bool was_grabbed_ = false;
    bool was_hidden_ = false;
};

} // namespace perfring::detail
