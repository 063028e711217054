#include "heap/site_table.hpp"

#include "base/hash.hpp"

#include <algorithm>

namespace perfring::detail {

void AllocationStack::add(std::uintptr_t call, std::uint64_t module) noexcept {
    if (std::ranges::count(std::span(calls).first(depth), call) == 0) {
        calls[depth] = call;
        modules[depth++] = static_cast<std::uint16_t>(module);
        hash = scrambled(hash ^ call ^ module);
    }
}

StackId SiteTable::find_or_add(const AllocationStack& stack, std::size_t most) noexcept {
    StackId made = 0;
    // At most half of the places are ever used, so this comes to an empty one.
    for (std::uint64_t place = stack.hash;; ++place) {
        std::atomic<StackId>& slot = by_hash_[place % by_hash_.size()];
        StackId there = slot.load(std::memory_order_acquire);
        if (there == 0 && made == 0) {
            const std::size_t id = taken_.load() + 1 < most ? ++taken_ : CAPACITY;
            if (id >= CAPACITY) {
                return 0;
            }
            made = static_cast<StackId>(id);
            entries_[made].stack = stack;
            entries_[made].is_filled.store(true, std::memory_order_release);
        }
        if (there == 0 && slot.compare_exchange_strong(there, made)) {
            return made;
        }
        // If two threads add one stack at once, the loser's entry stays without samples.
        if (entries_[there].stack.hash == stack.hash) {
            return there;
        }
    }
}

StackId SiteTable::intern(const AllocationStack& stack) noexcept {
    if (const StackId id = find_or_add(stack, MOST_STACKS); id != 0) {
        return id;
    }
    ++overflows_;
    return find_or_add({.hash = scrambled(~std::uint64_t{stack.tag}), .tag = stack.tag}, CAPACITY);
}

std::size_t SiteTable::size() const noexcept {
    return std::min(taken_.load() + 1, CAPACITY);
}

void SiteTable::set_role(std::uintptr_t call, std::uint64_t module, CallRole role) noexcept {
    const std::uint64_t hash = scrambled(call ^ module);
    roles_[hash % roles_.size()].store(hash >> 2U << 2U | static_cast<std::uint64_t>(role),
                                       std::memory_order_relaxed);
}

CallRole SiteTable::role_of(std::uintptr_t call, std::uint64_t module) const noexcept {
    const std::uint64_t hash = scrambled(call ^ module);
    const std::uint64_t word = roles_[hash % roles_.size()].load(std::memory_order_relaxed);
    return word >> 2U == hash >> 2U ? static_cast<CallRole>(word & 3U) : CallRole::unknown;
}

void SiteTable::add_recent(const RecentSample& sample) noexcept {
    RecentEntry& entry = recent_[recent_count_++ % recent_.size()];
    entry.rest.store(std::uint64_t{sample.blocks} << 32U | std::uint64_t{sample.thread} << 16U |
                         sample.stack,
                     std::memory_order_relaxed);
    entry.at_ns.store(sample.at_ns, std::memory_order_release);
}

RecentSample SiteTable::recent(std::size_t place) const noexcept {
    const std::uint64_t at_ns = recent_[place].at_ns.load(std::memory_order_acquire);
    const std::uint64_t rest = recent_[place].rest.load(std::memory_order_relaxed);
    return {at_ns, static_cast<std::uint32_t>(rest >> 32U), static_cast<std::uint16_t>(rest >> 16U),
            static_cast<StackId>(rest)};
}

} // namespace perfring::detail
