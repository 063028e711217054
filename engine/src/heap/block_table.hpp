// The size and tag of each block from malloc, in a table indexed by address. Nothing is kept in or
// beside a block, so it works with any allocator, and a block may be freed by code that knows
// nothing of perfring. It takes no lock, and the common case is inlined into `new` and `delete`.
//
// Each 16 MiB of addresses that has blocks gets a "leaf": an array with a slot for every 16 bytes.
// Some allocators put small blocks 8 bytes apart; each offset within the 16 bytes has its own leaf.
#pragma once

#include <perfring/span.hpp>

#include "heap/address_map.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace perfring::detail {

/// 0 for no block, and otherwise the size in the high bits and the tag in the low. Relaxed order is
/// enough: whatever passes a block to another thread also orders the accesses to its slot.
using BlockSlot = std::atomic<std::uint32_t>;

inline constexpr unsigned SLOT_TAG_BITS = 11;
static_assert(MAX_TAGS == 1U << SLOT_TAG_BITS);
/// Marks the slot of a sample, or of a block whose size does not fit. Those are in an AddressMap.
inline constexpr std::uint32_t BLOCK_IS_ELSEWHERE = 1;

/// From 1 byte to just under 2 MiB.
constexpr bool fits_in_slot(std::uint64_t size) noexcept {
    return size - 1 < UINT32_MAX >> SLOT_TAG_BITS;
}
constexpr std::uint32_t pack_slot(std::uint64_t size, TagId tag) noexcept {
    return static_cast<std::uint32_t>(size) << SLOT_TAG_BITS | tag;
}
constexpr CountedBlock unpack_slot(std::uint32_t slot) noexcept {
    return {slot >> SLOT_TAG_BITS, static_cast<TagId>(slot % MAX_TAGS)};
}

/// A hash table that finds an address's leaf. It covers 256 GiB, and leaves are never removed.
struct BlockLeaves {
    static constexpr std::size_t ENTRIES = 16'384;
    static constexpr unsigned LEAF_BITS = 24;
    /// The bits of an address that pick a slot within its leaf.
    static constexpr std::uintptr_t SLOT_BITS = (std::uintptr_t{1} << LEAF_BITS) - 16;

    /// What all the addresses of one leaf have in common. It is never 0.
    static constexpr std::uintptr_t key_of(std::uintptr_t address) noexcept {
        return address | SLOT_BITS;
    }

    struct Entry {
        std::atomic<std::uintptr_t> key; ///< set after the slots are
        std::atomic<BlockSlot*> slots;

        [[nodiscard]] bool has(std::uintptr_t address) const noexcept {
            return key.load(std::memory_order_acquire) == key_of(address);
        }
        [[nodiscard]] BlockSlot& slot_of(std::uintptr_t address) const noexcept {
            return slots.load(std::memory_order_relaxed)[(address & SLOT_BITS) / 16];
        }
    };

    /// The entry where the search for an address's leaf starts, or the one `steps` probes later.
    [[nodiscard]] Entry& entry_of(std::uintptr_t address, std::size_t steps = 0) noexcept {
        // A long, odd stride keeps a collision out of the entries that neighbouring leaves need.
        return entries[((address >> LEAF_BITS) + steps * 6151) % ENTRIES];
    }

    std::array<Entry, ENTRIES> entries;
};

inline namespace process_wide {
PERFRING_DETAIL_CORE_DATA extern BlockLeaves block_leaves;
}

// put_block() and take_block() change only the table, and leave the ledger to the caller.

/// False if there is no memory. An old block still at this address is counted as freed.
[[nodiscard]] bool put_block(void* block, CountedBlock counted) noexcept;
/// Removes a block and returns it. Empty if it was not there.
[[nodiscard]] std::optional<CountedBlock> take_block(void* block) noexcept;

} // namespace perfring::detail
