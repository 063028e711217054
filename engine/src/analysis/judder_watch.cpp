#include "analysis/judder_watch.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace perfring::detail {
namespace {

/// A larger error is a jump in game time, as when a level restarts.
constexpr std::uint64_t JUMP_NS = 250 * NS_PER_MS;

} // namespace

void JudderWatch::add(std::uint64_t frame_ns, std::uint64_t shown_ns,
                      std::optional<std::int64_t> error_ns) noexcept {
    // A game's step follows the length of an earlier frame, so it is off after any uneven frame.
    const bool is_even = std::ranges::all_of(earlier_ns_, [&](std::uint64_t earlier_ns) {
        return abs_difference(frame_ns, earlier_ns) < std::min(frame_ns, earlier_ns) / 4;
    });
    earlier_ns_ = {earlier_ns_[1], frame_ns};
    if (!error_ns || !is_even || absolute(*error_ns) > JUMP_NS) {
        return;
    }
    const double error =
        static_cast<double>(*error_ns) / static_cast<double>(std::max(frame_ns, shown_ns));
    block_.error_frames += error;
    if (std::abs(error) > 0.5) {
        ++block_.frames_off;
        block_.off_error_frames += std::abs(error);
    }
    if (++block_.frames == BLOCK_FRAMES) {
        end_block();
    }
}

void JudderWatch::end_block() noexcept {
    const Block block = std::exchange(block_, {});
    const bool kept_pace =
        std::abs(block.error_frames) <= std::max(1.5, block.off_error_frames / 4);
    if (!kept_pace) {
        return;
    }
    recent_frames_off_[blocks_++ % recent_frames_off_.size()] = block.frames_off;
    blocks_with_frames_off_ += block.frames_off != 0 ? 1 : 0;
    frames_off_ += block.frames_off;
    worst_frames_off_ = std::max(worst_frames_off_,
                                 std::reduce(recent_frames_off_.begin(), recent_frames_off_.end()));
}

std::optional<Judder> JudderWatch::judder() const noexcept {
    const Judder whole{frames_off_, blocks_ * BLOCK_FRAMES};
    const Judder worst{worst_frames_off_, recent_frames_off_.size() * BLOCK_FRAMES};
    if (blocks_with_frames_off_ < 3) {
        return std::nullopt;
    }
    if (whole.frames * 20 > whole.of_frames) {
        return whole;
    }
    return worst.frames * 10 > worst.of_frames ? std::optional(worst) : std::nullopt;
}

} // namespace perfring::detail
