#include "pace.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace demo {
namespace {

constexpr std::chrono::nanoseconds STEP(1'000'000'000 / 60);
constexpr std::chrono::nanoseconds REFRESH(1'000'000'000 / 144);
constexpr int MOST_STEPS = 6;

} // namespace

int Pace::steps_due() noexcept {
    const Clock::time_point now = Clock::now();
    // Rounded to the nearest, so that jitter does not alternate between no step and two.
    const auto steps = (now - simulated_to_ + STEP / 2) / STEP;
    simulated_to_ = steps == 1 || steps > MOST_STEPS ? now : simulated_to_ + steps * STEP;
    int due = lockstep_ ? 1 : static_cast<int>(std::min<decltype(+steps)>(steps, MOST_STEPS));
    due += std::exchange(steps_put_off_, 0);
    if (stutters_.take(Fault::judder) && ++frames_ % 5 == 0) {
        steps_put_off_ = std::exchange(due, 0);
    }
    steps_ += due;
    return due;
}

void Pace::wait() noexcept {
    // A frame that ran a little late is made up for by the next, and one far too late is not.
    const Clock::time_point now = Clock::now();
    deadline_ = now > deadline_ + STEP * 4 / 3 ? now : deadline_ + STEP;
    // A beat waits on for the next refresh of a display that is not there.
    const auto to_refresh = REFRESH - std::max(deadline_, now).time_since_epoch() % REFRESH;
    std::this_thread::sleep_until(
        stutters_.take(Fault::beat) ? std::max(deadline_, now) + to_refresh : deadline_);
}

} // namespace demo
