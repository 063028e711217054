// The ledger: perfring's own heap counter. Each thread adds to its own copy of the totals, called a
// shard, and readers sum the shards. Peaks cannot be summed, so each thread also publishes its live
// bytes to shared totals, in batches, and the peaks are taken from those.
#pragma once

#include <perfring/memory_scopes.hpp>
#include <perfring/span.hpp>

#include "base/arithmetic.hpp"
#include "base/hints.hpp"
#include "base/tags.hpp"
#include "heap/allocation_dice.hpp"
#include "os/call_walk.hpp"
#include "os/thread_state.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <new>
#include <type_traits>

namespace perfring::detail {

/// The index of the whole heap's published totals, after those of the tags.
inline constexpr std::size_t TOTAL_ROW = MAX_TAGS;
/// How far a thread's live bytes may change before it must publish them.
inline constexpr std::int64_t PEAK_BATCH_BYTES = 32'768;

/// How one thread's live bytes have changed since it last published them. They are negative on a
/// thread that frees what others allocate.
struct PeakBatch {
    std::int64_t highest_bytes = 0;
    std::int64_t published_bytes = 0;
    std::atomic<std::int64_t> rise; ///< highest_bytes - published_bytes, for readers
    std::int64_t floor_bytes = 0;   ///< publish when live bytes fall to this
};

/// One thread's running totals for one tag.
struct alignas(64) LedgerRow {
    std::atomic<std::uint64_t> allocated_bytes;
    std::atomic<std::uint64_t> allocs;
    std::atomic<std::uint64_t> freed_bytes;
    std::atomic<std::uint64_t> frees;
    PeakBatch batch;

    /// Only for the thread that writes the row.
    [[nodiscard]] std::int64_t live_bytes() const noexcept {
        return signed_difference(allocated_bytes.load(), freed_bytes.load());
    }
};

struct alignas(64) WholeHeap {
    std::atomic<std::int64_t> live_bytes;
    std::atomic<std::uint64_t> allocs; ///< without perfring's own and the driver's
    PeakBatch batch;
};

struct HeapShard {
    // This comes first so that it is not a multiple of 4 KiB away from the commonest tags' rows. A
    // processor would treat such loads and stores as dependent (4K aliasing).
    WholeHeap whole;
    LedgerRow* last_freed_row;
    TagId last_freed_tag;
    std::atomic<bool> taken;
    /// Code that is known not to allocate for the graphics driver.
    std::uintptr_t usual_caller_start;
    std::uintptr_t usual_caller_size;
    AllocationDice dice;
    os::ReadablePages readable_pages;
    std::array<LedgerRow, MAX_TAGS> rows;
};

/// For a thread that has no shard. Null if it has given its shard up because it is ending, or if
/// there is none to be had.
[[PERFRING_COLD]] HeapShard* take_shard_for_thread() noexcept;
/// For a thread that has no shard.
[[PERFRING_COLD]] void add_without_shard(TagId tag, std::uint64_t bytes, bool allocated) noexcept;

inline HeapShard* own_shard() noexcept {
    HeapShard* const shard = this_thread().shard;
    return shard != nullptr ? shard : take_shard_for_thread();
}

/// A row has one writer, so it needs no atomic addition. Returns the new total.
template <class Count>
Count add_to(std::atomic<Count>& total, std::type_identity_t<Count> amount) noexcept {
    const Count sum = total.load(std::memory_order_relaxed) + amount;
    // release: whoever sees a free must also see the allocation that it undoes
    total.store(sum, std::memory_order_release);
    return sum;
}

/// Adds to the totals. Returns whether update_peaks_after_allocation() must be called.
[[nodiscard, PERFRING_ALWAYS_INLINE]] inline bool
add_allocation_to_totals(HeapShard& shard, TagId tag, std::uint64_t bytes) noexcept {
    // launder: otherwise GCC recomputes each field's address from the shard's
    LedgerRow& row = *std::launder(&shard.rows[tag]);
    add_to(row.allocs, 1);
    if (is_games_tag(tag)) [[likely]] {
        add_to(shard.whole.allocs, 1);
    }
    const std::int64_t all_bytes = add_to(shard.whole.live_bytes, signed_difference(bytes, 0));
    const std::int64_t tag_bytes = signed_difference(
        add_to(row.allocated_bytes, bytes), row.freed_bytes.load(std::memory_order_relaxed));
    return tag_bytes > row.batch.highest_bytes || all_bytes > shard.whole.batch.highest_bytes;
}

/// Adds to the totals. Returns whether update_peaks_after_free() must be called.
[[nodiscard, PERFRING_ALWAYS_INLINE]] inline bool add_free_to_totals(HeapShard& shard, TagId tag,
                                                                     std::uint64_t bytes) noexcept {
    // The tag has just been loaded from the table, and a store whose address depends on it stalls
    // later loads. Behind a branch, the processor speculates with the previous row instead.
    if (tag != shard.last_freed_tag) [[unlikely]] {
        shard.last_freed_tag = tag;
        shard.last_freed_row = &shard.rows[tag];
    }
    LedgerRow& row = *shard.last_freed_row;
    add_to(row.frees, 1);
    const std::int64_t all_bytes = add_to(shard.whole.live_bytes, signed_difference(0, bytes));
    const std::int64_t tag_bytes = signed_difference(
        row.allocated_bytes.load(std::memory_order_relaxed), add_to(row.freed_bytes, bytes));
    return tag_bytes <= row.batch.floor_bytes || all_bytes <= shard.whole.batch.floor_bytes;
}

/// These bring the peaks of the tag and of the whole heap up to date.
void update_peaks_after_allocation(HeapShard& shard, TagId tag) noexcept;
void update_peaks_after_free(HeapShard& shard, TagId tag) noexcept;

inline void shard_add_allocation(HeapShard& shard, TagId tag, std::uint64_t bytes) noexcept {
    if (add_allocation_to_totals(shard, tag, bytes)) {
        update_peaks_after_allocation(shard, tag);
    }
}

inline void shard_add_free(HeapShard& shard, TagId tag, std::uint64_t bytes) noexcept {
    if (add_free_to_totals(shard, tag, bytes)) {
        update_peaks_after_free(shard, tag);
    }
}

inline void ledger_add_allocation(TagId tag, std::uint64_t bytes) noexcept {
    this_thread().allocs += tag != DRIVER_TAG ? 1 : 0;
    if (HeapShard* const shard = own_shard()) [[likely]] {
        shard_add_allocation(*shard, tag, bytes);
    } else {
        add_without_shard(tag, bytes, true);
    }
}

inline void ledger_add_free(TagId tag, std::uint64_t bytes) noexcept {
    if (HeapShard* const shard = this_thread().shard) [[likely]] {
        shard_add_free(*shard, tag, bytes);
    } else {
        add_without_shard(tag, bytes, false);
    }
}

inline namespace process_wide {

/// Blocks that a table had no memory for, since the program started.
PERFRING_DETAIL_CORE_DATA extern std::atomic<std::uint64_t> blocks_not_counted;
/// Why perfring::malloc is linked but cannot count, as a literal. Otherwise null.
PERFRING_DETAIL_CORE_DATA extern std::atomic<const char*> why_malloc_is_uncounted;

} // namespace process_wide

/// Notes that the game's allocations reach the ledger, so that a Profiler reads it.
void mark_ledger_in_use() noexcept;
bool ledger_is_in_use() noexcept;
/// The ledger as a heap counter. It needs no `enter` or `leave`: spans set the thread's tag.
MemoryScopes ledger_scopes() noexcept;

} // namespace perfring::detail
