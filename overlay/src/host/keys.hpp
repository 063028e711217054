// Keys, modifiers and controller buttons have SDL's numbers throughout the overlay, since
// Overlay::handle_key() takes those. A key is its character, or else USB_KEY plus its USB usage id.
#pragma once

#include <perfring/outcome.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace perfring::detail {

inline constexpr std::int32_t USB_KEY = 1 << 30;

enum class Action : std::uint8_t { overlay, tools, save, pad_hud, pad_save, note };

/// Which key or controller chord does each Action. It starts with the defaults.
class KeyBindings {
public:
    KeyBindings();

    /// Takes "overlay=F5,tools=Ctrl+F5" in any case; "none" unbinds. An error changes nothing.
    Outcome rebind(std::string_view text);
    [[nodiscard]] std::optional<Action> find(std::int32_t key,
                                             std::uint16_t modifiers) const noexcept;
    /// `buttons` has a bit for each that is down on one controller.
    [[nodiscard]] std::optional<Action> find_chord(std::uint32_t buttons) const noexcept;
    /// Whether it is the key for saving with Shift the other way, which adds a note to the report.
    [[nodiscard]] bool is_note_key(std::int32_t key, std::uint16_t modifiers) const noexcept;
    /// "Shift+F4", or empty if saving has no key, or another action has that one.
    [[nodiscard]] std::string note_key_name() const;
    /// The action's key or chord, as the user wrote it.
    [[nodiscard]] std::string_view name(Action action) const noexcept;

private:
    struct Chord {
        std::int32_t key = 0;
        std::uint16_t modifiers = 0;
        std::uint32_t buttons = 0;
        bool operator==(const Chord&) const = default;
    };
    struct Binding {
        Chord chord;
        std::string name;
    };

    static std::optional<Chord> parse_chord(std::string_view text);
    static std::optional<Chord> parse_buttons(std::string_view text);
    [[nodiscard]] std::optional<Action> action_of(const Chord& chord) const noexcept;

    std::array<Binding, 5> bindings_{}; // by Action, without the last
};

} // namespace perfring::detail
