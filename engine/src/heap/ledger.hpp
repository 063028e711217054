// The built-in heap counter. Each thread writes a shard of its own, and readers add them up.
#pragma once

#include <perfring/memory_scopes.hpp>

#include "heap/tags.hpp"
#include "stats/arithmetic.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <type_traits>

namespace perfring::detail {

/// Stands for the whole heap where a tag is asked for.
inline constexpr std::size_t TOTAL_ROW = MAX_TAGS;
/// How far a thread's live bytes may drift before the shared peak hears of it.
inline constexpr std::int64_t PEAK_BATCH_BYTES = 32'768;

/// How far one thread's live bytes have gone since it last shared them. They are negative on a
/// thread that frees what others allocate.
struct PeakBatch {
    std::int64_t highest_bytes = 0;
    std::int64_t shared_bytes = 0;
    std::atomic<std::int64_t> rise; ///< the first less the second, for readers
};

struct alignas(64) LedgerRow {
    std::atomic<std::uint64_t> allocated_bytes;
    std::atomic<std::uint64_t> allocs;
    std::atomic<std::uint64_t> freed_bytes;
    std::atomic<std::uint64_t> frees;
    PeakBatch batch;

    /// For the row's writer.
    [[nodiscard]] std::int64_t live_bytes() const noexcept {
        return change(allocated_bytes.load(), freed_bytes.load());
    }
};

struct alignas(64) WholeHeap {
    std::atomic<std::int64_t> live_bytes;
    std::atomic<std::uint64_t> allocs; ///< the game's, or opening the panel would change it
    PeakBatch batch;
};

struct HeapShard {
    // First, where it is no whole number of pages from the commonest tags: a processor takes such
    // loads and stores to depend on each other.
    WholeHeap whole;
    std::array<LedgerRow, MAX_TAGS> rows;
    std::atomic<bool> taken;
};

[[gnu::cold]] void share_batch(PeakBatch& batch, std::int64_t live_bytes,
                               std::size_t index) noexcept;
/// For a thread that has no shard yet, or none any more.
[[gnu::cold]] void count_without_shard(TagId tag, std::uint64_t bytes, bool allocated) noexcept;

/// A row has one writer, so it needs no atomic addition. Returns the new total.
template <class Count>
Count add_to(std::atomic<Count>& total, std::type_identity_t<Count> amount) noexcept {
    const Count sum = total.load(std::memory_order_relaxed) + amount;
    // release: whoever sees a free must also see the allocation that it undoes
    total.store(sum, std::memory_order_release);
    return sum;
}

inline void after_rise(PeakBatch& batch, std::int64_t live_bytes, std::size_t index) noexcept {
    if (live_bytes > batch.highest_bytes) [[unlikely]] {
        batch.highest_bytes = live_bytes;
        batch.rise.store(live_bytes - batch.shared_bytes, std::memory_order_relaxed);
        if (live_bytes - batch.shared_bytes >= PEAK_BATCH_BYTES) {
            share_batch(batch, live_bytes, index);
        }
    }
}

inline void after_fall(PeakBatch& batch, std::int64_t live_bytes, std::size_t index) noexcept {
    if (live_bytes + PEAK_BATCH_BYTES <= batch.shared_bytes) [[unlikely]] {
        share_batch(batch, live_bytes, index);
    }
}

[[gnu::always_inline]] inline void book_allocation(HeapShard& shard, TagId tag,
                                                   std::uint64_t bytes) noexcept {
    LedgerRow& row = shard.rows[tag];
    add_to(row.allocs, 1);
    if (tag != PERFRING_TAG) [[likely]] {
        add_to(shard.whole.allocs, 1);
    }
    after_rise(
        row.batch,
        change(add_to(row.allocated_bytes, bytes), row.freed_bytes.load(std::memory_order_relaxed)),
        tag);
    after_rise(shard.whole.batch, add_to(shard.whole.live_bytes, change(bytes, 0)), TOTAL_ROW);
}

[[gnu::always_inline]] inline void book_free(HeapShard& shard, TagId tag,
                                             std::uint64_t bytes) noexcept {
    LedgerRow& row = shard.rows[tag];
    add_to(row.frees, 1);
    after_fall(
        row.batch,
        change(row.allocated_bytes.load(std::memory_order_relaxed), add_to(row.freed_bytes, bytes)),
        tag);
    after_fall(shard.whole.batch, add_to(shard.whole.live_bytes, change(0, bytes)), TOTAL_ROW);
}

[[gnu::always_inline]] inline void count_allocation(TagId tag, std::uint64_t bytes) noexcept {
    ThreadState& thread = this_thread();
    ++thread.allocs;
    if (thread.shard != nullptr) [[likely]] {
        book_allocation(*thread.shard, tag, bytes);
    } else {
        count_without_shard(tag, bytes, true);
    }
}

[[gnu::always_inline]] inline void count_free(TagId tag, std::uint64_t bytes) noexcept {
    if (HeapShard* const shard = this_thread().shard) [[likely]] {
        book_free(*shard, tag, bytes);
    } else {
        count_without_shard(tag, bytes, false);
    }
}

/// Says that the game's allocations reach the ledger, so that a Profiler reads it.
void plug_in_ledger() noexcept;
bool ledger_is_plugged_in() noexcept;
/// It has no `enter` or `leave`: spans set the thread's tag anyway.
MemoryScopes ledger_scopes() noexcept;

} // namespace perfring::detail
