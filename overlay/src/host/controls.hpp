#pragma once

#include "host/keys.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace perfring::detail {

/// Turns key and controller events into Actions. It tracks what is held down, so that the game sees
/// both a press and its release, or neither.
class Controls {
public:
    struct Response {
        bool taken = false;
        std::optional<Action> action{};
    };

    Response key(std::int32_t key, std::uint16_t modifiers, bool down, bool repeat) noexcept;
    /// The press that completes a chord is taken. The game has seen the others.
    Response button(std::int32_t controller, std::uint8_t button, bool down) noexcept;

    KeyBindings bindings;
    /// Until there is a report to add a note to, the key for that is the game's.
    std::atomic<bool> takes_note_key = false;

private:
    struct Controller {
        std::int32_t id = 0;
        std::uint32_t held = 0; ///< a bit for each button; with none, the slot is free
        std::uint32_t taken = 0;
    };

    std::int32_t held_key_ = 0;
    std::array<Controller, 16> controllers_{};
};

} // namespace perfring::detail
