// How the player has arranged the HUD and the panel, and the "key=value" lines that store it.
#pragma once

#include <perfring/outcome.hpp>
#include <perfring/overlay.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace perfring::detail {

inline constexpr std::size_t MAX_LAYOUT_BYTES = 4096;
/// By Corner.
inline constexpr std::array<std::string_view, 4> CORNER_NAMES = {"top left", "top right",
                                                                 "bottom left", "bottom right"};

struct Layout {
    std::optional<Corner> corner{}; ///< none until the player has picked one
    unsigned hud_percent = 100;
    unsigned hud_is_one_line = 0; ///< or 1
    unsigned tab = 0;
    /// Left, top, width and height, in tenths of the font's size so as to suit any screen. With no
    /// width the panel has not been moved.
    std::array<unsigned, 4> panel{};

    bool operator==(const Layout&) const = default;
};

std::string layout_text(Layout layout);
/// Keys that it does not know are skipped, unless it knows none. It takes every good line, and
/// names the first bad one.
Outcome read_layout(std::string_view text, Layout& into);

} // namespace perfring::detail
