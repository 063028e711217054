// The malloc family, counted. Each returns the very pointer that malloc gave, with the block's size
// and tag in a trailer, so a block may be freed by code that knows nothing of perfring.
#pragma once

#include <cstddef>

namespace perfring::detail {

void* counted_malloc(std::size_t size) noexcept;
void* counted_aligned_malloc(std::size_t size, std::size_t alignment) noexcept;
void counted_aligned_free(void* block) noexcept;
void* counted_calloc(std::size_t count, std::size_t size) noexcept;
void* counted_realloc(void* block, std::size_t size) noexcept;
/// Takes any block from malloc. One that has no trailer is freed uncounted.
void counted_free(void* block) noexcept;

} // namespace perfring::detail
