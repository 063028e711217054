#include "heap/block_counting.hpp"

#include "heap/site_sampling.hpp"

namespace perfring::detail {

inline namespace process_wide {
constinit std::atomic<bool> tells_driver_apart = false;
}

namespace {

/// Looks past the C and C++ libraries, which the driver also allocates through.
bool is_called_by_driver(HeapShard* shard, const void* caller) noexcept {
    bool is_driver = false;
    os::ReadablePages pages{};
    os::walk_calls(caller, shard != nullptr ? shard->readable_pages : pages,
                   [&](std::uintptr_t, const os::LoadedCode& code) {
                       is_driver = code.kind == os::CodeKind::driver;
                       if (shard != nullptr && !is_driver && code.kind != os::CodeKind::runtime) {
                           shard->usual_caller_start = code.start;
                           shard->usual_caller_size = code.size;
                       }
                       return code.kind == os::CodeKind::runtime;
                   });
    return is_driver;
}

TagId tag_for(HeapShard* shard, const void* caller) noexcept {
    const TagId tag = this_thread().tag;
    if (tells_driver_apart.load(std::memory_order_relaxed)) {
        // What the driver allocates to draw the overlay is perfring's own.
        return is_called_by_driver(shard, caller) && tag != PERFRING_TAG ? DRIVER_TAG : tag;
    }
    if (shard != nullptr) {
        shard->usual_caller_size = UINTPTR_MAX;
    }
    return tag;
}

} // namespace

void tell_drivers_blocks_apart() noexcept {
    tells_driver_apart.store(true);
    if (HeapShard* const shard = this_thread().shard) {
        shard->usual_caller_size = 0;
    }
}

CountedBlock describe_block(std::uint64_t size, const void* caller) noexcept {
    HeapShard* const shard = own_shard();
    CountedBlock block{size, tag_for(shard, caller)};
    if (shard != nullptr && !shard->dice.lets_pass(size)) {
        block.sample = sample_block(*shard, size, block.tag, caller);
    }
    return block;
}

void count_allocation(const CountedBlock& block, bool is_in_table) noexcept {
    if (is_in_table) {
        ledger_add_allocation(block.tag, block.size);
        return;
    }
    ++blocks_not_counted;
    if (block.sample.stack != 0) {
        forget_sample(block);
    }
}

void count_free(const CountedBlock& block) noexcept {
    ledger_add_free(block.tag, block.size);
    if (block.sample.stack != 0) {
        forget_sample(block);
    }
}

void* register_block(void* block, std::size_t size, const void* caller) noexcept {
    if (block != nullptr) {
        const CountedBlock counted = describe_block(size, caller);
        count_allocation(counted, put_block(block, counted));
    }
    return block;
}

void unregister_block(void* block) noexcept {
    if (const std::optional<CountedBlock> counted = take_block(block)) {
        count_free(*counted);
    }
}

void* reallocate_block(void* block, std::size_t size, std::size_t asked_size,
                       const void* caller) noexcept {
    // Remove it first: once realloc has moved it, another thread may be given the old address.
    const std::optional<CountedBlock> before = take_block(block);
    // volatile: the compiler assumes that the block was freed, even if realloc failed
    void* volatile const kept = block;
    void* const moved = os::allocator.realloc(block, asked_size);
    // Asked for 0 bytes, an allocator may free the block and return null.
    const bool has_failed = moved == nullptr && asked_size != 0;
    if (before && (!has_failed || !put_block(kept, *before))) {
        count_free(*before);
    }
    return register_block(moved, size, caller);
}

void counted_free(void* block) noexcept {
    unregister_block(block);
    os::allocator.free(block);
}

void* update_peaks_and_return(void* block, TagId tag) noexcept {
    update_peaks_after_allocation(*this_thread().shard, tag);
    return block;
}

void update_peaks_and_free(void* block, TagId tag) noexcept {
    update_peaks_after_free(*this_thread().shard, tag);
    os::allocator.free(block);
}

} // namespace perfring::detail
