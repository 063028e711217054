// This folder is compiled once for SDL2 and once for SDL3. What differs between them is in the
// namespace `sdl`, which each version's folder fills with the same names.
#pragma once

#if defined(PERFRING_SDL3)
#include "sdl3/calls.hpp"
#include "sdl3/whole_window.hpp"
#else
#include "sdl2/calls.hpp"
#include "sdl2/whole_window.hpp"
#endif

namespace perfring::detail {

/// The size that one of SDL's functions gives for a window or a renderer. Never 0.
template <class Thing, class Get>
ImVec2 size_from(Get get, Thing* thing) noexcept {
    SDL_Point size{};
    get(thing, &size.x, &size.y);
    return {static_cast<float>(std::max(size.x, 1)), static_cast<float>(std::max(size.y, 1))};
}

} // namespace perfring::detail
