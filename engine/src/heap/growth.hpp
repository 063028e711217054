#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace perfring::detail {

/// Detects a leak in one heap tag, and ignores a tag that only churns or has filled up. Feed it the
/// tag's live bytes with sample(), and ask rate(). It follows the "floor", the least that the tag
/// held in each interval of 1, 8 and 64 seconds, since garbage comes and goes but a leak stays.
class GrowthWatch {
public:
    static constexpr std::uint64_t SAMPLE_NS = 250'000'000;

    struct Rate {
        double bytes_per_second = 0;
        std::uint64_t over_ns = 0;
        std::size_t scale = 0; ///< an index into RoughRates
    };
    /// In bytes a second, from the shortest intervals to the longest.
    using RoughRates = std::array<double, 3>;

    /// Call it about every SAMPLE_NS.
    void sample(std::uint64_t now_ns, std::uint64_t live_bytes) noexcept;
    /// The growth at the longest scale whose floor has risen steadily and is still rising, if any.
    [[nodiscard]] std::optional<Rate> rate() const noexcept;
    /// For live bytes that are an estimate, and so rise by fits and starts. A scale's rate is 0
    /// unless its floor has hardly ever fallen, and it or a longer one shows a rise that is over
    /// `least_bytes`, goes on in its later half, and is not one step.
    [[nodiscard]] RoughRates rough_rates(std::uint64_t least_bytes) const noexcept;

private:
    static constexpr std::size_t FLOORS = 12;

    /// The latest floors for one length of interval. `open_` fields are of the unfinished one.
    struct Scale {
        std::array<std::uint64_t, FLOORS> floors{}; // oldest first
        std::array<std::uint32_t, FLOORS> ends_ms{};
        std::uint64_t open_floor = UINT64_MAX;
        std::uint32_t open_samples = 0;
        std::uint32_t count = 0;

        [[nodiscard]] std::optional<Rate> rate() const noexcept;
    };

    std::array<Scale, 3> scales_{};
};

} // namespace perfring::detail
