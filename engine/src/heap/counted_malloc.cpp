#include "heap/counted_malloc.hpp"

#include "base/hints.hpp"

namespace perfring::detail {

[[PERFRING_NOINLINE]] void* counted_malloc(std::size_t size) noexcept {
    return register_block_inline(os::allocator.malloc(at_least_one(size)), size, PERFRING_CALLER());
}

[[PERFRING_NOINLINE]] void* counted_calloc(std::size_t count, std::size_t size) noexcept {
    return register_block(os::allocator.calloc(at_least_one(count), at_least_one(size)),
                          count * size, PERFRING_CALLER());
}

[[PERFRING_NOINLINE]] void* counted_realloc(void* block, std::size_t size) noexcept {
    return reallocate_block(block, size, at_least_one(size), PERFRING_CALLER());
}

} // namespace perfring::detail
