// The size and tag at the end of a counted block. All of it is inlined into `new` and `delete`.
#pragma once

#include "heap/ledger.hpp"
#include "os/blocks.hpp"

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>

namespace perfring::detail {

/// A block's last usable bytes. A slack too large for it goes in the 8 bytes before.
struct Trailer {
    std::uint32_t fields; ///< the tag, above 16 bits of slack: usable less requested size
    std::uint32_t check;
};

inline constexpr std::size_t TRAILER_BYTES = sizeof(Trailer);
inline constexpr std::uint32_t LARGE_SLACK = 0xFFFF;
inline constexpr std::size_t MAX_BLOCK_BYTES = PTRDIFF_MAX - TRAILER_BYTES;

struct Counted {
    std::size_t size = 0;
    TagId tag = 0;
};

inline std::uint32_t check_of(const void* block, std::uint32_t fields) noexcept {
    // The top bit is set, so that neither zeroed memory nor a pointer passes.
    return (static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(block)) ^ fields) *
               0x9E37'79B1U |
           1U << 31U;
}

[[gnu::always_inline]] inline void stamp(void* block, std::size_t usable,
                                         Counted counted) noexcept {
    char* const end = static_cast<char*>(block) + usable;
    std::uint64_t slack = usable - counted.size;
    if (slack >= LARGE_SLACK) [[unlikely]] {
        std::memcpy(end - 2 * TRAILER_BYTES, &slack, sizeof slack);
        slack = LARGE_SLACK;
    }
    const std::uint32_t fields =
        std::uint32_t{counted.tag} << 16U | static_cast<std::uint32_t>(slack);
    const std::uint32_t check = check_of(block, fields);
    std::memcpy(end - TRAILER_BYTES, &fields, sizeof fields);
    std::memcpy(end - sizeof check, &check, sizeof check);
}

/// Reads a trailer and spoils it, so that the next owner of this memory does not inherit it.
[[gnu::always_inline]] inline std::optional<Counted> unstamp(void* block,
                                                             std::size_t usable) noexcept {
    if (usable < TRAILER_BYTES) [[unlikely]] {
        return std::nullopt;
    }
    char* const end = static_cast<char*>(block) + usable;
    Trailer trailer{};
    std::memcpy(&trailer.fields, end - TRAILER_BYTES, sizeof trailer.fields);
    std::memcpy(&trailer.check, end - sizeof trailer.check, sizeof trailer.check);
    if (trailer.check != check_of(block, trailer.fields) || trailer.fields >= MAX_TAGS << 16U)
        [[unlikely]] {
        return std::nullopt;
    }
    std::uint64_t slack = trailer.fields & LARGE_SLACK;
    if (slack == LARGE_SLACK && usable >= LARGE_SLACK) [[unlikely]] {
        std::memcpy(&slack, end - 2 * TRAILER_BYTES, sizeof slack);
    }
    if (slack > usable) [[unlikely]] {
        return std::nullopt;
    }
    // volatile: a plain store just before free() is optimised away
    *static_cast<volatile char*>(end - (std::endian::native == std::endian::little ? 1 : 4)) = 0;
    return Counted{usable - slack, static_cast<TagId>(trailer.fields >> 16U)};
}

[[gnu::always_inline]] inline void* adopt(void* block, std::size_t size) noexcept {
    if (block != nullptr) [[likely]] {
        const std::size_t usable = os::usable_size(block);
        const TagId tag = this_thread().tag;
        stamp(block, usable, {size, tag});
        count_allocation(tag, size);
    }
    return block;
}

[[gnu::always_inline]] inline void* allocate_counted(std::size_t size) noexcept {
    if (size > MAX_BLOCK_BYTES) [[unlikely]] {
        return nullptr;
    }
    return adopt(std::malloc(size + TRAILER_BYTES), size);
}

[[gnu::always_inline]] inline void free_counted(void* block) noexcept {
    if (block != nullptr) [[likely]] {
        if (const auto counted = unstamp(block, os::usable_size(block))) [[likely]] {
            count_free(counted->tag, counted->size);
        }
        std::free(block);
    }
}

} // namespace perfring::detail
