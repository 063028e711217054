#include "heap/counted_malloc.hpp"

#include <perfring/tracking.hpp>

#include "heap/trailer.hpp"

namespace perfring::detail {

void* counted_malloc(std::size_t size) noexcept {
    return allocate_counted(size);
}

void* counted_aligned_malloc(std::size_t size, std::size_t alignment) noexcept {
    void* const block =
        size > MAX_BLOCK_BYTES ? nullptr : os::allocate_aligned(size + TRAILER_BYTES, alignment);
    if constexpr (os::ALIGNED_BLOCKS_HAVE_SIZES) {
        return adopt(block, size);
    } else {
        track_allocation(block, size);
        return block;
    }
}

void counted_aligned_free(void* block) noexcept {
    if constexpr (os::ALIGNED_BLOCKS_HAVE_SIZES) {
        free_counted(block);
    } else {
        track_free(block);
        os::free_aligned(block);
    }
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
    // volatile: the compiler takes the block for freed, even where realloc has failed
    void* volatile const kept = block;
    void* const moved = std::realloc(block, size + TRAILER_BYTES);
    if (before && moved == nullptr) {
        stamp(kept, usable, *before);
    } else if (before) {
        count_free(before->tag, before->size);
    }
    return adopt(moved, size);
}

void counted_free(void* block) noexcept {
    free_counted(block);
}

} // namespace perfring::detail
