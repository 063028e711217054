#include "heap/ledger.hpp"

#include "base/append_list.hpp"
#include "os/memory.hpp"
#include "os/system.hpp"

#include <algorithm>

namespace perfring::detail {

inline namespace process_wide {

constexpr std::size_t MAX_SHARDS = 256;

struct PublishedRow {
    std::atomic<std::int64_t> live_bytes;
    std::atomic<std::int64_t> peak_bytes;
};

constinit std::atomic<std::uint64_t> blocks_not_counted = 0;
constinit std::atomic<const char*> why_malloc_is_uncounted = nullptr;
constinit std::atomic<bool> is_ledger_in_use = false;
constinit std::array<PublishedRow, MAX_TAGS + 1> published_rows{};

// Shards are never freed. When a thread ends, a later one reuses its shard and adds to its totals.
constinit AppendList<HeapShard, MAX_SHARDS> heap_shards;
/// Shared by all the threads that have no shard, so it is written with atomic additions.
constinit HeapShard common_shard{};

} // namespace process_wide

namespace {

void publish_batch(PeakBatch& batch, std::int64_t live_bytes, std::size_t index) noexcept {
    const std::int64_t rise = batch.highest_bytes - batch.published_bytes;
    if (rise == 0 && live_bytes == batch.published_bytes) {
        return;
    }
    // Cleared first, or a reader could add this batch to a total that already has it.
    batch.rise.store(0, std::memory_order_relaxed);
    PublishedRow& published = published_rows[index];
    raise_to(published.peak_bytes,
             published.live_bytes.fetch_add(live_bytes - batch.published_bytes) + rise);
    batch.highest_bytes = batch.published_bytes = live_bytes;
    batch.floor_bytes = live_bytes - PEAK_BATCH_BYTES;
}

void raise_batch(PeakBatch& batch, std::int64_t live_bytes, std::size_t index) noexcept {
    if (live_bytes > batch.highest_bytes) {
        batch.highest_bytes = live_bytes;
        batch.rise.store(live_bytes - batch.published_bytes, std::memory_order_relaxed);
        if (live_bytes - batch.published_bytes >= PEAK_BATCH_BYTES) {
            publish_batch(batch, live_bytes, index);
        }
    }
}

void lower_batch(PeakBatch& batch, std::int64_t live_bytes, std::size_t index) noexcept {
    // A shard starts as zeros, with no floor.
    batch.floor_bytes = batch.published_bytes - PEAK_BATCH_BYTES;
    if (live_bytes <= batch.floor_bytes) {
        publish_batch(batch, live_bytes, index);
    }
}

void retire_shard(void* value) {
    auto& shard = *static_cast<HeapShard*>(value);
    for (std::size_t tag = 0, count = tag_count(); tag < count; ++tag) {
        publish_batch(shard.rows[tag].batch, shard.rows[tag].live_bytes(), tag);
    }
    publish_batch(shard.whole.batch, shard.whole.live_bytes.load(), TOTAL_ROW);
    this_thread().shard = nullptr;
    this_thread().shard_retired = true;
    shard.taken.store(false, std::memory_order_release);
}

constinit os::ThreadExitHook shard_exit_hook(retire_shard);

HeapShard* take_shard() noexcept {
    for (HeapShard* const shard : heap_shards.items()) {
        if (!shard->taken.exchange(true, std::memory_order_acquire)) {
            shard->readable_pages = {};
            return shard;
        }
    }
    // Not malloc, which might call back into the ledger. Unused tags' pages take no memory.
    auto* const shard = static_cast<HeapShard*>(os::map_pages(sizeof(HeapShard)));
    if (shard == nullptr) {
        return nullptr;
    }
    shard->last_freed_row = shard->rows.data();
    shard->taken.store(true, std::memory_order_relaxed);
    while (heap_shards.size() < MAX_SHARDS) {
        if (const std::size_t index = heap_shards.size(); heap_shards.try_to_add(index, shard)) {
            shard->dice.set_number(static_cast<std::uint16_t>(index + 1));
            return shard;
        }
    }
    os::unmap_pages(shard, sizeof(HeapShard));
    return nullptr;
}

void add_to_common_shard(TagId tag, std::uint64_t bytes, bool allocated) noexcept {
    LedgerRow& row = common_shard.rows[tag];
    ++(allocated ? row.allocs : row.frees);
    (allocated ? row.allocated_bytes : row.freed_bytes) += bytes;
    const std::int64_t rise = allocated ? signed_difference(bytes, 0) : signed_difference(0, bytes);
    common_shard.whole.allocs += allocated && is_games_tag(tag) ? 1 : 0;
    common_shard.whole.live_bytes += rise;
    for (PublishedRow* const published : {&published_rows[tag], &published_rows[TOTAL_ROW]}) {
        raise_to(published->peak_bytes, published->live_bytes += rise);
    }
}

template <class Visit>
void for_each_shard(Visit visit) noexcept {
    visit(common_shard);
    for (const HeapShard* const shard : heap_shards.items()) {
        visit(*shard);
    }
}

template <class BatchOf>
std::uint64_t peak_of(std::size_t index, std::uint64_t live_bytes, BatchOf batch_of) noexcept {
    PublishedRow& published = published_rows[index];
    const std::int64_t published_bytes = published.live_bytes.load();
    std::int64_t rise = 0;
    for_each_shard([&](const HeapShard& shard) {
        rise = std::max(rise, batch_of(shard)->rise.load(std::memory_order_relaxed));
    });
    return std::max(to_unsigned(raise_to(published.peak_bytes, published_bytes + rise)),
                    live_bytes);
}

MemoryReading read_row(std::size_t tag) noexcept {
    // Frees are read first, so that none is seen without its allocation.
    std::uint64_t freed_bytes = 0;
    std::uint64_t frees = 0;
    for_each_shard([&](const HeapShard& shard) {
        freed_bytes += shard.rows[tag].freed_bytes.load(std::memory_order_acquire);
        frees += shard.rows[tag].frees.load(std::memory_order_acquire);
    });
    MemoryReading reading;
    for_each_shard([&](const HeapShard& shard) {
        reading.allocated_bytes += shard.rows[tag].allocated_bytes.load(std::memory_order_acquire);
        reading.allocs += shard.rows[tag].allocs.load(std::memory_order_acquire);
    });
    reading.live_bytes = excess(reading.allocated_bytes, freed_bytes);
    reading.live_blocks = excess(reading.allocs, frees);
    reading.peak_bytes = peak_of(tag, reading.live_bytes,
                                 [&](const HeapShard& shard) { return &shard.rows[tag].batch; });
    return reading;
}

/// Fills in only the figures that a frame's record needs.
MemoryReading read_whole_heap() noexcept {
    MemoryReading reading;
    std::int64_t live_bytes = 0;
    for_each_shard([&](const HeapShard& shard) {
        live_bytes += shard.whole.live_bytes.load(std::memory_order_acquire);
        reading.allocs += shard.whole.allocs.load(std::memory_order_acquire);
    });
    reading.live_bytes = to_unsigned(live_bytes);
    reading.peak_bytes = peak_of(TOTAL_ROW, reading.live_bytes,
                                 [](const HeapShard& shard) { return &shard.whole.batch; });
    return reading;
}

} // namespace

void update_peaks_after_allocation(HeapShard& shard, TagId tag) noexcept {
    raise_batch(shard.rows[tag].batch, shard.rows[tag].live_bytes(), tag);
    raise_batch(shard.whole.batch, shard.whole.live_bytes.load(), TOTAL_ROW);
}

void update_peaks_after_free(HeapShard& shard, TagId tag) noexcept {
    lower_batch(shard.rows[tag].batch, shard.rows[tag].live_bytes(), tag);
    lower_batch(shard.whole.batch, shard.whole.live_bytes.load(), TOTAL_ROW);
}

HeapShard* take_shard_for_thread() noexcept {
    ThreadState& thread = this_thread();
    if (!thread.shard_retired) {
        thread.shard = take_shard();
        thread.shard_retired = thread.shard == nullptr;
        if (thread.shard != nullptr) {
            shard_exit_hook.arm(thread.shard);
        }
    }
    return thread.shard;
}

void add_without_shard(TagId tag, std::uint64_t bytes, bool allocated) noexcept {
    // The C library frees a few blocks after a thread's exit hooks have run. A shard that was taken
    // for those would never be given back.
    constexpr std::uint8_t MOST_EARLY_FREES = 64;
    add_to_common_shard(tag, bytes, allocated);
    if (!allocated && ++this_thread().early_frees == MOST_EARLY_FREES) {
        take_shard_for_thread();
    }
}

void mark_ledger_in_use() noexcept {
    if (!ledger_is_in_use()) {
        is_ledger_in_use.store(true);
    }
}

bool ledger_is_in_use() noexcept {
    return is_ledger_in_use.load(std::memory_order_relaxed);
}

MemoryScopes ledger_scopes() noexcept {
    return {.read = [](void*) { return read_whole_heap(); },
            .read_tag = [](void*, std::uint32_t tag) { return read_row(tag); }};
}

} // namespace perfring::detail
