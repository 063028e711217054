#pragma once

#include "host/input_event.hpp"
#include "host/window.hpp"

#include <bitset>
#include <deque>
#include <mutex>
#include <thread>

namespace perfring::detail {

/// Shares the mouse and keyboard between the game and the open panel, and queues the panel's events
/// for ImGui. It never grabs the mouse, so a stop in a debugger cannot leave it held. handle() may
/// be on another thread than the rest. The window's modes then change there, at its next event.
class PanelInput {
public:
    explicit PanelInput(HostWindow& window) : window_(window) {}
    ~PanelInput();

    /// Call it every frame. Opening frees the mouse, and closing gives it back as the game had it.
    void set_open(bool open);
    /// True if the game should not see the event.
    [[nodiscard]] bool handle(const InputEvent& event);
    /// Whether feed() has events to give.
    [[nodiscard]] bool has_events() noexcept;
    /// Before ImGui's frame. `pixels` is the window's size.
    void feed(ImGuiIO& io, ImVec2 pixels);
    /// After ImGui's frame: notes whether ImGui wants the next mouse and key events.
    void note_focus(const ImGuiIO& io) noexcept;
    /// Puts text on the clipboard, now or at the next event.
    void copy(std::string text);

private:
    [[nodiscard]] bool takes(const InputEvent& event) noexcept;
    /// False if nothing more may be fed in this frame.
    bool feed_event(ImGuiIO& io, const InputEvent& event, ImVec2 scale);
    /// These change the window, so they are for the thread that has the events.
    void update_mouse_modes();
    void update_text_input() noexcept;
    void update_clipboard() noexcept;

    HostWindow& window_;
    std::mutex mutex_;
    std::thread::id event_thread_ = std::this_thread::get_id();
    std::deque<InputEvent> waiting_;
    std::string to_copy_;
    MouseModes games_modes_; // those that are suspended
    bool mouse_is_freed_ = false;
    bool open_ = false;
    bool just_opened_ = false;
    bool over_panel_ = false;
    bool typing_ = false;
    bool started_text_input_ = false;
    /// Presses that the game did not see, whose releases it must not see either.
    std::bitset<512> taken_keys_;
    std::bitset<256> taken_buttons_;
};

} // namespace perfring::detail
