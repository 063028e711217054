// The call stacks that allocations were sampled at, and the sums of each one's samples. It has a
// fixed size and takes no lock, and any thread may use it at any time, even before `main`.
#pragma once

#include "base/tags.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace perfring::detail {

/// An index into the table. 0 is never used.
using StackId = std::uint16_t;

/// The calls that led to an allocation, and the tag that it was counted under.
struct AllocationStack {
    static constexpr std::size_t MOST_CALLS = 32;

    /// Adds the next call outwards, unless recursion has added it already. `module` is its
    /// LoadedCode::identity.
    void add(std::uintptr_t call, std::uint64_t module) noexcept;
    [[nodiscard]] bool is_in(std::size_t index, std::uint64_t module) const noexcept {
        return modules[index] == static_cast<std::uint16_t>(module);
    }

    /// The calls that could be the site, innermost first. If there were none, it has one in a
    /// library. It is empty if the table had no room.
    std::array<std::uintptr_t, MOST_CALLS> calls{};
    std::array<std::uint16_t, MOST_CALLS> modules{};
    std::uint64_t hash = 0; ///< of all the rest
    TagId tag = 0;
    std::uint8_t depth = 0;
};

/// What naming a call has shown.
enum class CallRole : std::uint8_t { unknown, site, no_site };

/// What a stack's samples stand for.
struct StackSums {
    /// A sample stands for a fraction of blocks, so they are counted in these parts.
    static constexpr double BLOCK_PARTS = 256;
    static constexpr double ERROR_UNIT_BYTES = 16;

    std::atomic<std::uint64_t> live_bytes;
    std::atomic<std::uint64_t> live_block_parts;
    std::atomic<std::uint64_t> live_variance; ///< of `live_bytes`, in squared error units
    std::atomic<std::uint64_t> allocated_block_parts;
};

struct RecentSample {
    std::uint64_t at_ns = 0;
    std::uint32_t blocks = 0; ///< that it stands for
    std::uint16_t thread = 0; ///< AllocationDice::number()
    StackId stack = 0;
};

class SiteTable {
public:
    static constexpr std::size_t CAPACITY = 16'384;
    /// The rest of the room is for one empty stack for each tag.
    static constexpr std::size_t MOST_STACKS = CAPACITY - MAX_TAGS;
    static constexpr std::size_t RECENT_SAMPLES = 16'384;

    /// Finds or adds a stack. When the table is nearly full, a new one gives way to an empty stack
    /// with the same tag. Returns 0 if there is no room even for that.
    [[nodiscard]] StackId intern(const AllocationStack& stack) noexcept;
    /// Every id in use is less than this.
    [[nodiscard]] std::size_t size() const noexcept;
    /// Null if that id has no stack, or not yet.
    [[nodiscard]] const AllocationStack* stack(std::size_t id) const noexcept {
        return entries_[id].is_filled.load(std::memory_order_acquire) ? &entries_[id].stack
                                                                      : nullptr;
    }
    [[nodiscard]] StackSums& sums(std::size_t id) noexcept { return entries_[id].sums; }
    /// How many samples found no room for their stack.
    [[nodiscard]] std::uint64_t overflows() const noexcept { return overflows_.load(); }

    /// How many calls a new stack may have. It falls as the table fills, so that a loader with
    /// countless ways to one line leaves room for the rest of the game.
    [[nodiscard]] std::size_t most_calls() const noexcept {
        return AllocationStack::MOST_CALLS >> (size() * 6 / (CAPACITY + 1));
    }
    /// A walk stops at a site, and leaves out a call that is none, which keeps stacks few and
    /// short. A role may be forgotten.
    void set_role(std::uintptr_t call, std::uint64_t module, CallRole role) noexcept;
    [[nodiscard]] CallRole role_of(std::uintptr_t call, std::uint64_t module) const noexcept;

    void add_recent(const RecentSample& sample) noexcept;
    /// One of the newest samples, in no order. A place that was never used has stack 0.
    [[nodiscard]] RecentSample recent(std::size_t place) const noexcept;

private:
    struct Entry {
        StackSums sums;
        AllocationStack stack;
        std::atomic<bool> is_filled;
    };
    struct RecentEntry {
        std::atomic<std::uint64_t> at_ns;
        std::atomic<std::uint64_t> rest;
    };

    /// 0 if it is not there and the table already has `most` stacks.
    [[nodiscard]] StackId find_or_add(const AllocationStack& stack, std::size_t most) noexcept;

    std::atomic<std::size_t> taken_{};
    std::atomic<std::size_t> recent_count_{};
    std::atomic<std::uint64_t> overflows_{};
    std::array<std::atomic<StackId>, 2 * CAPACITY> by_hash_{};
    std::array<Entry, CAPACITY> entries_{};
    std::array<std::atomic<std::uint64_t>, 16'384>
        roles_{}; // a hash, with the role in its low bits
    std::array<RecentEntry, RECENT_SAMPLES> recent_{};
};

} // namespace perfring::detail
