#pragma once

#include <perfring/frame.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace perfring::detail {

/// The slowest frame in each stretch of the whole run, in fixed memory. The stretches are equally
/// long. When they are used up, each two become one, so a spike is never lost.
class RunOutline {
public:
    struct Stretch {
        std::uint64_t frame = 0; ///< 0 if no frame began in it
        std::uint64_t frame_ns = 0;
        FrameStatus status = FrameStatus::in_budget;
    };

    /// A stretch that has a frame, as a trace keeps it.
    struct Point : Stretch {
        std::uint64_t start_ns = 0;
    };

    static constexpr std::size_t MOST_STRETCHES = 1024;

    /// A pause is left out, and so shows as a gap.
    void add(const FrameRecord& frame) noexcept;
    void add(const Point& point) noexcept;
    /// Adding these to an empty outline makes the same one.
    [[nodiscard]] std::vector<Point> points() const;

    /// From the run's start to its newest frame.
    [[nodiscard]] std::span<const Stretch> stretches() const noexcept {
        return {stretches_.data(), used_};
    }
    [[nodiscard]] std::uint64_t stretch_ns() const noexcept { return stretch_ns_; }

private:
    void halve() noexcept;

    std::array<Stretch, MOST_STRETCHES> stretches_{};
    std::size_t used_ = 0;
    std::uint64_t stretch_ns_ = 62'500'000; // so that each second, or each few, start a stretch
};

} // namespace perfring::detail
