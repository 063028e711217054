#pragma once

#include "base/tags.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace perfring::detail {

struct BlockSample {
    std::uint16_t stack = 0;   ///< a StackId, or 0 for a block that is no sample
    std::uint16_t spacing = 0; ///< which gives its weight; see AllocationDice
};

/// What must be remembered about a heap block until it is freed.
struct CountedBlock {
    std::uint64_t size = 0;
    TagId tag = 0;
    BlockSample sample{};
};

/// A lock-free map from a block's exact address, which may be any number but 0, to its
/// CountedBlock. Any thread may use it at any time: it is constant-initialised and uses no
/// allocator.
///
/// It is a list of hash tables, each twice as large as the last. An address has one bucket in each,
/// and goes in the first that has room. So it grows without moving anything, and never shrinks.
class AddressMap {
public:
    static constexpr std::uint64_t MAX_BLOCK_BYTES = (std::uint64_t{1} << 48U) - 1;

    /// `on_growth`, unless it is null, is told the size of each table taken from the system.
    constexpr explicit AddressMap(void (*on_growth)(std::size_t bytes) = nullptr) noexcept
        : on_growth_(on_growth) {}

    /// The address must not be in the map already. Returns false if there is no memory for it.
    [[nodiscard]] bool add(std::uintptr_t address, CountedBlock block) noexcept;
    /// Removes a block and returns it. Empty if it was not there.
    [[nodiscard]] std::optional<CountedBlock> take(std::uintptr_t address) noexcept;

private:
    struct Bucket;

    /// Creates the table on first use. Null if there is no memory for it.
    [[nodiscard]] Bucket* table_at(std::size_t level) noexcept;

    void (*on_growth_)(std::size_t bytes);
    std::array<std::atomic<Bucket*>, 16> tables_{};
};

} // namespace perfring::detail
