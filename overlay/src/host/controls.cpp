#include "host/controls.hpp"

#include <algorithm>

namespace perfring::detail {

Controls::Response Controls::key(std::int32_t key, std::uint16_t modifiers, bool down,
                                 bool repeat) noexcept {
    if (!down || repeat) {
        // Only what follows a press that the overlay took.
        const bool ours = key != 0 && key == held_key_;
        held_key_ = ours && !down ? 0 : held_key_;
        return {ours};
    }
    const bool is_note = takes_note_key.load() && bindings.is_note_key(key, modifiers);
    const std::optional<Action> action = is_note ? Action::note : bindings.find(key, modifiers);
    if (action || key == held_key_) {
        held_key_ = action ? key : 0;
    }
    return {action.has_value(), action};
}

Controls::Response Controls::button(std::int32_t controller, std::uint8_t button,
                                    bool down) noexcept {
    auto pad = std::ranges::find(controllers_, controller, &Controller::id);
    pad = pad != controllers_.end() ? pad : std::ranges::find(controllers_, 0U, &Controller::held);
    if (pad == controllers_.end() || button >= 32) {
        return {};
    }
    const std::uint32_t bit = 1U << button;
    const bool was_taken = (pad->taken & bit) != 0;
    const std::uint32_t held = down ? pad->held | bit : pad->held & ~bit;
    const std::optional<Action> action = down ? bindings.find_chord(held) : std::nullopt;
    *pad = {controller, held, action ? pad->taken | bit : pad->taken & ~bit};
    return {down ? action.has_value() : was_taken, action};
}

} // namespace perfring::detail
