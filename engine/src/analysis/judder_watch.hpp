#pragma once

#include <perfring/summary.hpp>

#include <array>
#include <cstdint>
#include <optional>

namespace perfring::detail {

/// Looks for judder in the animation errors of a run's frames. It judges them in blocks. In judder
/// the errors of a block cancel out, while in a pause or slow motion they add up.
class JudderWatch {
public:
    /// `shown_ns` is how long the frame was on the screen, which is `frame_ns` unless a log says.
    void add(std::uint64_t frame_ns, std::uint64_t shown_ns,
             std::optional<std::int64_t> error_ns) noexcept;
    /// Of the whole run if over 5% of its frames were off. Otherwise of its worst 600 frames, if
    /// over 10% of those were.
    [[nodiscard]] std::optional<Judder> judder() const noexcept;

private:
    static constexpr std::uint64_t BLOCK_FRAMES = 60;

    struct Block {
        std::uint64_t frames = 0;
        std::uint64_t frames_off = 0;
        double error_frames = 0;     ///< the sum of the errors, each in frames
        double off_error_frames = 0; ///< the same without signs, for the frames that were off
    };

    void end_block() noexcept;

    std::array<std::uint64_t, 2> earlier_ns_{};
    Block block_{};
    std::array<std::uint64_t, 10> recent_frames_off_{}; // a ring of the latest blocks
    std::uint64_t blocks_ = 0;
    std::uint64_t blocks_with_frames_off_ = 0;
    std::uint64_t frames_off_ = 0;
    std::uint64_t worst_frames_off_ = 0; // the largest sum that the ring has had
};

} // namespace perfring::detail
