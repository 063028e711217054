#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace demo {

/// Two worker threads behind one queue.
class Jobs {
public:
    /// Counts the jobs that were started with it and have not finished.
    struct Batch {
        std::size_t unfinished = 0;
    };

    Jobs();
    ~Jobs();
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;

    void start(Batch& batch, std::function<void()> work);
    [[nodiscard]] bool is_done(const Batch& batch);
    void wait_for(const Batch& batch);

private:
    struct Job {
        Batch* batch = nullptr;
        std::function<void()> work{};
    };

    void serve(const char* name);

    std::mutex mutex_;
    std::condition_variable queued_;
    std::condition_variable finished_;
    std::vector<Job> queue_;
    bool stopping_ = false;
    std::array<std::thread, 2> workers_;
};

} // namespace demo
