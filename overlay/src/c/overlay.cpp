#include "c/overlay_config.hpp"

#include <new>

// NOLINTNEXTLINE(readability-identifier-naming): it is C's
struct perfring_overlay {
    perfring::Overlay inner;
};

perfring_overlay* perfring_overlay_create(perfring_profiler* profiler,
                                          const perfring_overlay_config* config) {
    if (profiler == nullptr) {
        return nullptr;
    }
    return new (std::nothrow) perfring_overlay{
        perfring::Overlay(profiler->inner, perfring::detail::overlay_config_from_c(config))};
}

void perfring_overlay_destroy(perfring_overlay* overlay) {
    delete overlay;
}

int perfring_overlay_mode(const perfring_overlay* overlay) {
    return overlay != nullptr ? static_cast<int>(overlay->inner.mode()) : 0;
}

void perfring_overlay_set_mode(perfring_overlay* overlay, int mode) {
    if (overlay != nullptr) {
        overlay->inner.set_mode(perfring::detail::enum_from_c(mode, perfring::OverlayMode::panel));
    }
}

void perfring_overlay_draw(perfring_overlay* overlay) {
    if (overlay != nullptr) {
        overlay->inner.draw();
    }
}

void perfring_overlay_draw_part(perfring_overlay* overlay, int part, float height) {
    if (overlay != nullptr) {
        overlay->inner.draw_part(perfring::detail::enum_from_c(part, perfring::OverlayPart::heap),
                                 height);
    }
}

void perfring_overlay_next_mode(perfring_overlay* overlay) {
    if (overlay != nullptr) {
        overlay->inner.next_mode();
    }
}

void perfring_overlay_toggle_debug_tools(perfring_overlay* overlay) {
    if (overlay != nullptr) {
        overlay->inner.toggle_debug_tools();
    }
}

void perfring_overlay_save(perfring_overlay* overlay) {
    if (overlay != nullptr) {
        overlay->inner.save();
    }
}
bool perfring_overlay_handle_key(perfring_overlay* overlay, int32_t key, uint16_t modifiers,
                                 bool down, bool repeat) {
    return overlay != nullptr && overlay->inner.handle_key(key, modifiers, down, repeat);
}

bool perfring_overlay_handle_button(perfring_overlay* overlay, int32_t controller, uint8_t button,
                                    bool down) {
    return overlay != nullptr && overlay->inner.handle_button(controller, button, down);
}
