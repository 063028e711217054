#include "host/panel_input.hpp"

#include "host/keys.hpp"

#include <cfloat>
#include <utility>

namespace perfring::detail {
namespace {

using Kind = InputEvent::Kind;

constexpr std::size_t MAX_WAITING = 256;

/// The keys that a text field needs.
constexpr std::array<std::pair<std::int32_t, ImGuiKey>, 14> EDIT_KEYS = {{
    {USB_KEY + 80, ImGuiKey_LeftArrow},
    {USB_KEY + 79, ImGuiKey_RightArrow},
    {USB_KEY + 74, ImGuiKey_Home},
    {USB_KEY + 77, ImGuiKey_End},
    {127, ImGuiKey_Delete},
    {'\b', ImGuiKey_Backspace},
    {'\r', ImGuiKey_Enter},
    {USB_KEY + 88, ImGuiKey_Enter}, // on the keypad
    {27, ImGuiKey_Escape},
    {'a', ImGuiKey_A},
    {USB_KEY + 224, CTRL_KEY},
    {USB_KEY + 228, CTRL_KEY},
    {USB_KEY + 225, SHIFT_KEY},
    {USB_KEY + 229, SHIFT_KEY},
}};

/// A press is taken if it is wanted, and a release or a repeat if its press was.
template <std::size_t N>
bool take(std::bitset<N>& taken, std::size_t index, const InputEvent& event, bool wanted) noexcept {
    const bool was_taken = taken[index % N];
    if (!event.repeat) {
        taken[index % N] = event.down && wanted;
    }
    return event.down && !event.repeat ? wanted : was_taken;
}

} // namespace

PanelInput::~PanelInput() {
    open_ = typing_ = false;
    if (mouse_is_freed_ && window_.exists()) {
        update_mouse_modes();
        update_text_input();
    }
}

void PanelInput::update_text_input() noexcept {
    if (typing_) {
        started_text_input_ |= window_.set_text_input(true);
    } else if (std::exchange(started_text_input_, false)) {
        window_.set_text_input(false);
    }
}

void PanelInput::update_clipboard() noexcept {
    if (!to_copy_.empty()) {
        window_.set_clipboard(to_copy_.c_str());
        to_copy_.clear();
    }
}

void PanelInput::copy(std::string text) {
    const std::scoped_lock lock(mutex_);
    to_copy_ = std::move(text);
    if (event_thread_ == std::this_thread::get_id()) {
        update_clipboard();
    }
}

void PanelInput::update_mouse_modes() {
    const bool was_freed = std::exchange(mouse_is_freed_, open_);
    if (!open_) {
        window_.restore(std::exchange(games_modes_, {}));
        return;
    }
    // Each time, since the game may take the mouse again.
    window_.suspend(games_modes_);
    if (!was_freed && window_.has_pointer()) {
        waiting_.push_front({.kind = Kind::motion, .position = window_.pointer()});
    }
}

void PanelInput::set_open(bool open) {
    const std::scoped_lock lock(mutex_);
    just_opened_ |= open && !open_;
    open_ = open;
    if (!open) {
        over_panel_ = typing_ = false;
        waiting_.clear();
    }
    if (event_thread_ == std::this_thread::get_id()) {
        update_mouse_modes();
        update_text_input();
    }
}

bool PanelInput::takes(const InputEvent& event) noexcept {
    // A game that steers with the mouse gets none of it while the panel is open.
    const bool wants_mouse = over_panel_ || games_modes_.relative;
    switch (event.kind) {
    case Kind::motion:
    case Kind::wheel:
        return wants_mouse;
    case Kind::click:
        return take(taken_buttons_, event.button, event, wants_mouse);
    case Kind::key:
        return take(taken_keys_, event.scancode, event, typing_);
    default:
        return event.kind == Kind::text && typing_;
    }
}

bool PanelInput::handle(const InputEvent& event) {
    const std::scoped_lock lock(mutex_);
    event_thread_ = std::this_thread::get_id();
    const bool is_motion = event.kind == Kind::motion;
    if (open_ != mouse_is_freed_ || is_motion) {
        update_mouse_modes();
    }
    update_text_input();
    update_clipboard();

    const bool taken = takes(event);
    const bool is_needed = event.kind == Kind::key ? taken : event.kind != Kind::other;
    if (open_ && event.is_for_window && is_needed) {
        if (is_motion && !waiting_.empty() && waiting_.back().kind == Kind::motion) {
            waiting_.pop_back();
        }
        if (waiting_.size() < MAX_WAITING) {
            waiting_.emplace_back(event).position =
                is_motion && window_.scales_motion() ? window_.pointer() : event.position;
        }
    }
    return taken && event.is_for_window;
}

bool PanelInput::feed_event(ImGuiIO& io, const InputEvent& event, ImVec2 scale) {
    switch (event.kind) {
    case Kind::motion:
        feed_position(io, {event.position.x * scale.x, event.position.y * scale.y});
        return false;
    case Kind::leave:
        if (taken_buttons_.none()) {
            feed_position(io, {-FLT_MAX, -FLT_MAX});
        }
        return true;
    case Kind::wheel:
        feed_wheel(io, event.wheel);
        return true;
    case Kind::text:
        io.AddInputCharactersUTF8(event.text.data());
        return true;
    case Kind::click:
        if (event.button == 1) {
            feed_button(io, 0, event.down);
        }
        return false;
    default:
        for (const auto& [code, key] : EDIT_KEYS) {
            if (code == event.key) {
                feed_key(io, key, event.down);
                return false;
            }
        }
        return true;
    }
}

bool PanelInput::has_events() noexcept {
    const std::scoped_lock lock(mutex_);
    return !waiting_.empty();
}

void PanelInput::feed(ImGuiIO& io, ImVec2 pixels) {
    const ImVec2 units = window_.size();
    const std::scoped_lock lock(mutex_);
    if (std::exchange(just_opened_, false)) {
        // Whatever was down when the panel last closed has been let go since.
        feed_button(io, 0, false);
        for (const auto& [code, key] : EDIT_KEYS) {
            feed_key(io, key, false);
        }
    }
    // One change a frame, or a click that was over within a frame would never be seen.
    for (bool more = true; more && !waiting_.empty(); waiting_.pop_front()) {
        more = feed_event(io, waiting_.front(), {pixels.x / units.x, pixels.y / units.y});
    }
}

void PanelInput::note_focus(const ImGuiIO& io) noexcept {
    const std::scoped_lock lock(mutex_);
    over_panel_ = open_ && io.WantCaptureMouse;
    typing_ = open_ && io.WantTextInput;
}

} // namespace perfring::detail
