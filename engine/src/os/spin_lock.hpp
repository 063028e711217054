#pragma once

#include <atomic>
#include <thread>

namespace perfring::detail {

/// For rare, short work that may happen before or after main, when a mutex might not exist.
class SpinLock {
public:
    void lock() noexcept {
        while (held_.exchange(true, std::memory_order_acquire)) {
            std::this_thread::yield();
        }
    }
    void unlock() noexcept { held_.store(false, std::memory_order_release); }

private:
    std::atomic<bool> held_ = false;
};

} // namespace perfring::detail
