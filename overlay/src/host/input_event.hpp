#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>

namespace perfring::detail {

/// One event from a window library, in the only form that the overlay reads. The library's folder
/// translates its own events into these. Keys and buttons have the numbers given in keys.hpp.
struct InputEvent {
    enum class Kind : std::uint8_t { other, motion, leave, wheel, click, key, text, pad_button };

    Kind kind = Kind::other;
    bool is_for_window = false; ///< false if it is for another of the game's windows
    bool down = false;          ///< pressed, and not released
    bool repeat = false;
    std::uint8_t button = 0; ///< of the mouse, where 1 is the left one, or of a controller
    std::int32_t controller = 0;
    std::int32_t key = 0;
    std::uint16_t scancode = 0; ///< the physical key, which pairs a release with its press
    std::uint16_t modifiers = 0;
    ImVec2 position{}; ///< in the window's units
    float wheel = 0;
    std::array<char, 128> text{}; ///< UTF-8, null-terminated
};

} // namespace perfring::detail
