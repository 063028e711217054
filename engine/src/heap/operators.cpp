// perfring::heap: every form of global new and delete, counted.
#include "base/hints.hpp"
#include "heap/counted_malloc.hpp"

#include <cstdint>
#include <new>

/// The linker is told to look for this, which brings the file in even when another library, such
/// as a sanitizer's, already has the operators.
extern "C" const int perfring_heap_is_linked = 1;

namespace {

namespace os = perfring::detail::os;
using perfring::detail::at_least_one;
using perfring::detail::counted_free;
using perfring::detail::counted_free_inline;

// Where the compiler allows, it precedes the game's static constructors, which may run a frame.
struct LedgerStarter {
    LedgerStarter() noexcept { perfring::detail::mark_ledger_in_use(); }
};
#if defined(_MSC_VER)
#pragma warning(disable : 4073) // it only says that the next line has worked
#pragma init_seg(lib)
#elif !defined(__APPLE__)
[[gnu::init_priority(101)]]
#endif
const LedgerStarter ledger_starter;

void* try_allocate(std::size_t size, std::align_val_t alignment) noexcept {
    const auto bytes = static_cast<std::size_t>(alignment);
    if (bytes == 0) {
        return os::allocator.malloc(at_least_one(size));
    }
    // Not every allocator notices that adding the alignment overflows.
    return size <= PTRDIFF_MAX ? os::allocate_aligned(at_least_one(size), bytes) : nullptr;
}

[[PERFRING_NOINLINE]] void* allocate(const void* caller, std::size_t size,
                                     std::align_val_t alignment = {}) {
    for (;;) {
        if (void* const block = try_allocate(size, alignment)) {
            return perfring::detail::register_block(block, size, caller);
        }
        const std::new_handler handler = std::get_new_handler();
        if (handler == nullptr) {
            throw std::bad_alloc();
        }
        handler();
    }
}

[[PERFRING_ALWAYS_INLINE]] inline void* allocate_inline(const void* caller, std::size_t size) {
    void* const block = os::allocator.malloc(size);
    if (block == nullptr) [[unlikely]] {
        return allocate(caller, size);
    }
    return perfring::detail::register_block_inline(block, size, caller);
}

void* allocate_or_null(const void* caller, std::size_t size,
                       std::align_val_t alignment = {}) noexcept {
    try {
        return allocate(caller, size, alignment);
    } catch (...) {
        return nullptr;
    }
}

void counted_aligned_free(void* block) noexcept {
    perfring::detail::unregister_block(block);
    os::free_aligned(block);
}

} // namespace

using std::align_val_t;
using std::nothrow_t;
using std::size_t;

// clang-format off
// noinline: with link-time optimisation, the caller would otherwise be the caller's caller.
[[PERFRING_NOINLINE]] void* operator new(size_t size) { return allocate_inline(PERFRING_CALLER(), size); }
[[PERFRING_NOINLINE]] void* operator new[](size_t size) { return allocate_inline(PERFRING_CALLER(), size); }
[[PERFRING_NOINLINE]] void* operator new(size_t size, align_val_t to) {
    return allocate(PERFRING_CALLER(), size, to);
}
[[PERFRING_NOINLINE]] void* operator new[](size_t size, align_val_t to) {
    return allocate(PERFRING_CALLER(), size, to);
}
[[PERFRING_NOINLINE]] void* operator new(size_t size, const nothrow_t&) noexcept {
    return allocate_or_null(PERFRING_CALLER(), size);
}
[[PERFRING_NOINLINE]] void* operator new[](size_t size, const nothrow_t&) noexcept {
    return allocate_or_null(PERFRING_CALLER(), size);
}
[[PERFRING_NOINLINE]] void* operator new(size_t size, align_val_t to, const nothrow_t&) noexcept {
    return allocate_or_null(PERFRING_CALLER(), size, to);
}
[[PERFRING_NOINLINE]] void* operator new[](size_t size, align_val_t to, const nothrow_t&) noexcept {
    return allocate_or_null(PERFRING_CALLER(), size, to);
}

void operator delete(void* block) noexcept { counted_free_inline(block); }
void operator delete[](void* block) noexcept { counted_free(block); }
void operator delete(void* block, size_t) noexcept { counted_free_inline(block); }
void operator delete[](void* block, size_t) noexcept { counted_free(block); }
void operator delete(void* block, align_val_t) noexcept { counted_aligned_free(block); }
void operator delete[](void* block, align_val_t) noexcept { counted_aligned_free(block); }
void operator delete(void* block, size_t, align_val_t) noexcept { counted_aligned_free(block); }
void operator delete[](void* block, size_t, align_val_t) noexcept { counted_aligned_free(block); }
void operator delete(void* block, const nothrow_t&) noexcept { counted_free(block); }
void operator delete[](void* block, const nothrow_t&) noexcept { counted_free(block); }
void operator delete(void* block, align_val_t, const nothrow_t&) noexcept {
    counted_aligned_free(block);
}
void operator delete[](void* block, align_val_t, const nothrow_t&) noexcept {
    counted_aligned_free(block);
}
// clang-format on
