// Blocks from an engine's own allocator. They are kept apart from the block table, since a pool's
// blocks may be at any address, even that of the malloc block that holds the pool.
#include <perfring/tracking.hpp>

#include "base/hints.hpp"
#include "heap/address_map.hpp"
#include "heap/block_counting.hpp"
#include "os/own_allocations.hpp"

namespace perfring {
namespace {

constinit detail::AddressMap tracked_blocks([](std::size_t bytes) {
    const detail::OwnAllocations own;
    detail::ledger_add_allocation(detail::PERFRING_TAG, bytes);
});

} // namespace

[[PERFRING_NOINLINE]] void track_allocation(const void* block, std::size_t size) noexcept {
    using namespace detail;
    if (block == nullptr || size > AddressMap::MAX_BLOCK_BYTES) {
        return;
    }
    mark_ledger_in_use();
    track_free(block);
    const CountedBlock counted = describe_block(size, PERFRING_CALLER());
    count_allocation(counted, tracked_blocks.add(reinterpret_cast<std::uintptr_t>(block), counted));
}

void track_free(const void* block) noexcept {
    if (block == nullptr) {
        return;
    }
    if (const auto tracked = tracked_blocks.take(reinterpret_cast<std::uintptr_t>(block))) {
        detail::count_free(*tracked);
    }
}

} // namespace perfring
