#include "analysis/frame_judge.hpp"

#include "base/arithmetic.hpp"

#include <cmath>
#include <utility>

namespace perfring::detail {
namespace {

/// Until there is a typical time, a hitch takes this many times the budget or the median so far.
constexpr std::uint64_t EARLY_HITCH_FACTOR = 3;

std::uint64_t median_of(const Window<TYPICAL_FRAMES>& frames) noexcept {
    return percentile_of(frames.sorted(), 50).value_or(0);
}

/// The nearest whole number of refreshes, if that is within 15%. Otherwise `ns` itself.
std::uint64_t snapped_to_display(std::uint64_t ns, std::uint64_t refresh_ns) noexcept {
    if (refresh_ns == 0) {
        return ns;
    }
    const std::uint64_t whole_ns =
        std::max((ns + refresh_ns / 2) / refresh_ns * refresh_ns, refresh_ns);
    return abs_difference(ns, whole_ns) <= whole_ns * 15 / 100 ? whole_ns : ns;
}

/// Their median, snapped to the display, if it is at least 4 ms and half of them lie within 10% of
/// it.
std::optional<std::uint64_t> steady_level_ns(const Window<TYPICAL_FRAMES>& frames,
                                             std::uint64_t refresh_ns) noexcept {
    const auto at = [&](unsigned pct) { return percentile_of(frames.sorted(), pct).value_or(0); };
    const std::uint64_t median = at(50);
    const bool steady = median - at(25) <= median / 10 && at(75) - median <= median / 10;
    return steady && median >= 4 * NS_PER_MS ? std::optional(snapped_to_display(median, refresh_ns))
                                             : std::nullopt;
}

} // namespace

FrameJudge::FrameJudge(double hitch_factor) noexcept
    : factor_permille_(static_cast<std::uint64_t>(std::llround(hitch_factor * 1000))) {}

void FrameJudge::infer_budget(std::uint64_t refresh_ns) noexcept {
    // A new level must hold for a whole window, so that a stretch of slow frames does not count.
    const std::optional<std::uint64_t> level_ns = steady_level_ns(previous_, refresh_ns);
    const bool is_new = level_ns && abs_difference(*level_ns, inferred_ns_) > inferred_ns_ / 10;
    frames_at_new_level_ = is_new ? frames_at_new_level_ + 1 : 0;
    // The window shows a level only once three quarters of it are at that level.
    if (is_new && previous_.size() == TYPICAL_FRAMES && frames_at_new_level_ > TYPICAL_FRAMES / 4) {
        inferred_ns_ = *level_ns;
    }
}

std::optional<std::uint64_t>
FrameJudge::threshold_ns(const Circumstances& circumstances) const noexcept {
    if (circumstances.expect_slow) {
        return std::nullopt;
    }
    const std::uint64_t budget = budget_ns(circumstances);
    const std::optional<Percentiles> previous = previous_.percentiles();
    if (!previous) {
        return EARLY_HITCH_FACTOR * std::max({budget, median_of(previous_), last_level_ns_});
    }
    return std::max({budget + budget / 20 + 1, (previous->p50 * factor_permille_ + 999) / 1000,
                     circumstances.beat_ns});
}

void FrameJudge::judge(FrameRecord& frame, const Circumstances& circumstances) noexcept {
    if (std::exchange(section_, frame.section) != frame.section) {
        last_level_ns_ = median_of(previous_);
        first_ = {};
        previous_ = {};
        slow_in_a_row_ = frames_at_new_level_ = 0;
        inferred_ns_ = SIXTY_HZ_NS;
    }
    const std::uint64_t ns = frame.times.frame_ns;
    // Such a frame must not raise the budget that it is judged by.
    const bool is_early_hitch =
        !previous_.percentiles() && ns >= threshold_ns(circumstances).value_or(UINT64_MAX);
    if (!circumstances.paused && !is_early_hitch && first_.size() < TYPICAL_FRAMES) {
        first_.record(ns);
        inferred_ns_ = steady_level_ns(first_, circumstances.refresh_ns).value_or(SIXTY_HZ_NS);
    } else if (first_.size() == TYPICAL_FRAMES) {
        infer_budget(circumstances.refresh_ns);
    }
    frame.budget_inferred = circumstances.budget_ns == 0;
    frame.budget_ns = budget_ns(circumstances);
    frame.typical_ns = previous_.percentiles().value_or(Percentiles{}).p50;

    if (circumstances.paused) {
        frame.status = FrameStatus::pause;
    } else if (circumstances.expect_slow) {
        frame.status = FrameStatus::expected_slow;
    } else if (ns <= frame.budget_ns + frame.budget_ns / 20) {
        frame.status = FrameStatus::in_budget;
    } else {
        const bool far_over = ns >= threshold_ns(circumstances).value_or(UINT64_MAX);
        frame.status = far_over ? FrameStatus::hitch : FrameStatus::over_budget;
    }

    if (frame.status == FrameStatus::hitch && frame.typical_ns == 0) {
        frame.typical_ns = previous_.empty() ? frame.budget_ns : median_of(previous_);
    }
    if (!circumstances.paused) {
        last_level_ns_ = 0;
        previous_.record(ns);
    }
    slow_in_a_row_ = frame.status == FrameStatus::hitch ? slow_in_a_row_ + 1 : 0;
    if (slow_in_a_row_ == SLOWDOWN_FRAMES) {
        previous_ = {};
        slow_in_a_row_ = 0;
        last_level_ns_ = ns;
    }
}

} // namespace perfring::detail
