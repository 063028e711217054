#include "sdl/input.hpp"

#include <algorithm>
#include <cfloat>
#include <optional>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::size_t MAX_WAITING = 256;

std::optional<EditKey> edit_key(SDL_Keycode key) noexcept {
    constexpr std::array<std::pair<SDL_Keycode, EditKey>, 14> KEYS = {{
        {SDLK_LEFT, EditKey::left},
        {SDLK_RIGHT, EditKey::right},
        {SDLK_HOME, EditKey::home},
        {SDLK_END, EditKey::end},
        {SDLK_DELETE, EditKey::del},
        {SDLK_BACKSPACE, EditKey::backspace},
        {SDLK_RETURN, EditKey::enter},
        {SDLK_KP_ENTER, EditKey::enter},
        {SDLK_ESCAPE, EditKey::escape},
        {SDLK_a, EditKey::a},
        {SDLK_LCTRL, EditKey::ctrl},
        {SDLK_RCTRL, EditKey::ctrl},
        {SDLK_LSHIFT, EditKey::shift},
        {SDLK_RSHIFT, EditKey::shift},
    }};
    const auto* const found = std::ranges::find(KEYS, key, &std::pair<SDL_Keycode, EditKey>::first);
    return found != KEYS.end() ? std::optional(found->second) : std::nullopt;
}

/// A press is taken if it is wanted, and a release or a repeat if its press was.
template <std::size_t N>
bool take(std::bitset<N>& taken, std::size_t index, bool pressed, bool wanted) noexcept {
    const bool was_taken = taken[index % N];
    taken[index % N] = pressed && wanted;
    return pressed ? wanted : was_taken;
}

SDL_Event motion_to_pointer() noexcept {
    SDL_Event motion{.type = SDL_MOUSEMOTION};
    SDL_GetMouseState(&motion.motion.x, &motion.motion.y);
    return motion;
}

/// A renderer with a logical size has events give the pointer's place in those units, rounded.
bool is_in_logical_units(SDL_Window* window) noexcept {
    int width = 0;
    int height = 0;
    if (SDL_Renderer* const renderer = SDL_GetRenderer(window)) {
        SDL_RenderGetLogicalSize(renderer, &width, &height);
    }
    return width != 0;
}

} // namespace

PanelInput::~PanelInput() {
    open_ = typing_ = false;
    if (mouse_is_freed_ && SDL_GetWindowFromID(window_id_) == window_) {
        free_or_restore_mouse();
        follow_typing();
    }
}

void PanelInput::follow_typing() noexcept {
    if (typing_ && SDL_IsTextInputActive() == SDL_FALSE) {
        SDL_StartTextInput();
        started_text_input_ = true;
    } else if (!typing_ && std::exchange(started_text_input_, false)) {
        SDL_StopTextInput();
    }
}

void PanelInput::free_or_restore_mouse() {
    const bool was_freed = std::exchange(mouse_is_freed_, open_);
    if (open_) {
        // Each time, since the game may take the mouse again.
        if (SDL_GetRelativeMouseMode() == SDL_TRUE) {
            was_relative_ = true;
            SDL_SetRelativeMouseMode(SDL_FALSE);
        }
        if ((SDL_GetWindowFlags(window_) & SDL_WINDOW_INPUT_GRABBED) != 0) {
            was_grabbed_ = true;
            SDL_SetWindowGrab(window_, SDL_FALSE);
        }
        was_hidden_ |= SDL_ShowCursor(SDL_QUERY) == SDL_DISABLE;
        SDL_ShowCursor(SDL_ENABLE);
        if (!was_freed && SDL_GetMouseFocus() == window_) {
            waiting_.push_front(motion_to_pointer());
        }
        return;
    }
    if (std::exchange(was_hidden_, false)) {
        SDL_ShowCursor(SDL_DISABLE);
    }
    if (std::exchange(was_grabbed_, false)) {
        SDL_SetWindowGrab(window_, SDL_TRUE);
    }
    if (std::exchange(was_relative_, false)) {
        SDL_SetRelativeMouseMode(SDL_TRUE);
    }
}

void PanelInput::set_open(bool open) {
    const std::scoped_lock lock(mutex_);
    fresh_ |= open && !open_;
    open_ = open;
    if (!open) {
        over_panel_ = typing_ = false;
        waiting_.clear();
    }
    if (event_thread_ == std::this_thread::get_id()) {
        free_or_restore_mouse();
        follow_typing();
    }
}

bool PanelInput::handle(const SDL_Event& event) {
    const std::scoped_lock lock(mutex_);
    event_thread_ = std::this_thread::get_id();
    if (open_ != mouse_is_freed_ || event.type == SDL_MOUSEMOTION) {
        free_or_restore_mouse();
    }
    follow_typing();

    bool taken = false;
    switch (event.type) {
    case SDL_MOUSEMOTION:
    case SDL_MOUSEWHEEL:
        taken = takes_mouse();
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        taken = take(taken_buttons_, event.button.button, event.type == SDL_MOUSEBUTTONDOWN,
                     takes_mouse());
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        taken =
            event.key.repeat != 0
                ? taken_keys_[static_cast<std::size_t>(event.key.keysym.scancode) %
                              taken_keys_.size()]
                : take(taken_keys_, event.key.keysym.scancode, event.type == SDL_KEYDOWN, typing_);
        break;
    case SDL_TEXTINPUT:
        taken = typing_;
        break;
    case SDL_WINDOWEVENT:
        break;
    default:
        return false;
    }
    // Every one of these has its window's id in the same place.
    const bool ours = event.window.windowID == window_id_;
    const bool is_key = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
    const bool needed = event.type == SDL_WINDOWEVENT ? event.window.event == SDL_WINDOWEVENT_LEAVE
                                                      : !is_key || taken;
    if (open_ && ours && needed) {
        if (!waiting_.empty() && event.type == SDL_MOUSEMOTION &&
            waiting_.back().type == SDL_MOUSEMOTION) {
            waiting_.pop_back();
        }
        if (waiting_.size() < MAX_WAITING) {
            const bool is_rounded = event.type == SDL_MOUSEMOTION && is_in_logical_units(window_);
            waiting_.push_back(is_rounded ? motion_to_pointer() : event);
        }
    }
    return taken && ours;
}

bool PanelInput::feed_event(ImGuiIO& io, const SDL_Event& event, ImVec2 scale) {
    switch (event.type) {
    case SDL_MOUSEMOTION:
        feed_position(io, {static_cast<float>(event.motion.x) * scale.x,
                           static_cast<float>(event.motion.y) * scale.y});
        return false;
    case SDL_WINDOWEVENT:
        if (taken_buttons_.none()) {
            feed_position(io, {-FLT_MAX, -FLT_MAX});
        }
        return true;
    case SDL_MOUSEWHEEL:
        feed_wheel(io, static_cast<float>(event.wheel.y));
        return true;
    case SDL_TEXTINPUT:
        io.AddInputCharactersUTF8(event.text.text);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event.button.button == SDL_BUTTON_LEFT) {
            feed_button(io, 0, event.type == SDL_MOUSEBUTTONDOWN);
        }
        return false;
    default:
        const std::optional<EditKey> key = edit_key(event.key.keysym.sym);
        if (key) {
            feed_key(io, *key, event.type == SDL_KEYDOWN);
        }
        return !key;
    }
}

void PanelInput::feed(ImGuiIO& io, ImVec2 scale) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(fresh_, false)) {
        // Whatever was down when the panel last closed has been let go since.
        feed_button(io, 0, false);
        for (std::uint8_t key = 0; key <= static_cast<std::uint8_t>(EditKey::shift); ++key) {
            feed_key(io, static_cast<EditKey>(key), false);
        }
    }
    // One change a frame, or a click that was over within a frame would never be seen.
    for (bool more = true; more && !waiting_.empty(); waiting_.pop_front()) {
        more = feed_event(io, waiting_.front(), scale);
    }
}

void PanelInput::take_wishes(const ImGuiIO& io) noexcept {
    const std::scoped_lock lock(mutex_);
    over_panel_ = open_ && io.WantCaptureMouse;
    typing_ = open_ && io.WantTextInput;
}

} // namespace perfring::detail
