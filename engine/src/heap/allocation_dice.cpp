#include "heap/allocation_dice.hpp"

#include "base/arithmetic.hpp"
#include "base/hash.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

/// The spacing is reconsidered after so many bytes or blocks, so that it comes down after a burst.
constexpr std::uint64_t MOST_FREE_BYTES = 131'072;
constexpr std::uint64_t MOST_FREE_BLOCKS = 1024;
constexpr std::uint64_t SAMPLE_PRICE_NS = 2 * NS_PER_SECOND / AllocationDice::SAMPLES_PER_SECOND;
/// Samples become half as close for each so many that a thread is ahead of an allowance. Bytes get
/// more, since what a burst allocates may stay for the whole run, while a rate is soon renewed.
constexpr std::uint64_t BYTE_SAMPLES_PER_DOUBLING = 2048;
constexpr std::uint64_t BLOCK_SAMPLES_PER_DOUBLING = 128;

unsigned doublings(std::uint64_t ahead_ns, std::uint64_t samples_per_doubling) noexcept {
    return static_cast<unsigned>(std::min<std::uint64_t>(
        ahead_ns / (SAMPLE_PRICE_NS * samples_per_doubling), AllocationDice::MOST_SPACING));
}

double length_of_spacing(unsigned spacing) noexcept {
    return static_cast<double>(std::uint64_t{1} << spacing);
}

} // namespace

double AllocationDice::chance(std::uint64_t size, unsigned spacing,
                              std::uint64_t padding) noexcept {
    return -std::expm1(-static_cast<double>(size + padding) / length_of_spacing(spacing));
}

double AllocationDice::uniform() noexcept {
    random_ += 0x9E37'79B9'7F4A'7C15U;
    return static_cast<double>((scrambled(random_) >> 11U) + 1) * 0x1p-53;
}

void AllocationDice::place_next_point(std::uint64_t now_ns, unsigned least_spacing) noexcept {
    spacing_ = static_cast<std::uint8_t>(std::min(
        least_spacing + doublings(excess(bytes_paid_at_ns_, now_ns), BYTE_SAMPLES_PER_DOUBLING),
        MOST_SPACING));
    padding_ = std::max(LEAST_PADDING, std::uint64_t{1} << spacing_ >>
                                           doublings(excess(blocks_paid_at_ns_, now_ns),
                                                     BLOCK_SAMPLES_PER_DOUBLING));
    // The distance to a random point does not depend on how far it has come, so it may be redrawn.
    const auto length =
        static_cast<std::uint64_t>(-std::log(uniform()) * length_of_spacing(spacing_));
    const std::uint64_t longest = MOST_FREE_BYTES + MOST_FREE_BLOCKS * padding_;
    free_length_ = static_cast<std::int64_t>(std::min(length, longest));
    further_length_ = excess(length, longest);
}

std::optional<AllocationDice::Sample> AllocationDice::roll(std::uint64_t size, std::uint64_t now_ns,
                                                           unsigned least_spacing) noexcept {
    if (spacing_ == 0) {
        place_next_point(now_ns, least_spacing);
    }
    std::optional<Sample> sample;
    if (size + padding_ > to_unsigned(free_length_) + further_length_) {
        sample = {chance(size, spacing_, padding_), spacing_};
        const std::uint64_t for_block_ns =
            SAMPLE_PRICE_NS * (padding_ - LEAST_PADDING) / (size + padding_);
        blocks_paid_at_ns_ = std::max(blocks_paid_at_ns_, now_ns) + for_block_ns;
        bytes_paid_at_ns_ = std::max(bytes_paid_at_ns_, now_ns) + SAMPLE_PRICE_NS - for_block_ns;
    }
    place_next_point(now_ns, least_spacing);
    return sample;
}

void AllocationDice::rest() noexcept {
    spacing_ = 0;
    padding_ = LEAST_PADDING;
    free_length_ = MOST_FREE_BYTES;
}

} // namespace perfring::detail
