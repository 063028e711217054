// What perfring's other parts may do with an SdlOverlay, beyond its public functions.
#pragma once

#include <perfring/sdl.hpp>

#include "host/presenter.hpp"

#include <functional>

namespace perfring::detail {

/// For a caller that sees how the game presents, so that the overlay need not work it out.
void set_presenter(SdlOverlay& overlay, Presenter presenter) noexcept;

/// For tests. The overlay then decides by this clock when to build its UI again.
void set_clock(SdlOverlay& overlay, std::function<std::uint64_t()> now_ns) noexcept;

} // namespace perfring::detail
