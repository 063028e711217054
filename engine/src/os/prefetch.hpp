#pragma once

#include <cstdint>

namespace perfring::detail::os {

/// A hint, so the place need not exist.
inline void prefetch_to_write([[maybe_unused]] const void* from,
                              [[maybe_unused]] std::uintptr_t bytes_ahead) noexcept {
#if defined(__GNUC__) || defined(__clang__)
    const std::uintptr_t place = reinterpret_cast<std::uintptr_t>(from) + bytes_ahead;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array
    __builtin_prefetch(reinterpret_cast<const void*>(place), 1);
#endif
}

} // namespace perfring::detail::os
