#include <perfring/sdl.h>
#include <perfring/sdl.hpp>

#include "c/overlay_config.hpp"

#include <new>

// NOLINTNEXTLINE(readability-identifier-naming): it is C's
struct perfring_sdl {
    perfring::SdlOverlay inner;
};

perfring_sdl* perfring_sdl_create(perfring_profiler* profiler, SDL_Window* window,
                                  const perfring_overlay_config* config) {
    if (profiler == nullptr) {
        return nullptr;
    }
    return new (std::nothrow) perfring_sdl{perfring::SdlOverlay(
        profiler->inner, window, perfring::detail::overlay_config_from_c(config))};
}

void perfring_sdl_destroy(perfring_sdl* overlay) {
    delete overlay;
}

int perfring_sdl_mode(const perfring_sdl* overlay) {
    return overlay != nullptr ? static_cast<int>(overlay->inner.mode()) : 0;
}

void perfring_sdl_set_mode(perfring_sdl* overlay, int mode) {
    if (overlay != nullptr) {
        overlay->inner.set_mode(perfring::detail::enum_from_c(mode, perfring::OverlayMode::panel));
    }
}

void perfring_sdl_draw(perfring_sdl* overlay) {
    if (overlay != nullptr) {
        overlay->inner.draw();
    }
}

bool perfring_sdl_handle(perfring_sdl* overlay, const SDL_Event* event) {
    return overlay != nullptr && event != nullptr && overlay->inner.handle(*event);
}
