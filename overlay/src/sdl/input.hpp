#pragma once

#include "draw/imgui_versions.hpp"

#include <SDL.h>

#include <bitset>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>

namespace perfring::detail {

/// Shares the mouse and keyboard between the game and the open panel. It never grabs or captures
/// the mouse, so a stop in a debugger cannot leave it held. handle() may be on another thread than
/// the rest, and SDL's modes are then changed there, at its next event.
class PanelInput {
public:
    explicit PanelInput(SDL_Window* window) noexcept
        : window_(window), window_id_(window != nullptr ? SDL_GetWindowID(window) : 0) {}
    ~PanelInput();
    PanelInput(const PanelInput&) = delete;
    PanelInput& operator=(const PanelInput&) = delete;

    /// Call it every frame. Opening frees the mouse, and closing gives it back as the game had it.
    void set_open(bool open);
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
    /// These two change SDL's modes.
    void free_or_restore_mouse();
    void follow_typing() noexcept;

    SDL_Window* window_;
    std::uint32_t window_id_;
    std::mutex mutex_;
    std::thread::id event_thread_ = std::this_thread::get_id();
    bool mouse_is_freed_ = false;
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
