#pragma once

#include <perfring/hitch.hpp>
#include <perfring/span.hpp>

#include "lanes/wait_listener.hpp"
#include "os/system.hpp"

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

namespace perfring::detail {

/// The frame thread's waits, for the sampler's thread and its signal handler to read.
struct WaitTimes {
    std::atomic<std::uint64_t> began_ns = 0;  ///< on the steady clock; 0 outside a wait
    std::atomic<std::uint64_t> waited_ns = 0; ///< in the waits of this frame that have ended
};
PERFRING_DETAIL_CORE_DATA extern WaitTimes frame_thread_waits;

/// Measures one thread's "evidence": what the operating system counted for it in each frame, such
/// as CPU time and page faults, outside its PERFRING_WAIT spans. Each measured thread needs its own
/// meter, and must make the calls itself: restart() first, and end_frame() after each frame.
class EvidenceMeter {
public:
    /// If the Profiler's clock is not known to be real, end_frame() compares it with real time.
    explicit EvidenceMeter(bool real_clock) noexcept : real_clock_(real_clock) {}

    /// For tests: `read` replaces the system. It returns running totals, and is always trusted.
    void inject(std::function<ThreadActivity()> read) { injected_ = std::move(read); }

    /// Starts measuring afresh. With `new_thread`, the calling thread becomes the measured one.
    void restart(bool in_wait, bool new_thread) noexcept;
    void begin_wait() noexcept;
    void end_wait() noexcept;
    /// Empty unless the Profiler's clock keeps real time: evidence cannot explain a made-up delay.
    [[nodiscard]] ThreadActivity end_frame(std::uint64_t frame_ns) noexcept;

    /// The time that the readings around waits have taken since the last call.
    [[nodiscard]] std::uint64_t take_cost_ns() noexcept { return std::exchange(cost_ns_, 0); }
    [[nodiscard]] bool clock_is_real() const noexcept;

    /// A frame with more outermost waits has no evidence, since each costs two readings.
    unsigned max_waits = 32;
    /// Set it before the first frame.
    std::weak_ptr<WaitListener> wait_listener;

private:
    [[nodiscard]] ThreadActivity read() noexcept;
    [[nodiscard]] ThreadActivity read_at_wait() noexcept;
    void tell_listener(void (WaitListener::*event)()) noexcept;

    os::ActivityReader reader_;
    std::function<ThreadActivity()> injected_;
    bool real_clock_;
    ThreadActivity last_reading_{};
    ThreadActivity total_{};
    unsigned waits_ = 0;
    bool in_wait_ = false;
    std::uint64_t cost_ns_ = 0;
    std::uint64_t read_at_ns_ = 0;
    std::uint64_t last_steady_ns_ = 0;
    std::uint64_t agreeing_frames_ = 0;
    std::uint64_t frames_ = 0;
};

} // namespace perfring::detail
