// The game's allocator, reached without being counted.
#pragma once

#if defined(_WIN32)
#include <malloc.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>

namespace perfring::detail::os {

/// A function of the C library, which may be swapped for another while threads are calling it.
template <class Function>
class Swappable {
public:
    constexpr Swappable(Function* function) noexcept : function_(function) {}

    void set(Function* function) noexcept { function_.store(function, std::memory_order_relaxed); }
    template <class... Arguments>
    auto operator()(Arguments... arguments) const noexcept {
        return function_.load(std::memory_order_relaxed)(arguments...);
    }

private:
    std::atomic<Function*> function_;
};

#if defined(__GLIBC__)

/// perfring::malloc takes the usual names for itself, and points these at what they were before.
struct Allocator {
    Swappable<void*(std::size_t) noexcept> malloc;
    Swappable<void*(std::size_t, std::size_t) noexcept> calloc;
    Swappable<void*(void*, std::size_t) noexcept> realloc;
    Swappable<void(void*) noexcept> free;
    Swappable<int(void**, std::size_t, std::size_t) noexcept> posix_memalign;
};

inline namespace process_wide {
extern Allocator allocator;
}

#else

struct Allocator {
    static void* malloc(std::size_t size) noexcept { return std::malloc(size); }
    static void* calloc(std::size_t count, std::size_t size) noexcept {
        return std::calloc(count, size);
    }
    static void* realloc(void* block, std::size_t size) noexcept {
        return std::realloc(block, size);
    }
    static void free(void* block) noexcept { std::free(block); }
#if !defined(_WIN32)
    static int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
        return ::posix_memalign(block, alignment, size);
    }
#endif
};

inline constexpr Allocator allocator; // NOLINT(readability-identifier-naming): as with glibc

#endif

#if defined(_WIN32)

/// Null on failure. Only free_aligned() frees it.
inline void* allocate_aligned(std::size_t size, std::size_t alignment) noexcept {
    return _aligned_malloc(size, alignment);
}

inline void free_aligned(void* block) noexcept {
    _aligned_free(block);
}

#else

inline void* allocate_aligned(std::size_t size, std::size_t alignment) noexcept {
    void* block = nullptr;
    const int error = allocator.posix_memalign(&block, std::max(alignment, sizeof(void*)), size);
    return error == 0 ? block : nullptr;
}

inline void free_aligned(void* block) noexcept {
    allocator.free(block);
}

#endif

} // namespace perfring::detail::os
