// The memory operations that differ between systems: whole pages and prefetching.
#pragma once

#include <cstddef>
#include <cstdint>

namespace perfring::detail::os {

/// Zeroed pages straight from the system, which cost nothing until touched. Null on failure.
void* map_pages(std::size_t bytes) noexcept;
void unmap_pages(void* pages, std::size_t bytes) noexcept;
/// These keep pages in RAM, or on one NUMA node. They return 0, or an errno value.
int lock_pages(void* pages, std::size_t bytes) noexcept;
int bind_pages(void* pages, std::size_t bytes, int node) noexcept;

/// How much of the process is in RAM, or 0 if the system does not say. It does not allocate.
std::uint64_t resident_bytes() noexcept;

/// This is only a hint, so the address need not be valid.
inline void prefetch_to_write([[maybe_unused]] const void* from,
                              [[maybe_unused]] std::uintptr_t bytes_ahead) noexcept {
#if defined(__GNUC__) || defined(__clang__)
    const std::uintptr_t place = reinterpret_cast<std::uintptr_t>(from) + bytes_ahead;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array
    __builtin_prefetch(reinterpret_cast<const void*>(place), 1);
#endif
}

} // namespace perfring::detail::os
