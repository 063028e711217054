#include "ui/draw/own_screen.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {

void request_letters(std::string_view text) {
    const bool is_ascii = std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
    OwnScreen* const screen = is_ascii ? nullptr : OwnScreen::current;
    while (screen != nullptr && !text.empty()) {
        const char32_t letter = take_character(text);
        if (letter > '~' && letter < screen->letters_met.size() && !screen->letters_met[letter]) {
            screen->letters_met.set(letter);
            screen->letters_to_load.push_back(letter);
        }
    }
}

bool claim_box(const Box& box) noexcept {
    OwnScreen* const screen = OwnScreen::current;
    if (screen == nullptr) {
        return true;
    }
    const bool hides_something = std::ranges::any_of(
        screen->boxes.items(), [&](const Box& earlier) { return !overlap(box, earlier).empty(); });
    screen->boxes.add(
        {std::round(box.left), std::round(box.top), std::round(box.right), std::round(box.bottom)});
    return hides_something;
}

void copy_to_clipboard(const std::string& text) {
    if (OwnScreen::current != nullptr) {
        OwnScreen::current->to_copy = text;
    } else {
        ImGui::SetClipboardText(text.c_str());
    }
}

} // namespace perfring::detail
