#include "base/arithmetic.hpp"
#include "os/counter.hpp"
#include "os/windows/api.hpp"
#include "stacks/alarm.hpp"

#include <algorithm>
#include <array>

namespace perfring::detail::stacks {
namespace {

/// An ordinary timer fires only at the system's tick, which is every 15.6 ms unless the game has
/// asked for less. Windows 10 1803 added an exact kind.
os::OwnedHandle make_timer() noexcept {
    constexpr DWORD HIGH_RESOLUTION = 2; // older headers lack the name
    const HANDLE exact =
        CreateWaitableTimerExW(nullptr, nullptr, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    return os::OwnedHandle(exact != nullptr ? exact
                                            : CreateWaitableTimerW(nullptr, FALSE, nullptr));
}

void start_timer(HANDLE timer, std::uint64_t after_ns, std::uint64_t repeat_ns) noexcept {
    // A negative time is from now, in units of 100 ns.
    LARGE_INTEGER due{};
    due.QuadPart = -static_cast<LONGLONG>(after_ns / 100 + 1);
    const auto repeat_ms = static_cast<LONG>((repeat_ns + NS_PER_MS - 1) / NS_PER_MS);
    SetWaitableTimer(timer, &due, repeat_ms, nullptr, nullptr, FALSE);
}

class TimerAlarm final : public Alarm {
public:
    void set(std::uint64_t at_ns, std::uint64_t repeat_ns) const noexcept override {
        const os::KeptLastError kept;
        start_timer(alarm_.get(), excess(at_ns, os::steady_ns()), repeat_ns);
    }

    bool wait(std::uint64_t most_ns) noexcept override {
        start_timer(time_limit_.get(), most_ns, 0);
        const std::array timers = {alarm_.get(), time_limit_.get()};
        return WaitForMultipleObjects(DWORD{timers.size()}, timers.data(), FALSE, INFINITE) !=
               WAIT_FAILED;
    }

private:
    os::OwnedHandle alarm_ = make_timer();
    os::OwnedHandle time_limit_ = make_timer(); // a wait's own limit is only as exact as the tick
};

} // namespace

std::unique_ptr<Alarm> Alarm::make() {
    return std::make_unique<TimerAlarm>();
}

void Alarm::ask_for_prompt_wakes() noexcept {
    // It must also not lose its core while it has a thread of the game's suspended.
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
}

} // namespace perfring::detail::stacks
