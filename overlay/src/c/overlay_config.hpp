#pragma once

#include <perfring/overlay.h>
#include <perfring/overlay.hpp>

#include "c/handles.hpp"

namespace perfring::detail {

/// The first value, for a number that is none.
template <class Enum>
constexpr Enum enum_from_c(int number, Enum last) noexcept {
    return number >= 0 && number <= static_cast<int>(last) ? static_cast<Enum>(number) : Enum{};
}

inline OverlayConfig overlay_config_from_c(const perfring_overlay_config* config) noexcept {
    const perfring_overlay_config given = whole_struct(config);
    return {enum_from_c(given.mode, OverlayMode::panel),
            enum_from_c(given.corner, Corner::bottom_right), given.keys, given.layout_path};
}

} // namespace perfring::detail
