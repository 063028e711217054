#pragma once

#include <string_view>

namespace perfring::detail {

/// Whether `name` fits one of the patterns, which are separated by spaces. A pattern may start or
/// end with `*`. An empty name fits none.
[[nodiscard]] bool matches_any(std::string_view patterns, std::string_view name) noexcept;

} // namespace perfring::detail
