#pragma once

#include "os/system.hpp"
#include "record/stack_source.hpp"
#include "stacks/cpu_trap.hpp"
#include "stacks/thread_probe.hpp"

#include <atomic>
#include <cstdint>
#include <functional>

namespace perfring::detail {

/// A thread that sleeps for as long as frames are on time, and samples the frame thread while one
/// is late. It neither allocates nor touches the disk.
class Watchdog {
public:
    /// Called on its thread. The snapshot lasts for the call.
    using Sink = std::function<void(const Snapshot&)>;

    explicit Watchdog(Sink sink) : sink_(std::move(sink)) {}
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    [[nodiscard]] bool start() noexcept;
    void stop() noexcept;
    /// The frame thread's. It makes one system call, which puts the alarm off.
    void watch(const StackSource::Frame& frame) noexcept;

    /// The start of the frame that more samples may yet come for, or 0.
    [[nodiscard]] std::uint64_t sampling() const noexcept { return sampling_.load(); }
    /// Why the last late frame could not be sampled while it ran.
    [[nodiscard]] CpuTrap::Obstacle obstacle() const noexcept { return obstacle_.load(); }

private:
    /// False if the game has closed every descriptor, and may have used the number again.
    [[nodiscard]] bool has_alarm() const noexcept;
    void set_alarm(std::uint64_t at_ns) const noexcept;
    /// Until the alarm rings, or for at most that long.
    void sleep(std::uint64_t most_ns) noexcept;
    void sample(const SampledThread& thread, std::uint64_t start_ns, std::uint64_t due_ns) noexcept;
    void run() noexcept;

    Sink sink_;
    int alarm_ = -1;
    std::atomic<bool> stopping_ = false;
    std::atomic<std::uint64_t> due_ns_ = 0;
    std::atomic<std::uint64_t> thread_id_ = 0;
    std::atomic<std::uint64_t> stack_top_ = 0;
    std::atomic<clockid_t> cpu_clock_ = 0;
    std::atomic<std::uint64_t> sampling_ = 0;
    std::atomic<CpuTrap::Obstacle> obstacle_ = CpuTrap::Obstacle::none;
    ThreadProbe probe_;
    os::Thread thread_;
};

} // namespace perfring::detail
