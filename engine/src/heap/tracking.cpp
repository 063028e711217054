// The sizes and tags of blocks that cannot have a trailer, in a table by address.
#include <perfring/tracking.hpp>

#include "heap/ledger.hpp"
#include "os/pages.hpp"
#include "os/spin_lock.hpp"

#include <mutex>
#include <span>

namespace perfring {
namespace detail {
namespace {

struct TrackedBlock {
    std::uintptr_t address; ///< 0 in an empty slot
    std::uint64_t size : 48;
    std::uint64_t tag : 16;
};

constexpr std::uint64_t MAX_TRACKED_BYTES = (std::uint64_t{1} << 48U) - 1;

constexpr std::uint64_t hash_of(std::uintptr_t address) noexcept {
    return address * 0x9E37'79B9'7F4A'7C15U;
}

/// One of many, so that threads seldom meet, and so that growing one is quick.
class alignas(64) BlockTable {
public:
    /// False if there is no memory for it.
    bool add(const TrackedBlock& block) noexcept {
        if (2 * (count_ + 1) > slots_.size() && !grow() && count_ + 1 >= slots_.size()) {
            return false;
        }
        slots_[slot_for(block.address)] = block;
        ++count_;
        return true;
    }

    /// Empty if it was not there.
    TrackedBlock remove(std::uintptr_t address) noexcept {
        if (count_ == 0) {
            return {};
        }
        std::size_t hole = slot_for(address);
        const TrackedBlock removed = slots_[hole];
        if (removed.address == 0) {
            return {};
        }
        // Later blocks move up, or a search for them would stop at the hole.
        for (std::size_t at = wrapped(hole + 1); slots_[at].address != 0; at = wrapped(at + 1)) {
            if (wrapped(at - home_of(slots_[at].address)) >= wrapped(at - hole)) {
                slots_[std::exchange(hole, at)] = slots_[at];
            }
        }
        slots_[hole] = {};
        --count_;
        return removed;
    }

    SpinLock lock;

private:
    [[nodiscard]] std::size_t wrapped(std::size_t index) const noexcept {
        return index & (slots_.size() - 1);
    }
    [[nodiscard]] std::size_t home_of(std::uintptr_t address) const noexcept {
        return wrapped(hash_of(address) >> 28U);
    }

    [[nodiscard]] std::size_t slot_for(std::uintptr_t address) const noexcept {
        std::size_t at = home_of(address);
        while (slots_[at].address != 0 && slots_[at].address != address) {
            at = wrapped(at + 1);
        }
        return at;
    }

    bool grow() noexcept {
        const std::size_t size = std::max<std::size_t>(2 * slots_.size(), 256);
        void* const pages = os::map_pages(size * sizeof(TrackedBlock));
        if (pages == nullptr) {
            return false;
        }
        const std::span<TrackedBlock> old =
            std::exchange(slots_, {static_cast<TrackedBlock*>(pages), size});
        for (const TrackedBlock& block : old) {
            if (block.address != 0) {
                slots_[slot_for(block.address)] = block;
            }
        }
        const OwnAllocations own;
        count_allocation(PERFRING_TAG, slots_.size_bytes());
        if (!old.empty()) {
            os::unmap_pages(old.data(), old.size_bytes());
            count_free(PERFRING_TAG, old.size_bytes());
        }
        return true;
    }

    std::span<TrackedBlock> slots_;
    std::size_t count_ = 0;
};

constinit std::array<BlockTable, 256> block_tables{};

BlockTable& table_for(std::uintptr_t address) noexcept {
    return block_tables[hash_of(address) >> 56U];
}

void untrack(BlockTable& table, std::uintptr_t address) noexcept {
    if (const TrackedBlock block = table.remove(address); block.address != 0) {
        count_free(block.tag, block.size);
    }
}

} // namespace
} // namespace detail

void track_allocation(const void* block, std::size_t size) noexcept {
    using namespace detail;
    if (block == nullptr || size > MAX_TRACKED_BYTES) {
        return;
    }
    plug_in_ledger();
    const auto address = reinterpret_cast<std::uintptr_t>(block);
    BlockTable& table = table_for(address);
    const std::scoped_lock guard(table.lock);
    untrack(table, address);
    if (table.add({address, size & MAX_TRACKED_BYTES, this_thread().tag})) {
        count_allocation(this_thread().tag, size);
    }
}

void track_free(const void* block) noexcept {
    using namespace detail;
    if (block != nullptr) {
        const auto address = reinterpret_cast<std::uintptr_t>(block);
        BlockTable& table = table_for(address);
        const std::scoped_lock guard(table.lock);
        untrack(table, address);
    }
}

} // namespace perfring
