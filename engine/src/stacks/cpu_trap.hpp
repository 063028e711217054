// Samples a running thread with a signal, without the game's noticing.
//
// A signal that comes while a thread sleeps cuts the sleep short, whatever SA_RESTART says. So it
// comes from a timer on the thread's CPU clock, which Linux fires only on the way back to the
// game's code. The handler takes no lock and unwinds nothing: it only copies.
#pragma once

#include "stacks/snapshot.hpp"

#include <atomic>
#include <cstdint>
#include <ctime>
#include <optional>

namespace perfring::detail {

struct SampledThread {
    std::uint64_t id = 0;
    std::uint64_t stack_top = 0;
    clockid_t cpu_clock = 0;

    /// It makes no system call after a thread's first.
    [[nodiscard]] static SampledThread calling() noexcept;
};

/// When the frame in progress started, or 0. The handler looks, so that no other frame is sampled.
extern std::atomic<std::uint64_t> watched_frame_start_ns;

/// For one late frame, after which the signal is the game's again. There is one at a time.
class CpuTrap {
public:
    enum class Obstacle : std::uint8_t { none, old_kernel, signal_taken, signal_blocked, no_timer };

    CpuTrap(const SampledThread& thread, std::uint64_t frame_start_ns) noexcept
        : thread_(thread), frame_start_ns_(frame_start_ns) {}
    ~CpuTrap();
    CpuTrap(const CpuTrap&) = delete;
    CpuTrap& operator=(const CpuTrap&) = delete;

    /// The thread is sampled once, at the system's next tick that finds it running. It is given
    /// the signals that the thread has blocked.
    Obstacle set(std::uint64_t blocked_signals) noexcept;
    /// It lasts until the next set().
    [[nodiscard]] std::optional<Snapshot> take() noexcept;

private:
    void unset() noexcept;

    SampledThread thread_;
    std::uint64_t frame_start_ns_;
    std::optional<timer_t> timer_;
    std::optional<bool> was_ignored_; // the signal, before the handler was put in
};

} // namespace perfring::detail
