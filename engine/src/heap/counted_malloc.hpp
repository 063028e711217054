// The malloc family under other names, with each block counted. They are for a library that can be
// given an allocator, and return the C library's pointer unchanged. counted_free() frees it.
#pragma once

#include "heap/block_counting.hpp"

#include <cstddef>

namespace perfring::detail {

void* counted_malloc(std::size_t size) noexcept;
void* counted_calloc(std::size_t count, std::size_t size) noexcept;
void* counted_realloc(void* block, std::size_t size) noexcept;

/// For 0 bytes the C library may return null, which callers would mistake for a failure.
constexpr std::size_t at_least_one(std::size_t size) noexcept {
    return size != 0 ? size : 1;
}

} // namespace perfring::detail
