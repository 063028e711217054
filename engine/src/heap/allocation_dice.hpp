#pragma once

#include <cstdint>
#include <optional>

namespace perfring::detail {

/// Chooses which of one thread's allocations are sampled. It starts as zeros.
///
/// Lay the blocks end to end, each taking its size plus BLOCK_LENGTH, and scatter points along them
/// at random, with a mean distance of 2^spacing. A block with a point in it is a sample. It stands
/// for 1 / chance() blocks, which makes the sums of both bytes and blocks unbiased. That stays true
/// when the spacing changes, so the spacing follows the load: a thread that allocates little has
/// most of its blocks sampled, and no thread takes more than SAMPLES_PER_SECOND for long.
class AllocationDice {
public:
    /// This gives small blocks a fair share of the samples.
    static constexpr std::uint64_t BLOCK_LENGTH = 256;
    static constexpr std::uint64_t SAMPLES_PER_SECOND = 4000;
    static constexpr unsigned LEAST_SPACING = 8;
    static constexpr unsigned MOST_SPACING = 32;

    /// The chance that a block is sampled.
    [[nodiscard]] static double chance(std::uint64_t size, unsigned spacing) noexcept;

    /// The common case, where a block is certainly no sample. If this returns false, it has changed
    /// nothing, and roll() or rest() must be called.
    [[nodiscard, gnu::always_inline]] bool lets_pass(std::uint64_t size) noexcept {
        const std::int64_t left = free_length_ - static_cast<std::int64_t>(size + BLOCK_LENGTH);
        if (left < 0) [[unlikely]] {
            return false;
        }
        free_length_ = left;
        return true;
    }
    /// If the block is a sample, returns the spacing that chose it. Later blocks get at least
    /// `least_spacing`.
    [[nodiscard]] std::optional<unsigned> roll(std::uint64_t size, std::uint64_t now_ns,
                                               unsigned least_spacing) noexcept;
    /// Lets some blocks pass, while nothing is being sampled.
    void rest() noexcept;
    /// Ends a rest at once.
    void wake() noexcept { free_length_ = spacing_ != 0 ? free_length_ : 0; }

    /// `number` must not be 0. It also seeds the dice.
    void set_number(std::uint16_t number) noexcept { random_ = number_ = number; }
    [[nodiscard]] std::uint16_t number() const noexcept { return number_; }
    /// Above 0 and at most 1.
    [[nodiscard]] double uniform() noexcept;

private:
    void place_next_point(std::uint64_t now_ns, unsigned least_spacing) noexcept;

    std::int64_t free_length_;     // up to the next point, or to the next look at the clock
    std::uint64_t further_length_; // from there to the point
    std::uint64_t paid_at_ns_;     // when the samples so far will be within the rate
    std::uint64_t random_;
    std::uint16_t number_;
    std::uint8_t spacing_; // 0 while resting
};

} // namespace perfring::detail
