#pragma once

#include <perfring/frame.hpp>
#include <perfring/percentile.hpp>

#include <cstdint>
#include <optional>

namespace perfring::detail {

/// A typical time is the median of this many frames. A budget is inferred from as many.
inline constexpr std::size_t TYPICAL_FRAMES = 120;
/// This many hitching frames in a row are a slowdown.
inline constexpr std::uint64_t SLOWDOWN_FRAMES = 30;
/// A hitch in a run's first frames is start-up.
inline constexpr std::uint64_t STARTUP_FRAMES = 20;
/// A process that stands still for longer has paused.
inline constexpr std::uint64_t PAUSE_NS = 10'000'000'000;

/// Decides, as each frame ends, whether it was in budget, over it or a hitch.
class FrameJudge {
public:
    struct Circumstances {
        std::uint64_t budget_ns = 0; ///< 0 to have it inferred
        bool expect_slow = false;
        bool paused = false;
        std::uint64_t refresh_ns = 0; ///< the display's period, or 0 if that is not known
        std::uint64_t beat_ns = 0;    ///< BeatWatch::longest_ns()
    };

    explicit FrameJudge(double hitch_factor) noexcept;

    /// Fills in the status, the budget and the typical time, from the frame's time and section.
    void judge(FrameRecord& frame, const Circumstances& circumstances) noexcept;
    /// How long the next frame may last before it is a hitch. None if it cannot be one.
    [[nodiscard]] std::optional<std::uint64_t>
    threshold_ns(const Circumstances& circumstances) const noexcept;
    /// After a gap: the next slow frame is not in a row with the last.
    void end_row() noexcept { slow_in_a_row_ = 0; }

private:
    static constexpr std::uint64_t SIXTY_HZ_NS = 16'670'000;

    void infer_budget(std::uint64_t refresh_ns) noexcept;
    [[nodiscard]] std::uint64_t budget_ns(const Circumstances& circumstances) const noexcept {
        return circumstances.budget_ns != 0 ? circumstances.budget_ns : inferred_ns_;
    }

    std::uint64_t factor_permille_;
    Window<TYPICAL_FRAMES> first_; // the section's first frames, which set its first budget
    std::uint64_t inferred_ns_ = SIXTY_HZ_NS;
    std::size_t frames_at_new_level_ = 0;
    Window<TYPICAL_FRAMES> previous_;
    std::uint32_t section_ = 0;
    std::uint64_t slow_in_a_row_ = 0;
    /// Stands in for the median for one frame, after a slowdown or at the start of a section.
    std::uint64_t last_level_ns_ = 0;
};

} // namespace perfring::detail
