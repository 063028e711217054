#pragma once

#include "host/input_event.hpp"

#include <xcb/xcb.h>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace perfring::attach {

/// Watches one of the game's X windows through a connection of its own. So the game's connection
/// and its events are untouched, and an error here cannot end it. Only the constructor waits.
class XWindow {
public:
    /// If there is no such window, as on Wayland, is_known() is false.
    explicit XWindow(std::uint32_t id);

    /// Catches up with what has happened. The game gets the same keys.
    void update(const std::function<void(const detail::InputEvent&)>& take_key);

    [[nodiscard]] bool is_known() const noexcept { return connection_ != nullptr; }
    /// Whether it is unmapped, or has been at any time since the last call.
    [[nodiscard]] bool take_was_unmapped() noexcept;

    ImVec2 pixels{1, 1};
    bool is_destroyed = false;
    bool is_covered = false;

private:
    struct Layer {
        xcb_window_t id = 0;
        bool is_unmapped = false;
    };

    void listen();
    void note_mapping(xcb_window_t window, bool is_unmapped) noexcept;
    void note_parent(xcb_window_t window, xcb_window_t parent);
    void read_keyboard();
    [[nodiscard]] detail::InputEvent translate(const xcb_key_press_event_t& key, bool down);

    std::uint32_t id_;
    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_;
    /// The window, and then those around it, such as a window manager's frame.
    std::vector<Layer> layers_;
    bool was_unmapped_ = false;
    std::array<std::int32_t, 256> keys_{}; // by X's key code
    std::uint8_t pressed_key_ = 0;         // the last one
    std::optional<std::uint32_t> released_at_ms_;
};

} // namespace perfring::attach
