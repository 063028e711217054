#pragma once

#include "base/arithmetic.hpp"
#include "ui/draw/widgets.hpp"

#include <algorithm>
#include <cstdint>

namespace perfring::detail {

/// Says in which of the game's frames the UI is built again. In the rest, the last one is shown.
class Pace {
public:
    /// The player has done something, and must see the result at once.
    void build_at_once() noexcept { frames_to_build_ = FRAMES_TO_SETTLE; }

    [[nodiscard]] bool is_due(std::uint64_t now_ns) const noexcept {
        return frames_to_build_ > 0 || to_ms(now_ns - built_ns_) >= 1000 * GRAPHS_SECONDS;
    }

    void note_build(std::uint64_t now_ns) noexcept {
        frames_to_build_ = std::max(frames_to_build_ - 1, 0);
        built_ns_ = now_ns;
    }

private:
    /// ImGui takes in a click in one frame, acts in the next, and has laid out the result by this.
    static constexpr int FRAMES_TO_SETTLE = 3;

    int frames_to_build_ = FRAMES_TO_SETTLE;
    std::uint64_t built_ns_ = 0;
};

} // namespace perfring::detail
