#include "heap/counted_malloc.hpp"

#include "heap/ledger.hpp"
#include "os/system.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

namespace perfring::detail {
namespace {

// The trailer is a block's last 8 usable bytes: 16 bits of slack (usable less requested size), 16
// of tag, and 32 that check them against the address. A larger slack goes in the 8 bytes before.
constexpr std::size_t TRAILER_BYTES = 8;
constexpr std::uint64_t LARGE_SLACK = 0xFFFF;
constexpr std::size_t MAX_SIZE = PTRDIFF_MAX - TRAILER_BYTES;

struct Counted {
    std::size_t size = 0;
    TagId tag = 0;
};

std::uint64_t trailer_of(const void* block, std::uint64_t fields) noexcept {
    const std::uint64_t mixed =
        (reinterpret_cast<std::uintptr_t>(block) ^ fields << 16U) * 0x9E37'79B9'7F4A'7C15U;
    // The top bit is set, so that zeroed memory never passes.
    return (mixed | 1ULL << 63U) >> 32U << 32U | fields;
}

void stamp(void* block, Counted counted) noexcept {
    const std::size_t usable = os::usable_size(block);
    char* const end = static_cast<char*>(block) + usable;
    const std::uint64_t slack = usable - counted.size;
    if (slack >= LARGE_SLACK) [[unlikely]] {
        std::memcpy(end - 2 * TRAILER_BYTES, &slack, sizeof slack);
    }
    const std::uint64_t trailer =
        trailer_of(block, std::uint64_t{counted.tag} << 16U | std::min(slack, LARGE_SLACK));
    std::memcpy(end - TRAILER_BYTES, &trailer, sizeof trailer);
}

/// Reads a trailer and spoils it, so that the next owner of this memory does not inherit it.
inline std::optional<Counted> unstamp(void* block) noexcept {
    const std::size_t usable = os::usable_size(block);
    if (usable < TRAILER_BYTES) {
        return std::nullopt;
    }
    char* const end = static_cast<char*>(block) + usable;
    std::uint64_t trailer = 0;
    std::memcpy(&trailer, end - TRAILER_BYTES, sizeof trailer);
    const auto tag = static_cast<TagId>(trailer >> 16U);
    std::uint64_t slack = trailer & LARGE_SLACK;
    if (trailer != trailer_of(block, trailer & 0xFFFF'FFFFU) || tag >= MAX_TAGS || slack > usable) {
        return std::nullopt;
    }
    if (slack == LARGE_SLACK) [[unlikely]] {
        std::memcpy(&slack, end - 2 * TRAILER_BYTES, sizeof slack);
    }
    // volatile: a plain store just before free() is optimised away
    volatile char* const middle = end - TRAILER_BYTES / 2;
    *middle = static_cast<char>(~*middle);
    return Counted{usable - slack, tag};
}

void* adopt(void* block, std::size_t size) noexcept {
    if (block != nullptr) {
        stamp(block, {size, this_thread.tag});
        count_allocation(this_thread.tag, size);
    }
    return block;
}

} // namespace

void* counted_malloc(std::size_t size) noexcept {
    return size > MAX_SIZE ? nullptr : adopt(std::malloc(size + TRAILER_BYTES), size);
}

void* counted_aligned_malloc(std::size_t size, std::size_t alignment) noexcept {
    return size > MAX_SIZE ? nullptr
                           : adopt(os::allocate_aligned(size + TRAILER_BYTES, alignment), size);
}

void* counted_calloc(std::size_t count, std::size_t size) noexcept {
    if (size != 0 && count > MAX_SIZE / size) {
        return nullptr;
    }
    return adopt(std::calloc(1, count * size + TRAILER_BYTES), count * size);
}

void* counted_realloc(void* block, std::size_t size) noexcept {
    if (size > MAX_SIZE) {
        return nullptr;
    }
    const std::optional<Counted> before = block != nullptr ? unstamp(block) : std::nullopt;
    void* const moved = std::realloc(block, size + TRAILER_BYTES);
    if (before && moved == nullptr) {
        stamp(block, *before);
    } else if (before) {
        count_free(before->tag, before->size);
    }
    return adopt(moved, size);
}

void counted_free(void* block) noexcept {
    if (block == nullptr) {
        return;
    }
    if (const std::optional<Counted> counted = unstamp(block)) {
        count_free(counted->tag, counted->size);
    }
    std::free(block);
}

} // namespace perfring::detail
