// What happens to each counted block: it gets a tag, may be sampled, and enters the ledger. The
// common case is inlined, and anything else leaves by a tail call, so that the common case has few
// registers to save.
#pragma once

#include "base/hints.hpp"
#include "heap/block_table.hpp"
#include "heap/ledger.hpp"
#include "os/allocator.hpp"

#if defined(_MSC_VER)
#include <intrin.h>
/// Where the function that this is written in will return to.
#define PERFRING_CALLER() _ReturnAddress()
#else
#define PERFRING_CALLER() __builtin_return_address(0)
#endif

namespace perfring::detail {

/// From now on, the blocks that the graphics driver asks for are counted under DRIVER_TAG.
void tell_drivers_blocks_apart() noexcept;

// Below, `caller` is the PERFRING_CALLER() of the function that the game called to allocate.

/// Chooses a new block's tag, and may sample it. count_allocation() must follow.
[[nodiscard]] CountedBlock describe_block(std::uint64_t size, const void* caller) noexcept;
/// `is_in_table` is false if there was no memory to remember the block, which then counts as lost.
void count_allocation(const CountedBlock& block, bool is_in_table) noexcept;
void count_free(const CountedBlock& block) noexcept;

/// Call after allocating. Adds the block to the table and the ledger. Returns `block`, which may be
/// null.
void* register_block(void* block, std::size_t size, const void* caller) noexcept;
/// Call before freeing. A block that was never registered is ignored.
void unregister_block(void* block) noexcept;
/// realloc(), with `size` counted where the allocator is asked for `asked_size`.
void* reallocate_block(void* block, std::size_t size, std::size_t asked_size,
                       const void* caller) noexcept;
/// Takes any block from malloc, counted or not.
void counted_free(void* block) noexcept;

[[PERFRING_COLD]] void* update_peaks_and_return(void* block, TagId tag) noexcept;
[[PERFRING_COLD]] void update_peaks_and_free(void* block, TagId tag) noexcept;

/// register_block() with its common case inlined.
[[PERFRING_ALWAYS_INLINE]] inline void* register_block_inline(void* block, std::size_t size,
                                                              const void* caller) noexcept {
    const auto address = reinterpret_cast<std::uintptr_t>(block);
    const BlockLeaves::Entry& entry = block_leaves.entry_of(address);
    ThreadState& thread = this_thread();
    HeapShard* const shard = thread.shard;
    if (block == nullptr || !entry.has(address) || !fits_in_slot(size) || shard == nullptr ||
        reinterpret_cast<std::uintptr_t>(caller) - shard->usual_caller_start >=
            shard->usual_caller_size) [[unlikely]] {
        return register_block(block, size, caller);
    }
    BlockSlot& slot = entry.slot_of(address);
    if (slot.load(std::memory_order_relaxed) != 0 || !shard->dice.lets_pass(size)) [[unlikely]] {
        return register_block(block, size, caller);
    }
    const TagId tag = thread.tag;
    slot.store(pack_slot(size, tag), std::memory_order_relaxed);
    ++thread.allocs;
    if (add_allocation_to_totals(*shard, tag, size)) [[unlikely]] {
        return update_peaks_and_return(block, tag);
    }
    return block;
}

[[PERFRING_ALWAYS_INLINE]] inline void counted_free_inline(void* block) noexcept {
    const auto address = reinterpret_cast<std::uintptr_t>(block);
    const BlockLeaves::Entry& entry = block_leaves.entry_of(address);
    HeapShard* const shard = this_thread().shard;
    if (!entry.has(address) || shard == nullptr) [[unlikely]] {
        return counted_free(block);
    }
    BlockSlot& slot = entry.slot_of(address);
    const std::uint32_t held = slot.load(std::memory_order_relaxed);
    if (held <= BLOCK_IS_ELSEWHERE) [[unlikely]] {
        return counted_free(block);
    }
    slot.store(0, std::memory_order_relaxed);
    const CountedBlock counted = unpack_slot(held);
    if (add_free_to_totals(*shard, counted.tag, counted.size)) [[unlikely]] {
        return update_peaks_and_free(block, counted.tag);
    }
    os::allocator.free(block);
}

} // namespace perfring::detail
