#include "jobs.hpp"

#include <perfring/span.hpp>

#include <utility>

namespace demo {

Jobs::Jobs()
    : workers_{std::thread(&Jobs::serve, this, "Worker 1"),
               std::thread(&Jobs::serve, this, "Worker 2")} {}

Jobs::~Jobs() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    queued_.notify_all();
    for (std::thread& worker : workers_) {
        worker.join();
    }
}

void Jobs::start(Batch& batch, std::function<void()> work) {
    {
        const std::scoped_lock lock(mutex_);
        ++batch.unfinished;
        queue_.push_back({&batch, std::move(work)});
    }
    queued_.notify_one();
}

bool Jobs::is_done(const Batch& batch) {
    const std::scoped_lock lock(mutex_);
    return batch.unfinished == 0;
}

void Jobs::wait_for(const Batch& batch) {
    PERFRING_JOIN("jobs");
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [&] { return batch.unfinished == 0; });
}

void Jobs::serve(const char* name) {
    perfring::name_thread(name);
    std::unique_lock lock(mutex_);
    for (;;) {
        {
            PERFRING_WAIT("idle");
            queued_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
        }
        if (queue_.empty()) {
            return;
        }
        const Job job = std::move(queue_.front());
        queue_.erase(queue_.begin());
        lock.unlock();
        job.work();
        lock.lock();
        --job.batch->unfinished;
        finished_.notify_all();
    }
}

} // namespace demo
