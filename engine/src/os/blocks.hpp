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

#if defined(_WIN32)

/// At least the size that `block` was allocated with.
inline std::size_t usable_size(void* block) noexcept {
    return _msize(block);
}

/// Whether usable_size() takes an aligned block.
inline constexpr bool ALIGNED_BLOCKS_HAVE_SIZES = false;

/// Null on failure. Only free_aligned() frees it.
inline void* allocate_aligned(std::size_t size, std::size_t alignment) noexcept {
    return _aligned_malloc(size, alignment);
}

inline void free_aligned(void* block) noexcept {
    _aligned_free(block);
}

#else

inline std::size_t usable_size(void* block) noexcept {
#if defined(__APPLE__)
    return malloc_size(block);
#else
    return malloc_usable_size(block);
#endif
}

inline constexpr bool ALIGNED_BLOCKS_HAVE_SIZES = true;

inline void* allocate_aligned(std::size_t size, std::size_t alignment) noexcept {
    void* block = nullptr;
    return posix_memalign(&block, std::max(alignment, sizeof(void*)), size) == 0 ? block : nullptr;
}

inline void free_aligned(void* block) noexcept {
    std::free(block);
}

#endif

} // namespace perfring::detail::os
