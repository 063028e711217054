#pragma once

#include <chrono>

namespace demo {

inline constexpr float STEP_SECONDS = 1.0F / 60;

/// The frame limiter and the fixed time step.
class Pace {
public:
    /// In lockstep every frame is one step however long it took, so that a run can be repeated.
    explicit Pace(bool lockstep) noexcept : lockstep_(lockstep) {}

    /// After a long frame it is several, to catch up.
    [[nodiscard]] int steps_due() noexcept;
    void wait() noexcept;

private:
    using Clock = std::chrono::steady_clock;

    bool lockstep_;
    Clock::time_point simulated_to_ = Clock::now();
    Clock::time_point deadline_ = Clock::now();
};

} // namespace demo
