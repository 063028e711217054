#include "heap/counted_malloc.hpp"

#include "heap/trailer.hpp"

namespace perfring::detail {

void* counted_malloc(std::size_t size) noexcept {
    return allocate_counted(size);
}

void* counted_aligned_malloc(std::size_t size, std::size_t alignment) noexcept {
    return size > MAX_BLOCK_BYTES
               ? nullptr
               : adopt(os::allocate_aligned(size + TRAILER_BYTES, alignment), size);
}

void* counted_calloc(std::size_t count, std::size_t size) noexcept {
    if (size != 0 && count > MAX_BLOCK_BYTES / size) {
        return nullptr;
    }
    return adopt(std::calloc(1, count * size + TRAILER_BYTES), count * size);
}

void* counted_realloc(void* block, std::size_t size) noexcept {
    if (size > MAX_BLOCK_BYTES) {
        return nullptr;
    }
    const std::size_t usable = block != nullptr ? os::usable_size(block) : 0;
    const std::optional<Counted> before = unstamp(block, usable);
    void* const moved = std::realloc(block, size + TRAILER_BYTES);
    if (before && moved == nullptr) {
        stamp(block, usable, *before);
    } else if (before) {
        count_free(before->tag, before->size);
    }
    return adopt(moved, size);
}

void counted_free(void* block) noexcept {
    free_counted(block);
}

} // namespace perfring::detail
