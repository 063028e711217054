#pragma once

#include "stutter.hpp"

#include <chrono>
#include <cstdint>

namespace demo {

inline constexpr float STEP_SECONDS = 1.0F / 60;

/// The frame limiter and the fixed time step.
class Pace {
public:
    /// In lockstep every frame is one step however long it took, so that a run can be repeated.
    Pace(bool lockstep, Stutters& stutters) noexcept : lockstep_(lockstep), stutters_(stutters) {}

    /// After a long frame it is several, to catch up.
    [[nodiscard]] int steps_due() noexcept;
    /// The moment that those steps bring the game to.
    [[nodiscard]] double game_seconds() const noexcept { return static_cast<double>(steps_) / 60; }
    void wait() noexcept;

private:
    using Clock = std::chrono::steady_clock;

    bool lockstep_;
    Stutters& stutters_;
    std::uint64_t frames_ = 0;
    std::int64_t steps_ = 0;
    int steps_put_off_ = 0;
    Clock::time_point simulated_to_ = Clock::now();
    Clock::time_point deadline_ = Clock::now();
};

} // namespace demo
