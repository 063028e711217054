#pragma once

#include <perfring/outcome.hpp>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace perfring::detail {

/// Every path is UTF-8, whatever code page Windows has.
std::filesystem::path path_of(std::string_view utf8);
std::string utf8_of(const std::filesystem::path& path);

enum class Existing : std::uint8_t { keep, replace, append };

/// With Existing::keep it fails rather than touch a file that is there. Devices and pipes are
/// written to either way.
Outcome write_file(const std::string& path, std::string_view bytes, Existing existing);
/// "cannot write PATH: WHY"
Outcome cannot_write(const std::string& path, std::string_view why);

} // namespace perfring::detail
