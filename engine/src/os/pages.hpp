// Memory in whole pages, straight from the system.
#pragma once

#include <cstddef>

namespace perfring::detail::os {

/// All zeros, and costing nothing until it is touched. Null on failure.
void* map_pages(std::size_t bytes) noexcept;
void unmap_pages(void* pages, std::size_t bytes) noexcept;
/// These return 0, or why not as errno.
int lock_pages(void* pages, std::size_t bytes) noexcept;
int bind_pages(void* pages, std::size_t bytes, int node) noexcept;

} // namespace perfring::detail::os
