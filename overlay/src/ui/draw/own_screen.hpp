#pragma once

#include "base/fixed_list.hpp"
#include "ui/draw/canvas.hpp"

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

/// What the UI asks of an ImGui context that is perfring's own. A game's context has none: its
/// fonts are never touched, and its backend does the drawing.
struct OwnScreen {
    /// That of the current ImGui context, or null if it is a game's.
    static inline OwnScreen* current = nullptr;

    /// All that this frame draws on, in whole pixels: the panel, the HUD, a notice, a note and a
    /// tooltip. The owner fills them with the surface's colour, and shows nothing outside them.
    FixedList<Box, 5> boxes;
    /// Every letter of every script would take 100 MB, so each is loaded once it has been met.
    std::bitset<0x10000> letters_met;
    std::vector<char32_t> letters_to_load;
    ImFont* hud_font = nullptr; ///< null if the panel's font is to be scaled
    std::string to_copy;        ///< for the clipboard
};

/// Call it with text that is about to be drawn.
void request_letters(std::string_view text);
/// Adds a box to the frame's. Returns true if what is there already would show through: the box
/// overlaps an earlier one, or the context is the game's.
bool claim_box(const Box& box) noexcept;
void copy_to_clipboard(const std::string& text);

} // namespace perfring::detail
