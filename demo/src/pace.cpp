#include "pace.hpp"

#include <algorithm>
#include <thread>

namespace demo {
namespace {

constexpr std::chrono::nanoseconds STEP(1'000'000'000 / 60);
constexpr int MOST_STEPS = 6;

} // namespace

int Pace::steps_due() noexcept {
    const Clock::time_point now = Clock::now();
    // Rounded to the nearest, so that jitter does not alternate between no step and two.
    const auto steps = (now - simulated_to_ + STEP / 2) / STEP;
    simulated_to_ = steps == 1 || steps > MOST_STEPS ? now : simulated_to_ + steps * STEP;
    return lockstep_ ? 1 : static_cast<int>(std::min<decltype(+steps)>(steps, MOST_STEPS));
}

void Pace::wait() noexcept {
    // A frame that ran a little late is made up for by the next, and one far too late is not.
    const Clock::time_point now = Clock::now();
    deadline_ = now > deadline_ + STEP * 4 / 3 ? now : deadline_ + STEP;
    std::this_thread::sleep_until(deadline_);
}

} // namespace demo
