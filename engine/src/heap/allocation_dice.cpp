#include "heap/allocation_dice.hpp"

#include "base/arithmetic.hpp"
#include "base/hash.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

/// The spacing is reconsidered this often, so that it comes down soon after a burst.
constexpr std::uint64_t LONGEST_FREE_LENGTH = 131'072;
constexpr std::uint64_t SAMPLE_PRICE_NS = NS_PER_SECOND / AllocationDice::SAMPLES_PER_SECOND;
/// The spacing doubles for each so many samples that a thread is ahead of its rate.
constexpr std::uint64_t SAMPLES_PER_DOUBLING = 1024;

double length_of_spacing(unsigned spacing) noexcept {
    return static_cast<double>(std::uint64_t{1} << spacing);
}

} // namespace

double AllocationDice::chance(std::uint64_t size, unsigned spacing) noexcept {
    return -std::expm1(-static_cast<double>(size + BLOCK_LENGTH) / length_of_spacing(spacing));
}

double AllocationDice::uniform() noexcept {
    random_ += 0x9E37'79B9'7F4A'7C15U;
    return static_cast<double>((scrambled(random_) >> 11U) + 1) * 0x1p-53;
}

void AllocationDice::place_next_point(std::uint64_t now_ns, unsigned least_spacing) noexcept {
    const std::uint64_t doublings =
        excess(paid_at_ns_, now_ns) / (SAMPLE_PRICE_NS * SAMPLES_PER_DOUBLING);
    spacing_ =
        static_cast<std::uint8_t>(std::min<std::uint64_t>(least_spacing + doublings, MOST_SPACING));
    // The distance to a random point does not depend on how far it has come, so it may be redrawn.
    const auto length =
        static_cast<std::uint64_t>(-std::log(uniform()) * length_of_spacing(spacing_));
    free_length_ = static_cast<std::int64_t>(std::min(length, LONGEST_FREE_LENGTH));
    further_length_ = excess(length, LONGEST_FREE_LENGTH);
}

std::optional<unsigned> AllocationDice::roll(std::uint64_t size, std::uint64_t now_ns,
                                             unsigned least_spacing) noexcept {
    if (spacing_ == 0) {
        place_next_point(now_ns, least_spacing);
    }
    const unsigned spacing = spacing_;
    const bool has_point = size + BLOCK_LENGTH > to_unsigned(free_length_) + further_length_;
    if (has_point) {
        paid_at_ns_ = std::max(paid_at_ns_, now_ns) + SAMPLE_PRICE_NS;
    }
    place_next_point(now_ns, least_spacing);
    return has_point ? std::optional(spacing) : std::nullopt;
}

void AllocationDice::rest() noexcept {
    spacing_ = 0;
    free_length_ = LONGEST_FREE_LENGTH;
}

} // namespace perfring::detail
