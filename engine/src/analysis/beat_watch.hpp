#pragma once

#include <perfring/summary.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

namespace perfring::detail {

/// Looks for a beat between a frame cap and the display. A 60 fps cap on a 144 Hz display shows
/// frames for 2, 2, 3, 2, 3 refreshes. Work that misses vsync gives the same lengths, but it does
/// not fit the shorter one, and seldom spaces the longer ones so evenly.
class BeatWatch {
public:
    static constexpr std::size_t WINDOW_FRAMES = 48;

    struct Frame {
        std::uint64_t shown_ns = 0; ///< how long it was on the screen
        std::uint64_t busy_ns = 0;  ///< the larger of its busy time and its GPU time
        /// The same, with only the time that the frame thread is known to have run for. It is the
        /// smaller when a limiter's sleep is not marked as a wait.
        std::uint64_t running_ns = 0;
    };

    /// Call it for each frame, before the frame is judged.
    void add(const Frame& frame) noexcept;
    /// The newest frame is no hitch unless it is longer than this. It is 0 outside a beat.
    [[nodiscard]] std::uint64_t longest_ns() const noexcept { return longest_ns_; }
    /// The latest beat that lasted, even if it has stopped since.
    [[nodiscard]] const std::optional<Beat>& beat() const noexcept { return beat_; }
    /// The same, except that it gives each sighting only once.
    [[nodiscard]] std::optional<Beat> take_beat() noexcept { return std::exchange(beat_, {}); }

private:
    /// Consecutive frames in which the pattern kept being found.
    struct Stretch {
        std::uint64_t frames = 0;
        std::uint64_t frames_since_found = 0;
        std::uint64_t looks = 0;
        std::uint64_t finds = 0;
        double cap_fps_sum = 0;
        double refresh_hz_sum = 0;
        std::uint64_t certain_finds = 0;
        std::uint64_t longest_ns = 0;
    };

    void look() noexcept;

    std::array<Frame, WINDOW_FRAMES> frames_{}; // a ring
    std::uint64_t added_ = 0;
    Stretch stretch_{};
    std::uint64_t longest_ns_ = 0;
    std::optional<Beat> beat_;
};

} // namespace perfring::detail
