// What the C library's allocator offers beyond the standard. Every allocation comes here.
#pragma once

#if defined(__APPLE__)
#include <malloc/malloc.h>
#elif defined(__FreeBSD__)
#include <malloc_np.h>
#else
#include <malloc.h>
#endif

#include <algorithm>
#include <cstddef>
#include <cstdlib>

namespace perfring::detail::os {

/// At least the size that `block` was allocated with.
inline std::size_t usable_size(void* block) noexcept {
#if defined(__APPLE__)
    return malloc_size(block);
#else
    return malloc_usable_size(block);
#endif
}

/// Null on failure. The block is freed by std::free.
inline void* allocate_aligned(std::size_t size, std::size_t alignment) noexcept {
    void* block = nullptr;
    return posix_memalign(&block, std::max(alignment, sizeof(void*)), size) == 0 ? block : nullptr;
}

} // namespace perfring::detail::os
