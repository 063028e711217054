#pragma once

#include "os/system.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

namespace perfring::detail {

/// A thread that wakes twice a second. If it slept through a long frame too, the whole process
/// stood still; if it did not, the frame thread was stuck.
class Heartbeat {
public:
    static constexpr std::uint64_t BEAT_NS = 500'000'000;

    Heartbeat();
    ~Heartbeat();
    Heartbeat(const Heartbeat&) = delete;
    Heartbeat& operator=(const Heartbeat&) = delete;

    /// How long the process is known to have been alive since the last call.
    [[nodiscard]] std::uint64_t take_alive_ns() noexcept;
    void beat() noexcept { beats_.fetch_add(1, std::memory_order_relaxed); }

private:
    struct Alarm {
        std::mutex mutex;
        std::condition_variable rung;
        bool stop = false;
    };

    void run() noexcept;

    std::unique_ptr<Alarm> alarm_;
    std::atomic<std::uint64_t> beats_ = 0;
    std::uint64_t beats_taken_ = 0;
    os::Thread thread_;
    bool started_;
};

} // namespace perfring::detail
