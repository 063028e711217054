#pragma once

#include <cstdint>
#include <string>

namespace perfring {

/// "1023 B", "1.0 KB", "3.2 MB", "5120.0 GB": powers of 1,024, rounded down, in any locale.
[[nodiscard]] std::string bytes_text(std::uint64_t bytes);

} // namespace perfring
