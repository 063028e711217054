// What the views ask of an ImGui that is perfring's own. A game's fonts are never touched.
#pragma once

#include <imgui.h>

#include <bitset>
#include <string_view>

namespace perfring::detail {

struct FontWishes {
    /// Every letter of every script would take 100 MB, so each is loaded once it has been met.
    static constexpr std::size_t MOST_LETTERS = 4000;

    /// Those of the current context, or null if it is a game's.
    static FontWishes* current() noexcept;
    void attach_to(ImGuiIO& io) noexcept;

    std::bitset<0x10000> letters;
    std::size_t letters_met = 0;
    unsigned hud_percent = 100;
    ImFont* hud_font = nullptr; ///< of that size, once it has been made
};

/// Call it with text that is about to be drawn.
void wish_for_letters(std::string_view text) noexcept;

} // namespace perfring::detail
