// Samples allocations into the SiteTable, on the thread that makes them. perfring::stacks turns it
// on, and names the stacks on a thread of its own.
#pragma once

#include "heap/address_map.hpp"
#include "heap/site_table.hpp"
#include "os/counter.hpp"

namespace perfring::detail {

struct HeapShard;

/// From now on, on every thread. Only a test gives it another clock. It does nothing where stacks
/// cannot be walked, or if there is no memory for the table.
void start_site_sampling(std::uint64_t (*now_ns)() noexcept = os::steady_ns) noexcept;
void stop_site_sampling() noexcept;
/// Null until sampling has started.
[[nodiscard]] SiteTable* site_table() noexcept;

/// For a block that the shard's dice did not let pass. If it is a sample, this adds it to its
/// stack's sums. `caller` is where the allocator will return to.
[[nodiscard]] BlockSample sample_block(HeapShard& shard, std::uint64_t size, TagId tag,
                                       const void* caller) noexcept;
/// Takes a block that has a sample out of its stack's sums.
void forget_sample(const CountedBlock& block) noexcept;

} // namespace perfring::detail
