// The overlay's keys and buttons. They are SDL's codes, which its ABI fixes, so SDL is not needed.
#pragma once

#include <perfring/outcome.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace perfring::detail {

enum class Action : std::uint8_t { overlay, tools, save, pad_hud, pad_save };

class KeyBindings {
public:
    KeyBindings();

    /// Takes "overlay=F5,tools=Ctrl+F5", in any letter case; "none" unbinds. All of it or nothing.
    Outcome rebind(std::string_view text);
    [[nodiscard]] std::optional<Action> find(std::int32_t key,
                                             std::uint16_t modifiers) const noexcept;
    /// `buttons` has a bit for each that is down on one controller.
    [[nodiscard]] std::optional<Action> find_chord(std::uint32_t buttons) const noexcept;
    /// As the user wrote it.
    [[nodiscard]] std::string_view name(Action action) const noexcept;

private:
    struct Chord {
        std::int32_t key = 0;
        std::uint16_t modifiers = 0;
        std::uint32_t buttons = 0;
        std::string name{};
    };

    static std::optional<Chord> parse_chord(std::string_view text);
    static std::optional<Chord> parse_buttons(std::string_view text);

    std::array<Chord, 5> chords_{};
};

} // namespace perfring::detail
