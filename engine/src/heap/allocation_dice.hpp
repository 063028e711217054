#pragma once

#include "base/hints.hpp"

#include <cstdint>
#include <optional>

namespace perfring::detail {

/// Chooses which of one thread's allocations are sampled. It starts as zeros.
///
/// Lay the blocks end to end, each taking its size plus some padding, and scatter points along them
/// at random, with a mean distance of 2^spacing. A block with a point in it is a sample. It stands
/// for 1 / chance blocks, which makes the sums of both bytes and blocks unbiased.
///
/// That stays true when the spacing and the padding change, so they follow the load. The spacing
/// sets how closely bytes are sampled, and the padding how closely blocks are, whatever their size.
/// Each has its own allowance, so that many small blocks do not crowd out a few large ones.
class AllocationDice {
public:
    static constexpr std::uint64_t LEAST_PADDING = 16;
    /// No thread takes more for long. Half are for bytes, and half for blocks.
    static constexpr std::uint64_t SAMPLES_PER_SECOND = 4000;
    static constexpr unsigned LEAST_SPACING = 8;
    static constexpr unsigned MOST_SPACING = 32;

    struct Sample {
        double chance = 0; ///< that the block had of being one
        unsigned spacing = 0;
    };

    /// The chance that a block is sampled.
    [[nodiscard]] static double chance(std::uint64_t size, unsigned spacing,
                                       std::uint64_t padding = LEAST_PADDING) noexcept;

    /// The common case, where a block is certainly no sample. If this returns false, it has changed
    /// nothing, and roll() or rest() must be called.
    [[nodiscard, PERFRING_ALWAYS_INLINE]] bool lets_pass(std::uint64_t size) noexcept {
        const std::int64_t left = free_length_ - static_cast<std::int64_t>(size + padding_);
        if (left < 0) [[unlikely]] {
            return false;
        }
        free_length_ = left;
        return true;
    }
    /// None if the block is no sample. Later blocks get at least `least_spacing`.
    [[nodiscard]] std::optional<Sample> roll(std::uint64_t size, std::uint64_t now_ns,
                                             unsigned least_spacing) noexcept;
    /// Lets some blocks pass, while nothing is being sampled.
    void rest() noexcept;
    /// Ends a rest at once.
    void wake() noexcept { free_length_ = spacing_ != 0 ? free_length_ : -1; }

    /// `number` must not be 0. It also seeds the dice.
    void set_number(std::uint16_t number) noexcept { random_ = number_ = number; }
    [[nodiscard]] std::uint16_t number() const noexcept { return number_; }
    /// Above 0 and at most 1.
    [[nodiscard]] double uniform() noexcept;

private:
    void place_next_point(std::uint64_t now_ns, unsigned least_spacing) noexcept;

    std::uint64_t padding_;
    std::int64_t free_length_;     // up to the next point, or to the next look at the clock
    std::uint64_t further_length_; // from there to the point
    // When the samples so far will be within each allowance.
    std::uint64_t bytes_paid_at_ns_;
    std::uint64_t blocks_paid_at_ns_;
    std::uint64_t random_;
    std::uint16_t number_;
    std::uint8_t spacing_; // 0 while resting
};

} // namespace perfring::detail
