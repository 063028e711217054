#include "heap/block_table.hpp"

#include "heap/block_counting.hpp"
#include "os/memory.hpp"

namespace perfring::detail {

inline namespace process_wide {

constinit BlockLeaves block_leaves{};
/// The blocks that do not fit in a slot: samples, and those of 0 bytes or of 2 MiB and more.
constinit AddressMap other_blocks;

} // namespace process_wide

namespace {

constexpr std::size_t MOST_PROBES = 512;

struct Leaf {
    std::array<BlockSlot, BlockLeaves::SLOT_BITS / 16 + 1> slots;
    std::uintptr_t key; ///< for a thread that finds the leaf before its key is in the table
};

/// Gives an empty entry a leaf, unless there is no memory. Another thread may add its leaf first.
void add_leaf(BlockLeaves::Entry& entry, std::uintptr_t address) noexcept {
    BlockSlot* there = entry.slots.load();
    if (there == nullptr) {
        // Only the pages that come to hold a slot take memory.
        auto* const made = static_cast<Leaf*>(os::map_pages(sizeof(Leaf)));
        if (made == nullptr) {
            return;
        }
        made->key = BlockLeaves::key_of(address);
        if (entry.slots.compare_exchange_strong(there, made->slots.data())) {
            there = made->slots.data();
        } else {
            os::unmap_pages(made, sizeof(Leaf));
        }
    }
    entry.key.store(reinterpret_cast<const Leaf*>(there)->key);
}

BlockSlot* find_slot(std::uintptr_t address, bool may_add_leaf) noexcept {
    for (std::size_t steps = 0; steps < MOST_PROBES; ++steps) {
        BlockLeaves::Entry& entry = block_leaves.entry_of(address, steps);
        if (may_add_leaf && entry.key.load() == 0) {
            add_leaf(entry, address);
        }
        const std::uintptr_t key = entry.key.load();
        if (key == BlockLeaves::key_of(address)) {
            return &entry.slot_of(address);
        }
        if (key == 0) {
            break;
        }
    }
    return nullptr;
}

std::optional<CountedBlock> empty_slot(BlockSlot& slot, std::uintptr_t address) noexcept {
    const std::uint32_t held = slot.load(std::memory_order_relaxed);
    if (held == 0) {
        return std::nullopt;
    }
    slot.store(0, std::memory_order_relaxed);
    return held == BLOCK_IS_ELSEWHERE ? other_blocks.take(address) : unpack_slot(held);
}

} // namespace

bool put_block(void* block, CountedBlock counted) noexcept {
    const auto address = reinterpret_cast<std::uintptr_t>(block);
    BlockSlot* const slot = find_slot(address, true);
    if (slot == nullptr) {
        return false;
    }
    // If the slot is in use, a module with its own C++ runtime freed that block without telling us.
    if (const std::optional<CountedBlock> stale = empty_slot(*slot, address)) {
        count_free(*stale);
    }
    const bool fits = fits_in_slot(counted.size) && counted.sample.stack == 0;
    if (!fits && !other_blocks.add(address, counted)) {
        return false;
    }
    slot->store(fits ? pack_slot(counted.size, counted.tag) : BLOCK_IS_ELSEWHERE,
                std::memory_order_relaxed);
    return true;
}

std::optional<CountedBlock> take_block(void* block) noexcept {
    const auto address = reinterpret_cast<std::uintptr_t>(block);
    BlockSlot* const slot = block != nullptr ? find_slot(address, false) : nullptr;
    return slot != nullptr ? empty_slot(*slot, address) : std::nullopt;
}

} // namespace perfring::detail
