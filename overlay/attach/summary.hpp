// What the program says once the game has ended.
#pragma once

#include <perfring/capture.hpp>

#include <filesystem>
#include <string>

namespace perfring::attach {

/// A few printable lines.
[[nodiscard]] std::string short_summary(const Capture& capture);
/// Why no process presented a frame, by the notes in the folder. Null if one has said why itself.
[[nodiscard]] const char* why_no_frames(const std::filesystem::path& folder);

} // namespace perfring::attach
