#pragma once

namespace perfring::attach {

/// For a function of GLX or EGL that the game has looked up: one that stands in for it, or else
/// that very function.
[[nodiscard]] void* stand_in_for_gl(const char* name, void* function) noexcept;

} // namespace perfring::attach
