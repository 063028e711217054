// The built-in heap counter. Each thread writes a shard of its own, and readers add them up.
#pragma once

#include <perfring/memory_scopes.hpp>

#include "heap/tags.hpp"

#include <array>
#include <atomic>
#include <cstdint>

namespace perfring::detail {

/// The row after the tags' holds the whole heap.
inline constexpr std::size_t TOTAL_ROW = MAX_TAGS;
/// How far a thread's live bytes may drift before the shared peak hears of it.
inline constexpr std::int64_t PEAK_BATCH_BYTES = 32'768;

struct LedgerRow {
    std::atomic<std::uint64_t> allocated_bytes;
    std::atomic<std::uint64_t> allocs;
    std::atomic<std::uint64_t> freed_bytes;
    std::atomic<std::uint64_t> frees;
    std::int64_t batch_bytes = 0;         ///< the change that has not been shared yet
    std::atomic<std::int64_t> batch_peak; ///< the most that it has been
};

struct HeapShard {
    std::array<LedgerRow, MAX_TAGS + 1> rows;
    std::atomic<bool> taken;
};

void share_batch(LedgerRow& row, std::size_t index) noexcept;
/// For a thread that has no shard yet, or none any more.
void count_without_shard(TagId tag, std::uint64_t bytes, bool allocated) noexcept;

/// A row has one writer, so it needs no atomic addition.
inline void add_to(std::atomic<std::uint64_t>& total, std::uint64_t amount) noexcept {
    // release: whoever sees a free must also see the allocation that it undoes
    total.store(total.load(std::memory_order_relaxed) + amount, std::memory_order_release);
}

inline void book_allocation(HeapShard& shard, std::size_t index, std::uint64_t bytes,
                            std::uint64_t blocks) noexcept {
    LedgerRow& row = shard.rows[index];
    add_to(row.allocated_bytes, bytes);
    add_to(row.allocs, blocks);
    row.batch_bytes += static_cast<std::int64_t>(bytes);
    if (row.batch_bytes > row.batch_peak.load(std::memory_order_relaxed)) {
        row.batch_peak.store(row.batch_bytes, std::memory_order_relaxed);
        if (row.batch_bytes >= PEAK_BATCH_BYTES) {
            share_batch(row, index);
        }
    }
}

inline void book_free(HeapShard& shard, std::size_t index, std::uint64_t bytes,
                      std::uint64_t blocks) noexcept {
    LedgerRow& row = shard.rows[index];
    add_to(row.freed_bytes, bytes);
    add_to(row.frees, blocks);
    row.batch_bytes -= static_cast<std::int64_t>(bytes);
    if (row.batch_bytes <= -PEAK_BATCH_BYTES) {
        share_batch(row, index);
    }
}

/// The whole heap's count of allocations is the game's, or opening the panel would change it.
constexpr std::uint64_t game_blocks(TagId tag) noexcept {
    return tag != PERFRING_TAG ? 1 : 0;
}

inline void count_allocation(TagId tag, std::uint64_t bytes) noexcept {
    ++this_thread.allocs;
    if (HeapShard* const shard = this_thread.shard) [[likely]] {
        book_allocation(*shard, tag, bytes, 1);
        book_allocation(*shard, TOTAL_ROW, bytes, game_blocks(tag));
    } else {
        count_without_shard(tag, bytes, true);
    }
}

inline void count_free(TagId tag, std::uint64_t bytes) noexcept {
    if (HeapShard* const shard = this_thread.shard) [[likely]] {
        book_free(*shard, tag, bytes, 1);
        book_free(*shard, TOTAL_ROW, bytes, game_blocks(tag));
    } else {
        count_without_shard(tag, bytes, false);
    }
}

/// Says that the game's allocations reach the ledger, so that a Profiler reads it.
void plug_in_ledger() noexcept;
/// Empty until it is plugged in. It has no `enter` or `leave`: spans set the thread's tag anyway.
MemoryScopes ledger_scopes() noexcept;

} // namespace perfring::detail
