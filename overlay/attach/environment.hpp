// What the game inherits.
#pragma once

#include <filesystem>
#include <string>

namespace perfring::attach {

/// Sets it up so that the game loads the shim. Returns why it cannot, or nothing. `game` is as it
/// was typed, and `trace` is absolute.
[[nodiscard]] std::string prepare_environment(const std::string& game,
                                              const std::filesystem::path& folder,
                                              const std::filesystem::path& trace);

} // namespace perfring::attach
