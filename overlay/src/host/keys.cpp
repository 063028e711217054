#include "host/keys.hpp"

#include "base/arithmetic.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <locale>

namespace perfring::detail {
namespace {

using Named = std::pair<std::string_view, std::int32_t>;

constexpr std::array<std::string_view, 5> ACTIONS = {"overlay", "tools", "save", "pad_hud",
                                                     "pad_save"};
// clang-format off
constexpr std::array<std::string_view, 15> BUTTONS = {
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick",
    "leftshoulder", "rightshoulder", "up", "down", "left", "right"};
// clang-format on
/// Each has two bits, for the left key and the right.
constexpr std::uint16_t SHIFT_BITS = 0x3;
constexpr std::array<Named, 3> MODIFIERS = {
    {{"shift", SHIFT_BITS}, {"ctrl", 0xC0}, {"alt", 0x300}}};
constexpr std::array<Named, 11> KEYS = {{{"none", 0},
                                         {"tab", '\t'},
                                         {"backquote", '`'},
                                         {"delete", 127},
                                         {"scrolllock", USB_KEY + 71},
                                         {"pause", USB_KEY + 72},
                                         {"insert", USB_KEY + 73},
                                         {"home", USB_KEY + 74},
                                         {"pageup", USB_KEY + 75},
                                         {"end", USB_KEY + 77},
                                         {"pagedown", USB_KEY + 78}}};

/// In lower case, and without spaces.
std::string normalized(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (letter != ' ') {
            result += std::tolower(letter, std::locale::classic());
        }
    }
    return result;
}

/// Takes what comes before `separator` off the front of `text`.
std::string_view take_until(std::string_view& text, char separator) noexcept {
    const std::string_view front = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(front.size() + 1, text.size()));
    return front;
}

std::optional<std::int32_t> key_named(const std::string& name) {
    for (unsigned number = 1; number <= 12; ++number) {
        if (name == TextBuffer<8>('f', number).view()) {
            return USB_KEY + 57 + static_cast<std::int32_t>(number);
        }
    }
    if (name.size() == 1 && name[0] > ' ' && name[0] <= '~') {
        return name[0];
    }
    const auto found = std::ranges::find(KEYS, name, &Named::first);
    return found != KEYS.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace

KeyBindings::KeyBindings() {
    static_cast<void>(rebind("overlay=F3,tools=Shift+F3,save=F4,pad_hud=Back+Y,pad_save=Back+X"));
}

std::optional<KeyBindings::Chord> KeyBindings::parse_chord(std::string_view text) {
    Chord chord;
    while (text.find('+') != std::string_view::npos) {
        const auto modifier =
            std::ranges::find(MODIFIERS, normalized(take_until(text, '+')), &Named::first);
        if (modifier == MODIFIERS.end()) {
            return std::nullopt;
        }
        chord.modifiers |= static_cast<std::uint16_t>(modifier->second);
    }
    const std::optional<std::int32_t> key = key_named(normalized(text));
    chord.key = key.value_or(0);
    return key ? std::optional(chord) : std::nullopt;
}

std::optional<KeyBindings::Chord> KeyBindings::parse_buttons(std::string_view text) {
    Chord chord;
    if (normalized(text) == "none") {
        return chord;
    }
    do {
        const auto button = std::ranges::find(BUTTONS, normalized(take_until(text, '+')));
        if (button == BUTTONS.end()) {
            return std::nullopt;
        }
        chord.buttons |= 1U << to_unsigned(button - BUTTONS.begin());
    } while (!text.empty());
    return chord;
}

Outcome KeyBindings::rebind(std::string_view text) {
    auto bindings = bindings_;
    while (!text.empty()) {
        const std::string_view binding = take_until(text, ',');
        std::string_view keys = binding;
        const auto action = std::ranges::find(ACTIONS, normalized(take_until(keys, '=')));
        const bool on_pad = action != ACTIONS.end() && action->starts_with("pad_");
        const std::optional<Chord> chord = on_pad ? parse_buttons(keys) : parse_chord(keys);
        if (action == ACTIONS.end() || !chord) {
            return {std::string(Line('"', Printable{utf8_prefix(binding, 80)},
                                     "\" is not like overlay=F5, tools=Ctrl+F5, save=F6, "
                                     "pad_hud=Back+Y or pad_save=none"))};
        }
        bindings[to_unsigned(action - ACTIONS.begin())] = {*chord, std::string(keys)};
    }
    for (std::size_t first = 0; first < bindings.size(); ++first) {
        const auto& [keys, name] = bindings[first];
        const auto twin =
            std::ranges::find(std::next(bindings.begin(), static_cast<std::ptrdiff_t>(first + 1)),
                              bindings.end(), keys, &Binding::chord);
        if (twin != bindings.end() && (keys.key != 0 || keys.buttons != 0)) {
            return {Line(ACTIONS[first], " and ", ACTIONS[to_unsigned(twin - bindings.begin())],
                         " are both on ", name)
                        .c_str()};
        }
    }
    bindings_ = bindings;
    return {};
}

std::optional<Action> KeyBindings::find(std::int32_t key, std::uint16_t modifiers) const noexcept {
    std::int32_t held = 0;
    for (const Named& modifier : MODIFIERS) {
        held |= (modifiers & modifier.second) != 0 ? modifier.second : 0;
    }
    return key != 0 ? action_of({key, static_cast<std::uint16_t>(held)}) : std::nullopt;
}

std::optional<Action> KeyBindings::find_chord(std::uint32_t buttons) const noexcept {
    return buttons != 0 ? action_of({.buttons = buttons}) : std::nullopt;
}

std::optional<Action> KeyBindings::action_of(const Chord& chord) const noexcept {
    const auto found = std::ranges::find(bindings_, chord, &Binding::chord);
    return found != bindings_.end() ? std::optional(static_cast<Action>(found - bindings_.begin()))
                                    : std::nullopt;
}

bool KeyBindings::is_note_key(std::int32_t key, std::uint16_t modifiers) const noexcept {
    const bool has_shift = (modifiers & SHIFT_BITS) != 0;
    const auto other_way =
        static_cast<std::uint16_t>(has_shift ? modifiers & ~SHIFT_BITS : modifiers | SHIFT_BITS);
    return !find(key, modifiers) && find(key, other_way) == Action::save;
}

std::string KeyBindings::note_key_name() const {
    const auto& [chord, written] = bindings_[static_cast<std::size_t>(Action::save)];
    if (!is_note_key(chord.key, chord.modifiers ^ SHIFT_BITS)) {
        return {};
    }
    return (chord.modifiers & SHIFT_BITS) == 0 ? "Shift+" + written : written + " without Shift";
}

std::string_view KeyBindings::name(Action action) const noexcept {
    return bindings_[static_cast<std::size_t>(action)].name;
}

} // namespace perfring::detail
