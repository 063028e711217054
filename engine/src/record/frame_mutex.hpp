#pragma once

#include <atomic>
#include <mutex>
#include <thread>

namespace perfring::detail {

/// A mutex that the frame thread gets next. With a plain one, a reader that locks again and again
/// has it back before the frame thread has woken, and holds a frame up for the whole of a capture.
class FrameMutex {
public:
    /// For a reader, which gives way.
    class Polite {
    public:
        explicit Polite(FrameMutex& shared) noexcept : shared_(shared) {}
        void lock() {
            while (shared_.waiting_.load() != 0) {
                std::this_thread::yield();
            }
            shared_.mutex_.lock();
        }
        void unlock() { shared_.mutex_.unlock(); }

    private:
        FrameMutex& shared_;
    };

    void lock() {
        if (!mutex_.try_lock()) {
            ++waiting_;
            mutex_.lock();
            --waiting_;
        }
    }
    void unlock() { mutex_.unlock(); }

private:
    std::mutex mutex_;
    std::atomic<unsigned> waiting_ = 0;
};

} // namespace perfring::detail
