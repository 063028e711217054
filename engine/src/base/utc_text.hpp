#pragma once

#include <cstdint>
#include <string>

namespace perfring::detail {

enum class TimeStyle : std::uint8_t { seconds, minutes, file_name };
/// "2026-01-31 18:05:09", "2026-01-31 18:05" or "2026-01-31-180509"
std::string utc_text(std::uint64_t unix_s, TimeStyle style = TimeStyle::seconds);
/// Seconds since 1970.
std::uint64_t unix_seconds_now() noexcept;

} // namespace perfring::detail
