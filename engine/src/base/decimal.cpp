#include "base/decimal.hpp"

#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>

namespace perfring::detail {

std::optional<double> parse_decimal(std::string_view text) {
    double value = 0;
#if defined(__cpp_lib_to_chars)
    const char* const end = text.data() + text.size();
    const std::from_chars_result parsed = std::from_chars(end - text.size(), end, value);
    const bool is_whole = parsed.ec == std::errc() && parsed.ptr == end;
#else
    // libc++ has no from_chars for a double. A stream is slower, and would take "+1" and "0x1".
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    const bool is_whole = !text.starts_with('+') &&
                          text.find_first_not_of("0123456789.eE+-") == text.npos &&
                          stream >> value && stream.eof();
#endif
    return is_whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

} // namespace perfring::detail
