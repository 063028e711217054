// perfring::malloc: the C library's allocating functions, counted. Each passes its call on, as it
// was made, to the allocator that the game would have had.
//
// They are weak, so an allocator that is linked into the program takes their place. A static glibc
// takes the place of only some, and the others then pass their calls to it uncounted.
#include "heap/block_counting.hpp"

/// The linker is told to look for this, which brings the file in.
extern "C" const int perfring_malloc_is_linked = 1;

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer)
#define PERFRING_SANITIZED
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) ||                               \
    defined(PERFRING_SANITIZED) || !defined(__GLIBC__)

// A sanitizer calls malloc before the code that it has instrumented can run.
[[gnu::constructor(101)]] static void leave_malloc_alone() noexcept {
    perfring::detail::why_malloc_is_uncounted.store(
        "that needs glibc, and a build without a sanitizer");
}

#else

#include <dlfcn.h>
#include <malloc.h>

#include <bit>
#include <cerrno>
#include <utility>

// glibc's own allocator, whoever has its usual names.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void* __libc_calloc(std::size_t count, std::size_t size) noexcept;
void* __libc_realloc(void* block, std::size_t size) noexcept;
void __libc_free(void* block) noexcept;
void* __libc_memalign(std::size_t alignment, std::size_t size) noexcept;
void* __libc_valloc(std::size_t size) noexcept;
void* __libc_pvalloc(std::size_t size) noexcept;
}
// NOLINTEND(readability-identifier-naming)

namespace perfring::detail {
namespace {

enum class Interposing : std::uint8_t { untried, starting, counting, passed_over };

constinit std::atomic<Interposing> interposing = Interposing::untried;
/// Set while this thread looks up the allocator. dlsym may allocate, and does without if refused.
[[gnu::tls_model("initial-exec")]] constinit thread_local bool is_starting = false;

void* first_malloc(std::size_t size) noexcept;

int glibc_posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
    if (alignment < sizeof(void*) || !std::has_single_bit(alignment)) {
        return EINVAL;
    }
    void* const made = __libc_memalign(alignment, size);
    *block = made != nullptr ? made : *block;
    return made != nullptr ? 0 : ENOMEM;
}

/// Where calls are passed on to. os::allocator has those of free and realloc.
constinit struct {
    os::Swappable<void*(std::size_t) noexcept> malloc = first_malloc;
    os::Swappable<void*(std::size_t, std::size_t) noexcept> calloc = __libc_calloc;
    os::Swappable<int(void**, std::size_t, std::size_t) noexcept> posix_memalign =
        glibc_posix_memalign;
    os::Swappable<void*(std::size_t, std::size_t) noexcept> aligned_alloc = __libc_memalign;
    os::Swappable<void*(std::size_t, std::size_t) noexcept> memalign = __libc_memalign;
    os::Swappable<void*(std::size_t) noexcept> valloc = __libc_valloc;
    os::Swappable<void*(std::size_t) noexcept> pvalloc = __libc_pvalloc;
} next_allocator;

template <class Function, class... More>
void find_next(const char* name, os::Swappable<Function>& function, More&... more) noexcept {
    auto* const found = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
    function.set(found);
    (more.set(found), ...);
}

/// The program's malloc has turned out to be the one in this file.
void* first_malloc(std::size_t size) noexcept {
    if (std::exchange(is_starting, true)) {
        return nullptr;
    }
    find_next("free", os::allocator.free);
    find_next("realloc", os::allocator.realloc);
    find_next("calloc", next_allocator.calloc, os::allocator.calloc);
    find_next("posix_memalign", next_allocator.posix_memalign, os::allocator.posix_memalign);
    find_next("aligned_alloc", next_allocator.aligned_alloc);
    find_next("memalign", next_allocator.memalign);
    find_next("valloc", next_allocator.valloc);
    find_next("pvalloc", next_allocator.pvalloc);
    find_next("malloc", next_allocator.malloc, os::allocator.malloc);
    tell_drivers_blocks_apart();
    mark_ledger_in_use();
    interposing.store(Interposing::counting);
    is_starting = false;
    return next_allocator.malloc(size);
}

[[gnu::noinline]] Interposing settle_interposing() noexcept {
    if (is_starting) {
        return Interposing::starting;
    }
    if (Interposing untried = Interposing::untried;
        interposing.compare_exchange_strong(untried, Interposing::passed_over)) {
        // volatile: these must be whichever the program has, and not inlined from this file
        void* (*volatile const allocate)(std::size_t) = std::malloc;
        void (*volatile const release)(void*) = std::free;
        release(allocate(1));
    }
    return interposing.load();
}

bool is_counting() noexcept {
    return interposing.load(std::memory_order_acquire) == Interposing::counting;
}

Interposing settled_interposing() noexcept {
    return is_counting() ? Interposing::counting : settle_interposing();
}

[[gnu::noinline]] void free_before_counting(void* block) noexcept {
    settle_interposing() == Interposing::counting ? counted_free(block) : __libc_free(block);
}

/// Calls `allocate`, and counts its block if this file's free is the one that will get it.
template <class Allocate>
void* pass_on(std::size_t size, const void* caller, Allocate allocate) noexcept {
    const Interposing state = settled_interposing();
    void* const block = state != Interposing::starting ? allocate() : nullptr;
    return state == Interposing::counting ? register_block_inline(block, size, caller) : block;
}

template <class Realloc>
void* resize(void* block, std::size_t size, const void* caller, const Realloc& uncounted) noexcept {
    const Interposing state = settled_interposing();
    if (state == Interposing::counting) {
        return reallocate_block(block, size, size, caller);
    }
    return state == Interposing::passed_over ? uncounted(block, size) : nullptr;
}

// It runs before the game's static constructors, one of which may make the Profiler.
[[gnu::constructor(101)]] void see_whether_malloc_is_counted() noexcept {
    if (settled_interposing() != Interposing::counting) {
        why_malloc_is_uncounted.store("the program has a C library or an allocator linked into it");
    }
}

} // namespace
} // namespace perfring::detail

using namespace perfring::detail;
using std::size_t;

#define PERFRING_REPLACES [[gnu::weak, gnu::used, gnu::visibility("default")]]

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
extern "C" {

PERFRING_REPLACES void* malloc(size_t size) noexcept {
    return register_block_inline(next_allocator.malloc(size), size, PERFRING_CALLER());
}

PERFRING_REPLACES void free(void* block) noexcept {
    is_counting() ? counted_free_inline(block) : free_before_counting(block);
}

PERFRING_REPLACES void* calloc(size_t count, size_t size) noexcept {
    return pass_on(count * size, PERFRING_CALLER(),
                   [&] { return next_allocator.calloc(count, size); });
}

PERFRING_REPLACES void* realloc(void* block, size_t size) noexcept {
    return resize(block, size, PERFRING_CALLER(), __libc_realloc);
}

PERFRING_REPLACES void* reallocarray(void* block, size_t count, size_t size) noexcept {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        errno = ENOMEM;
        return nullptr;
    }
    return resize(block, bytes, PERFRING_CALLER(), os::allocator.realloc);
}

PERFRING_REPLACES int posix_memalign(void** block, size_t alignment, size_t size) noexcept {
    int error = ENOMEM;
    pass_on(size, PERFRING_CALLER(), [&] {
        error = next_allocator.posix_memalign(block, alignment, size);
        return error == 0 ? *block : nullptr;
    });
    return error;
}

PERFRING_REPLACES void* aligned_alloc(size_t alignment, size_t size) noexcept {
    return pass_on(size, PERFRING_CALLER(),
                   [&] { return next_allocator.aligned_alloc(alignment, size); });
}

PERFRING_REPLACES void* memalign(size_t alignment, size_t size) noexcept {
    return pass_on(size, PERFRING_CALLER(),
                   [&] { return next_allocator.memalign(alignment, size); });
}

PERFRING_REPLACES void* valloc(size_t size) noexcept {
    return pass_on(size, PERFRING_CALLER(), [&] { return next_allocator.valloc(size); });
}

PERFRING_REPLACES void* pvalloc(size_t size) noexcept {
    return pass_on(size, PERFRING_CALLER(), [&] { return next_allocator.pvalloc(size); });
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif
