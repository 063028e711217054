// Whose problem a hitch is, by the name in Hitch::origin.
#pragma once

#include <string_view>

namespace perfring::detail {

constexpr bool is_games_own(std::string_view origin) noexcept {
    return origin.empty() || origin == "game";
}

constexpr bool is_perfrings_own(std::string_view origin) noexcept {
    return origin == "perfring";
}

/// Lists have the game's own groups first, then the driver's and the system's, and perfring's last.
constexpr int rank_of_origin(std::string_view origin) noexcept {
    return is_games_own(origin) ? 0 : (is_perfrings_own(origin) ? 2 : 1);
}

} // namespace perfring::detail
