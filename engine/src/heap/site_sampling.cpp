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
    AllocationStack stack{.hash = scrambled(tag + 1U), .tag = tag};
    const std::size_t most_calls = table.most_calls();
    std::uintptr_t library_call = reinterpret_cast<std::uintptr_t>(caller) - 1;
    std::uint64_t library = 0;
    bool is_past_runtime = false;
    os::walk_calls(caller, shard.readable_pages,
                   [&](std::uintptr_t call, const os::LoadedCode& code) {
                       const CallRole role = code.kind == os::CodeKind::game
                                                 ? table.role_of(call, code.identity)
                                                 : CallRole::no_site;
                       if (role == CallRole::no_site) {
                           library_call = is_past_runtime ? library_call : call;
                           library = is_past_runtime ? library : code.identity;
                           is_past_runtime |= code.kind != os::CodeKind::runtime;
                           return true;
                       }
                       stack.add(call, code.identity);
                       return stack.depth < most_calls && role != CallRole::site;
                   });
    if (stack.depth == 0) {
        stack.add(library_call, library);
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
    const std::optional<AllocationDice::Sample> rolled =
        dice.roll(size, now_ns, keeping_spacing(OTHER_TAG));
    if (!rolled || tag == PERFRING_TAG) {
        return {};
    }
    SiteTable& table = *site_table();
    const StackId stack = table.intern(take_stack(table, shard, tag, caller));
    if (stack == 0) {
        return {};
    }
    const double chance = rolled->chance;
    table.sums(stack).allocated_block_parts += nearest_whole(StackSums::BLOCK_PARTS / chance);
    table.add_recent(
        {now_ns, static_cast<std::uint32_t>(nearest_whole(1 / chance)), dice.number(), stack});

    // Only those that its bytes alone would have chosen are kept.
    const unsigned kept_spacing = std::max(rolled->spacing, keeping_spacing(tag));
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
