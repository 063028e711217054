#include "heap/ledger.hpp"

#include "os/spin_lock.hpp"
#include "os/system.hpp"
#include "stats/arithmetic.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <span>

namespace perfring::detail {
namespace {

constexpr std::size_t MAX_SHARDS = 256;

struct SharedRow {
    std::atomic<std::int64_t> live_bytes;
    std::atomic<std::int64_t> peak_bytes;
};

constinit std::atomic<bool> plugged_in = false;
constinit std::array<SharedRow, MAX_TAGS + 1> shared_rows{};

// Shards are never freed: the next thread takes one over, totals and all. The first is for threads
// that have none, which take turns.
constinit SpinLock lock;
constinit HeapShard common_shard{};
constinit std::array<HeapShard*, MAX_SHARDS> shards = {&common_shard};
constinit std::atomic<std::size_t> shard_count = 1;

std::int64_t raise_peak(SharedRow& row, std::int64_t bytes) noexcept {
    std::int64_t peak = row.peak_bytes.load(std::memory_order_relaxed);
    while (bytes > peak && !row.peak_bytes.compare_exchange_weak(peak, bytes)) {
    }
    return std::max(peak, bytes);
}

void retire_shard(void* value) {
    auto& shard = *static_cast<HeapShard*>(value);
    for (std::size_t tag = 0, count = tag_count(); tag < count; ++tag) {
        share_batch(shard.rows[tag], tag);
    }
    share_batch(shard.rows[TOTAL_ROW], TOTAL_ROW);
    this_thread.shard = nullptr;
    this_thread.shard_retired = true;
    shard.taken.store(false, std::memory_order_release);
}

constinit os::ThreadExitHook exit_hook(retire_shard);

HeapShard* take_shard() noexcept {
    const std::scoped_lock guard(lock);
    const std::size_t count = shard_count.load(std::memory_order_relaxed);
    for (std::size_t index = 1; index < count; ++index) {
        if (!shards[index]->taken.exchange(true, std::memory_order_acquire)) {
            return shards[index];
        }
    }
    // calloc, because `new` would come back here, and the pages of unused tags stay untouched.
    auto* const shard =
        count < MAX_SHARDS ? static_cast<HeapShard*>(std::calloc(1, sizeof(HeapShard))) : nullptr;
    if (shard != nullptr) {
        shard->taken.store(true, std::memory_order_relaxed);
        shards[count] = shard;
        shard_count.store(count + 1, std::memory_order_release);
    }
    return shard;
}

std::span<HeapShard* const> all_shards() noexcept {
    return {shards.data(), shard_count.load(std::memory_order_acquire)};
}

MemoryReading read_row(std::size_t index) noexcept {
    // Frees are read first, so that none is seen without its allocation.
    std::uint64_t freed_bytes = 0;
    std::uint64_t frees = 0;
    for (const HeapShard* shard : all_shards()) {
        freed_bytes += shard->rows[index].freed_bytes.load(std::memory_order_acquire);
        frees += shard->rows[index].frees.load(std::memory_order_acquire);
    }
    SharedRow& shared = shared_rows[index];
    const std::int64_t shared_bytes = shared.live_bytes.load();
    MemoryReading reading;
    std::int64_t batch_peak = 0;
    for (const HeapShard* shard : all_shards()) {
        const LedgerRow& row = shard->rows[index];
        reading.allocated_bytes += row.allocated_bytes.load(std::memory_order_acquire);
        reading.allocs += row.allocs.load(std::memory_order_acquire);
        batch_peak = std::max(batch_peak, row.batch_peak.load(std::memory_order_relaxed));
    }
    reading.live_bytes = excess(reading.allocated_bytes, freed_bytes);
    reading.live_blocks = excess(reading.allocs, frees);
    const std::int64_t peak = raise_peak(shared, shared_bytes + batch_peak);
    reading.peak_bytes = std::max(static_cast<std::uint64_t>(peak), reading.live_bytes);
    return reading;
}

} // namespace

void share_batch(LedgerRow& row, std::size_t index) noexcept {
    const std::int64_t batch_peak = row.batch_peak.load(std::memory_order_relaxed);
    if (batch_peak == 0 && row.batch_bytes == 0) {
        return;
    }
    // Cleared first, or a reader could add this batch to a total that already has it.
    row.batch_peak.store(0, std::memory_order_relaxed);
    SharedRow& shared = shared_rows[index];
    raise_peak(shared, shared.live_bytes.fetch_add(row.batch_bytes) + batch_peak);
    row.batch_bytes = 0;
}

void count_without_shard(TagId tag, std::uint64_t bytes, bool allocated) noexcept {
    if (!this_thread.shard_retired) {
        this_thread.shard = take_shard();
        this_thread.shard_retired = this_thread.shard == nullptr;
        if (this_thread.shard != nullptr) {
            exit_hook.arm(this_thread.shard);
        }
    }
    const std::scoped_lock guard(lock);
    HeapShard& shard = this_thread.shard != nullptr ? *this_thread.shard : common_shard;
    const auto book = allocated ? book_allocation : book_free;
    book(shard, tag, bytes, 1);
    book(shard, TOTAL_ROW, bytes, game_blocks(tag));
}

void plug_in_ledger() noexcept {
    plugged_in.store(true);
}

MemoryScopes ledger_scopes() noexcept {
    if (!plugged_in.load()) {
        return {};
    }
    return {.read = [](void*) { return read_row(TOTAL_ROW); },
            .read_tag = [](void*, std::uint32_t tag) { return read_row(tag); }};
}

} // namespace perfring::detail
