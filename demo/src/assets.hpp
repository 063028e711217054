// Files from the assets folder. A missing or bad one throws, with its name.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace demo {

/// SDL and perfring take every path in UTF-8, on Windows too.
std::string utf8_of(const std::filesystem::path& path);

struct Level {
    std::size_t birds = 0;
    std::size_t particles = 0;
    std::size_t trees = 0; ///< tried for in each chunk
    std::size_t speed = 0; ///< metres a second
};

std::string read_asset(const std::string& name);
/// A level is lines of "key number", and comments that start with '#'.
Level load_level(const std::string& name);

} // namespace demo
