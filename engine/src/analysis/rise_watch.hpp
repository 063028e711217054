#pragma once

#include "base/arithmetic.hpp"
#include "base/fixed_list.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace perfring::detail {

/// Finds which of many series of times rise steadily, in fixed memory. A series is one span's or
/// one function's time a frame. Call add_interval() about every INTERVAL_NS, and then ask rises().
///
/// It keeps each series at several scales, so that it sees a rise of half a minute and one of two
/// hours. A rise is withdrawn when it levels off. One that is cut off by a drop or a restart stays.
class RiseWatch {
public:
    static constexpr std::uint64_t INTERVAL_NS = 3 * NS_PER_SECOND;
    /// Past this many, the series that take the least time are not followed.
    static constexpr std::size_t MAX_SERIES = 128;
    static constexpr std::size_t MAX_RISES = 16;

    struct Rise {
        std::uint32_t id = 0;
        std::uint64_t from_ns = 0;
        std::uint64_t to_ns = 0;
        std::uint64_t over_ns = 0;
    };
    using Rises = FixedList<Rise, MAX_RISES>;

    RiseWatch() : series_(MAX_SERIES) {}
    /// What its constructor allocates.
    [[nodiscard]] static std::size_t heap_bytes() noexcept { return MAX_SERIES * sizeof(Series); }

    /// `totals_ns` has each series' time in the interval's `frames`, indexed by id.
    void add_interval(std::span<const std::uint64_t> totals_ns, std::uint64_t frames,
                      std::uint64_t interval_ns) noexcept;
    /// What follows has nothing to do with what came before, as in a new section.
    void restart() noexcept;
    /// One for each series that has one, the largest first.
    [[nodiscard]] Rises rises() const noexcept;

private:
    /// Each scale's points are means of this many of the scale's before it.
    static constexpr std::size_t SCALE_FACTOR = 3;
    static constexpr std::size_t SCALES = 5;
    static constexpr std::size_t POINTS = 33;

    /// At each scale, the newest last.
    using Points = std::array<std::array<float, POINTS>, SCALES>;

    struct Series {
        std::optional<std::uint32_t> id{};
        Points ms{};
        std::optional<Rise> rising{};
        std::optional<Rise> last_rising{}; ///< kept for a few intervals, to see if a drop follows
        unsigned intervals_since_rising = 0;
        std::optional<Rise> ended{};
    };

    void follow(std::uint32_t id, float ms) noexcept;
    void push(Points& points, float value) const noexcept;
    [[nodiscard]] std::optional<Rise> longest_rise(const Series& series) const noexcept;
    void judge(Series& series) const noexcept;

    std::vector<Series> series_;
    Points seconds_{}; // the mean length of the intervals in each point
    std::uint64_t intervals_ = 0;
};

/// Nanoseconds of rise for each second.
constexpr double slope_of(const auto& rise) noexcept {
    return static_cast<double>(rise.to_ns - rise.from_ns) * 1e9 / static_cast<double>(rise.over_ns);
}

} // namespace perfring::detail
