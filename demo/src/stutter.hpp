#pragma once

#include "fault_kinds.hpp"

#include <bitset>
#include <chrono>
#include <cstdint>
#include <vector>

namespace demo {

/// Decides when the game's systems misbehave. The profiler is never told, and no fault changes what
/// a step of the game does.
class Stutters {
public:
    Stutters(std::vector<Fault> in_turn, std::uint64_t every);

    void next_frame() noexcept;
    /// Planting a fault of pacing again removes it.
    void plant(Fault fault) noexcept;
    /// True once for each time that it was planted. A lasting fault stays.
    [[nodiscard]] bool take(Fault fault) noexcept;

    /// Not a stutter, but a regression: pathfinding takes this much longer at every step.
    std::chrono::nanoseconds slow_ai{};

private:
    std::vector<Fault> in_turn_;
    std::uint64_t every_;
    std::uint64_t frame_ = 0;
    std::bitset<FAULT_KINDS.size()> due_;
};

inline constexpr std::chrono::nanoseconds FAULT_TIME = std::chrono::milliseconds(48);

/// Repeats `work` for a time, so that a fault is as bad on any machine.
template <class Work>
void overdo(Work work, std::chrono::nanoseconds time = FAULT_TIME) {
    const auto end = std::chrono::steady_clock::now() + time;
    while (std::chrono::steady_clock::now() < end) {
        work();
    }
}

} // namespace demo
