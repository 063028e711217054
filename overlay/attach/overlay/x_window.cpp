#include "x_window.hpp"

#include <perfring/input.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace perfring::attach {
namespace {

template <class Reply>
std::unique_ptr<Reply, void (*)(void*)> owned(Reply* reply) noexcept {
    return {reply, std::free};
}

/// From X's symbol for a key to the overlay's number, or 0.
std::int32_t key_of(xcb_keysym_t symbol) noexcept {
    constexpr xcb_keysym_t F1 = 0xFFBE;
    constexpr auto NAMED =
        std::to_array<std::pair<xcb_keysym_t, std::int32_t>>({{0xFF09, '\t'},
                                                              {0xFFFF, 127},
                                                              {0xFF14, PERFRING_KEY_SCROLL_LOCK},
                                                              {0xFF13, PERFRING_KEY_PAUSE},
                                                              {0xFF63, PERFRING_KEY_INSERT},
                                                              {0xFF50, PERFRING_KEY_HOME},
                                                              {0xFF55, PERFRING_KEY_PAGE_UP},
                                                              {0xFF57, PERFRING_KEY_END},
                                                              {0xFF56, PERFRING_KEY_PAGE_DOWN}});
    if (symbol <= '~') {
        return static_cast<std::int32_t>(symbol);
    }
    if (symbol - F1 < 12) {
        return PERFRING_KEY_F1 + static_cast<std::int32_t>(symbol - F1);
    }
    const auto found =
        std::ranges::find(NAMED, symbol, [](const auto& each) { return each.first; });
    return found != NAMED.end() ? found->second : 0;
}

} // namespace

XWindow::XWindow(std::uint32_t id)
    : id_(id), connection_(id != 0 ? xcb_connect(nullptr, nullptr) : nullptr, xcb_disconnect) {
    xcb_connection_t* const server = connection_.get();
    if (server == nullptr || xcb_connection_has_error(server) != 0) {
        connection_.reset();
        return;
    }
    listen();
    // Only now, so that no change of size is missed.
    if (const auto shape =
            owned(xcb_get_geometry_reply(server, xcb_get_geometry(server, id), nullptr))) {
        pixels = {static_cast<float>(shape->width), static_cast<float>(shape->height)};
        read_keyboard();
    } else {
        connection_.reset();
    }
}

void XWindow::listen() {
    xcb_connection_t* const server = connection_.get();
    bool has_keys = false;
    for (xcb_window_t window = id_;;) {
        const auto family =
            owned(xcb_query_tree_reply(server, xcb_query_tree(server, window), nullptr));
        const auto about = owned(xcb_get_window_attributes_reply(
            server, xcb_get_window_attributes(server, window), nullptr));
        if (!family || !about || window == family->root) {
            return;
        }
        // A key goes to the innermost window that anyone listens on. Listening on one that the game
        // does not would keep its keys from the window around it.
        const bool takes_keys =
            !has_keys && (about->all_event_masks & XCB_EVENT_MASK_KEY_PRESS) != 0;
        std::uint32_t events = XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_VISIBILITY_CHANGE;
        events |= takes_keys ? XCB_EVENT_MASK_KEY_PRESS | XCB_EVENT_MASK_KEY_RELEASE : 0;
        xcb_change_window_attributes(server, window, XCB_CW_EVENT_MASK, &events);
        has_keys |= takes_keys;
        layers_.push_back({window});
        window = family->parent;
    }
}

void XWindow::note_mapping(xcb_window_t window, bool is_unmapped) noexcept {
    if (const auto layer = std::ranges::find(layers_, window, &Layer::id); layer != layers_.end()) {
        layer->is_unmapped = is_unmapped;
        was_unmapped_ |= is_unmapped;
    }
}

void XWindow::note_parent(xcb_window_t window, xcb_window_t parent) {
    if (const auto layer = std::ranges::find(layers_, window, &Layer::id); layer != layers_.end()) {
        // A window manager unmaps a frame that it has taken off, and that hides nothing.
        layers_.erase(layer + 1, layers_.end());
        layers_.push_back({parent});
        constexpr std::uint32_t EVENTS = XCB_EVENT_MASK_STRUCTURE_NOTIFY;
        xcb_change_window_attributes(connection_.get(), parent, XCB_CW_EVENT_MASK, &EVENTS);
        xcb_flush(connection_.get());
    }
}

bool XWindow::take_was_unmapped() noexcept {
    return std::exchange(was_unmapped_, false) || std::ranges::any_of(layers_, &Layer::is_unmapped);
}

void XWindow::read_keyboard() {
    xcb_connection_t* const server = connection_.get();
    const xcb_setup_t& setup = *xcb_get_setup(server);
    const auto count = static_cast<std::uint8_t>(setup.max_keycode - setup.min_keycode + 1);
    const auto map = owned(xcb_get_keyboard_mapping_reply(
        server, xcb_get_keyboard_mapping(server, setup.min_keycode, count), nullptr));
    for (std::size_t index = 0; map && map->keysyms_per_keycode != 0 && index < count; ++index) {
        keys_[setup.min_keycode + index] =
            key_of(xcb_get_keyboard_mapping_keysyms(map.get())[index * map->keysyms_per_keycode]);
    }
}

detail::InputEvent XWindow::translate(const xcb_key_press_event_t& key, bool down) {
    const auto bit = [&](unsigned mask, int modifier) {
        return (key.state & mask) != 0 ? modifier : 0;
    };
    // X puts a false release before a repeat, at the same moment. For a second listener it does so
    // before every press. So a key was let go only if its first release came earlier.
    const bool is_last_key = key.detail == pressed_key_;
    const bool repeat = down && is_last_key && released_at_ms_.value_or(key.time) == key.time;
    if (down) {
        pressed_key_ = key.detail;
        released_at_ms_.reset();
    } else if (is_last_key && !released_at_ms_) {
        released_at_ms_ = key.time;
    }
    return {.kind = detail::InputEvent::Kind::key,
            .down = down,
            .repeat = repeat,
            .key = keys_[key.detail],
            .modifiers = static_cast<std::uint16_t>(bit(XCB_MOD_MASK_SHIFT, PERFRING_SHIFT) |
                                                    bit(XCB_MOD_MASK_CONTROL, PERFRING_CTRL) |
                                                    bit(XCB_MOD_MASK_1, PERFRING_ALT))};
}

void XWindow::update(const std::function<void(const detail::InputEvent&)>& take_key) {
    constexpr unsigned SENT_BY_A_CLIENT = 0x80;
    while (const auto event = owned(is_known() ? xcb_poll_for_event(connection_.get()) : nullptr)) {
        const unsigned type = event->response_type & ~SENT_BY_A_CLIENT;
        if (type == XCB_KEY_PRESS || type == XCB_KEY_RELEASE) {
            take_key(translate(*reinterpret_cast<const xcb_key_press_event_t*>(event.get()),
                               type == XCB_KEY_PRESS));
        } else if (type == XCB_MAP_NOTIFY || type == XCB_UNMAP_NOTIFY) {
            // The two events start alike.
            note_mapping(reinterpret_cast<const xcb_map_notify_event_t*>(event.get())->window,
                         type == XCB_UNMAP_NOTIFY);
        } else if (type == XCB_REPARENT_NOTIFY) {
            const auto& moved = *reinterpret_cast<const xcb_reparent_notify_event_t*>(event.get());
            note_parent(moved.window, moved.parent);
        } else if (type == XCB_DESTROY_NOTIFY) {
            is_destroyed |=
                reinterpret_cast<const xcb_destroy_notify_event_t*>(event.get())->window == id_;
        } else if (type == XCB_VISIBILITY_NOTIFY) {
            const auto& seen = *reinterpret_cast<const xcb_visibility_notify_event_t*>(event.get());
            is_covered =
                seen.window == id_ ? seen.state == XCB_VISIBILITY_FULLY_OBSCURED : is_covered;
        } else if (type == XCB_CONFIGURE_NOTIFY) {
            const auto& shape = *reinterpret_cast<const xcb_configure_notify_event_t*>(event.get());
            pixels = shape.window == id_ ? ImVec2(shape.width, shape.height) : pixels;
        }
    }
}

} // namespace perfring::attach
