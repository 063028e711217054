#include "heap/address_map.hpp"

#include "os/memory.hpp"

#include <bit>

namespace perfring::detail {
namespace {

constexpr std::size_t BUCKET_SLOTS = 8;
/// The first table has 2^10 buckets, which take 160 KiB.
constexpr std::size_t FIRST_TABLE_BITS = 10;

std::size_t bucket_index(std::uintptr_t address, std::size_t level) noexcept {
    // Mixed twice, since a pool's addresses are evenly spaced.
    std::uint64_t hash = (address + level) * 0x9E37'79B9'7F4A'7C15U;
    hash = (hash ^ hash >> 32U) * 0xD6E8'FEB8'6659'FD93U;
    return static_cast<std::size_t>(hash >> (64 - FIRST_TABLE_BITS - level));
}

} // namespace

/// A search reads only the addresses, which are side by side. Address 0 marks an empty slot.
struct AddressMap::Bucket {
    std::array<std::atomic<std::uintptr_t>, BUCKET_SLOTS> addresses;
    std::array<std::atomic<std::uint64_t>, BUCKET_SLOTS> blocks; ///< size << 16 | tag
    std::array<std::atomic<std::uint32_t>, BUCKET_SLOTS> samples;
};

AddressMap::Bucket* AddressMap::table_at(std::size_t level) noexcept {
    Bucket* table = tables_[level].load(std::memory_order_acquire);
    if (table != nullptr) {
        return table;
    }
    const std::size_t bytes = sizeof(Bucket) << (FIRST_TABLE_BITS + level);
    auto* const made = static_cast<Bucket*>(os::map_pages(bytes));
    if (made == nullptr) {
        return nullptr;
    }
    if (!tables_[level].compare_exchange_strong(table, made)) {
        os::unmap_pages(made, bytes);
        return table;
    }
    if (on_growth_ != nullptr) {
        on_growth_(bytes);
    }
    return made;
}

bool AddressMap::add(std::uintptr_t address, CountedBlock block) noexcept {
    for (std::size_t level = 0; level < tables_.size() && block.size <= MAX_BLOCK_BYTES; ++level) {
        Bucket* const table = table_at(level);
        if (table == nullptr) {
            break;
        }
        Bucket& bucket = table[bucket_index(address, level)];
        for (std::size_t slot = 0; slot < BUCKET_SLOTS; ++slot) {
            std::uintptr_t held = bucket.addresses[slot].load(std::memory_order_relaxed);
            if (held == 0 && bucket.addresses[slot].compare_exchange_strong(held, address)) {
                // No thread looks this address up until the allocation has returned.
                bucket.blocks[slot].store(block.size << 16U | block.tag, std::memory_order_relaxed);
                bucket.samples[slot].store(std::bit_cast<std::uint32_t>(block.sample),
                                           std::memory_order_relaxed);
                return true;
            }
        }
    }
    return false;
}

std::optional<CountedBlock> AddressMap::take(std::uintptr_t address) noexcept {
    for (std::size_t level = 0; level < tables_.size(); ++level) {
        Bucket* const table = tables_[level].load(std::memory_order_acquire);
        if (table == nullptr) {
            break;
        }
        Bucket& bucket = table[bucket_index(address, level)];
        for (std::size_t slot = 0; slot < BUCKET_SLOTS; ++slot) {
            std::uintptr_t held = bucket.addresses[slot].load(std::memory_order_relaxed);
            if (held != address) {
                continue;
            }
            // Read first: once the slot is empty, another thread may fill it.
            const std::uint64_t block = bucket.blocks[slot].load(std::memory_order_relaxed);
            const std::uint32_t sample = bucket.samples[slot].load(std::memory_order_relaxed);
            if (bucket.addresses[slot].compare_exchange_strong(held, 0)) {
                return CountedBlock{block >> 16U, static_cast<TagId>(block),
                                    std::bit_cast<BlockSample>(sample)};
            }
        }
    }
    return std::nullopt;
}

} // namespace perfring::detail
