#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace perfring::detail {

/// Counts of nanosecond times: exact below 256, within 0.8% up to 2^37, and one bucket beyond.
class Histogram {
public:
    static constexpr unsigned STEP_BITS = 7;
    static constexpr unsigned TOP_BITS = 37;
    static constexpr std::size_t BUCKETS = ((TOP_BITS - STEP_BITS + 1) << STEP_BITS) + 1;

    static constexpr std::size_t bucket_of(std::uint64_t ns) noexcept {
        if (ns >> TOP_BITS != 0) {
            return BUCKETS - 1;
        }
        const auto shift = static_cast<unsigned>(std::bit_width(ns >> (STEP_BITS + 1)));
        return (std::size_t{shift} << STEP_BITS) + static_cast<std::size_t>(ns >> shift);
    }

    void record(std::uint64_t ns) noexcept;

    [[nodiscard]] std::uint64_t count() const noexcept { return count_; }
    [[nodiscard]] std::uint64_t total() const noexcept { return total_; }
    [[nodiscard]] std::uint64_t max() const noexcept { return max_; }
    /// The sample of this rank, from 1 to count(). It is never outside the samples' range.
    [[nodiscard]] std::uint64_t at_rank(std::uint64_t rank) const noexcept;

private:
    std::array<std::uint64_t, BUCKETS> buckets_{};
    std::uint64_t count_ = 0;
    std::uint64_t total_ = 0;
    std::uint64_t min_ = UINT64_MAX;
    std::uint64_t max_ = 0;
};

} // namespace perfring::detail
