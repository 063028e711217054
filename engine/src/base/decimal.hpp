#pragma once

#include <optional>
#include <string_view>

namespace perfring::detail {

/// None unless all of the text is a finite number, such as "-1.5" or "2e3". It has a decimal point,
/// whatever the locale.
[[nodiscard]] std::optional<double> parse_decimal(std::string_view text);

} // namespace perfring::detail
