// What perfring's other parts may do with an SdlOverlay, beyond its public functions.
#pragma once

#include <perfring/sdl.hpp>

#include "host/presenter.hpp"

#include <functional>

namespace perfring::detail {

class WindowSurface;

/// For a caller that sees how the game presents, so that the overlay need not work it out.
void set_presenter(SdlOverlay& overlay, Presenter presenter) noexcept;

/// What it draws on with Presenter::surface. Null if the overlay found no memory.
[[nodiscard]] WindowSurface* window_surface_of(SdlOverlay& overlay) noexcept;

/// For tests. The overlay then decides by this clock when to build its UI again.
void set_clock(SdlOverlay& overlay, std::function<std::uint64_t()> now_ns) noexcept;

} // namespace perfring::detail
