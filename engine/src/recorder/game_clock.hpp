#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

namespace perfring::detail {

/// Turns what the game gives to set_game_time() into each frame's animation error.
class GameClock {
public:
    /// Any thread.
    void set(double seconds) noexcept { now_s_.store(seconds, std::memory_order_relaxed); }

    /// The frame thread calls it once a frame. Empty unless this frame and the last had a time.
    [[nodiscard]] std::optional<std::int64_t> end_frame(std::uint64_t frame_ns) noexcept {
        constexpr double LARGEST_NS = 1e15;
        const double now_s = now_s_.exchange(NONE, std::memory_order_relaxed);
        const double step_ns = (now_s - std::exchange(last_s_, now_s)) * 1e9;
        if (!std::isfinite(step_ns)) {
            return std::nullopt;
        }
        return std::llround(
            std::clamp(step_ns - static_cast<double>(frame_ns), -LARGEST_NS, LARGEST_NS));
    }
    /// After a gap in the recording.
    void restart() noexcept { last_s_ = NONE; }

private:
    static constexpr double NONE = std::numeric_limits<double>::quiet_NaN();

    std::atomic<double> now_s_ = NONE;
    double last_s_ = NONE;
};

} // namespace perfring::detail
