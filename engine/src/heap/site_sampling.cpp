#include "heap/site_sampling.hpp"

#include "base/hash.hpp"
#include "heap/ledger.hpp"
#include "os/memory.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {

inline namespace process_wide {

struct SiteSampling {
    std::atomic<SiteTable*> table;
    std::atomic<std::uint64_t (*)() noexcept> now_ns; ///< null while it is off
    /// The game's, and the driver's. They are apart so that a large driver does not thin out a
    /// small game's.
    std::array<std::atomic<std::uint32_t>, 2> live_samples;
};
constinit SiteSampling site_sampling{};

} // namespace process_wide

namespace {

/// The spacing of the samples that are kept until their blocks are freed doubles for each so many
/// that are live. So their number grows only with the logarithm of the heap's size.
constexpr std::uint32_t LIVE_SAMPLES_PER_DOUBLING = 2048;
/// Allocations are still counted this closely, however large the heap is.
constexpr unsigned COUNTING_SPACING = 13;

std::atomic<std::uint32_t>& live_samples_of(TagId tag) noexcept {
    return site_sampling.live_samples[tag == DRIVER_TAG ? 1 : 0];
}

unsigned keeping_spacing(TagId tag) noexcept {
    const std::uint32_t live = live_samples_of(tag).load(std::memory_order_relaxed);
    return std::min(AllocationDice::LEAST_SPACING + live / LIVE_SAMPLES_PER_DOUBLING,
                    AllocationDice::MOST_SPACING);
}

std::uint64_t nearest_whole(double number) noexcept {
    return static_cast<std::uint64_t>(std::llround(number));
}

AllocationStack take_stack(const SiteTable& table, HeapShard& shard, TagId tag,
                           const void* caller) noexcept {
    AllocationStack stack{{}, scrambled(tag + 1U), tag, 0};
    std::uintptr_t library_call = 0;
    bool is_past_runtime = false;
    os::walk_calls(
        caller, shard.readable_pages, [&](std::uintptr_t call, const os::LoadedCode& code) {
            if (code.kind != os::CodeKind::game) {
                library_call = is_past_runtime ? library_call : call;
                is_past_runtime |= code.kind != os::CodeKind::runtime;
                return true;
            }
            stack.calls[stack.depth++] = call;
            stack.hash = scrambled(stack.hash ^ call ^ code.identity);
            return stack.depth < stack.calls.size() && !table.is_site(call ^ code.identity);
        });
    if (stack.depth == 0) {
        stack.calls[stack.depth++] =
            library_call != 0 ? library_call : reinterpret_cast<std::uintptr_t>(caller) - 1;
        stack.hash = scrambled(stack.hash ^ stack.calls[0]);
    }
    return stack;
}

/// `sign` is 1, or UINT64_MAX to take the block away again.
void add_to_live_sums(const CountedBlock& block, std::uint64_t sign) noexcept {
    const double chance = AllocationDice::chance(block.size, block.sample.spacing);
    const double bytes = static_cast<double>(block.size) / chance;
    const double units = bytes / StackSums::ERROR_UNIT_BYTES;
    StackSums& sums = site_table()->sums(block.sample.stack);
    sums.live_bytes += sign * nearest_whole(bytes);
    sums.live_block_parts += sign * nearest_whole(StackSums::BLOCK_PARTS / chance);
    sums.live_variance += sign * nearest_whole(units * units * (1 - chance));
    live_samples_of(block.tag) += static_cast<std::uint32_t>(sign);
}

} // namespace

void start_site_sampling(std::uint64_t (*now_ns)() noexcept) noexcept {
    if (!os::can_find_code()) {
        return;
    }
    if (site_table() == nullptr) {
        // Zeros are an empty table, and only the pages that come to be used take memory.
        auto* const made = static_cast<SiteTable*>(os::map_pages(sizeof(SiteTable)));
        if (made == nullptr) {
            return;
        }
        if (SiteTable* none = nullptr; !site_sampling.table.compare_exchange_strong(none, made)) {
            os::unmap_pages(made, sizeof(SiteTable));
        }
    }
    site_sampling.now_ns.store(now_ns);
    if (HeapShard* const shard = this_thread().shard) {
        shard->dice.wake();
    }
}

void stop_site_sampling() noexcept {
    site_sampling.now_ns.store(nullptr);
}

SiteTable* site_table() noexcept {
    return site_sampling.table.load(std::memory_order_acquire);
}

BlockSample sample_block(HeapShard& shard, std::uint64_t size, TagId tag,
                         const void* caller) noexcept {
    AllocationDice& dice = shard.dice;
    const auto clock = site_sampling.now_ns.load(std::memory_order_acquire);
    if (clock == nullptr) {
        dice.rest();
        return {};
    }
    const std::uint64_t now_ns = clock();
    const std::optional<unsigned> spacing =
        dice.roll(size, now_ns, std::min(keeping_spacing(OTHER_TAG), COUNTING_SPACING));
    if (!spacing || tag == PERFRING_TAG) {
        return {};
    }
    SiteTable& table = *site_table();
    const StackId stack = table.intern(take_stack(table, shard, tag, caller));
    if (stack == 0) {
        return {};
    }
    const double chance = AllocationDice::chance(size, *spacing);
    table.sums(stack).allocated_block_parts += nearest_whole(StackSums::BLOCK_PARTS / chance);
    table.add_recent(
        {now_ns, static_cast<std::uint32_t>(nearest_whole(1 / chance)), dice.number(), stack});

    const unsigned kept_spacing = std::max(*spacing, keeping_spacing(tag));
    if (dice.uniform() * chance > AllocationDice::chance(size, kept_spacing)) {
        return {};
    }
    const BlockSample sample{stack, static_cast<std::uint16_t>(kept_spacing)};
    add_to_live_sums({size, tag, sample}, 1);
    return sample;
}

void forget_sample(const CountedBlock& block) noexcept {
    add_to_live_sums(block, UINT64_MAX);
}

} // namespace perfring::detail
