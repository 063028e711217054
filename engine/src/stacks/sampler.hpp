#pragma once

#include "os/system.hpp"
#include "record/stack_source.hpp"
#include "stacks/sample_book.hpp"
#include "stacks/watchdog.hpp"
#include "trace/parcel_queue.hpp"

#include <semaphore.h>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

namespace perfring::detail {

/// What perfring::stacks gives a Profiler. The watchdog takes snapshots, a second thread names them
/// and answers questions, and all that passes between the three goes through queues that never
/// wait.
class Sampler final : public StackSource {
public:
    [[nodiscard]] static std::shared_ptr<StackSource> make();

    Sampler();
    ~Sampler() override;

    [[nodiscard]] bool is_working() const noexcept override { return namer_.running(); }
    void watch(const Frame& frame) noexcept override;
    [[nodiscard]] bool ask(const StackQuestion& question) noexcept override;
    void take_answers(const std::function<void(const StackAnswer&)>& take) noexcept override;
    void report(Diagnostics& diagnostics) noexcept override;
    void stop() noexcept override;
    [[nodiscard]] std::uint64_t samples_lost() const noexcept override { return lost_.load(); }
    void add_stacks(Hang& hang) override;

    [[nodiscard]] std::uint64_t samples_taken() const noexcept { return taken_.load(); }

private:
    struct Question {
        StackQuestion question;
        SampleBook::Frames frames;
    };

    /// The watchdog's.
    void post(const Snapshot& snapshot) noexcept;
    /// These two need the lock.
    [[nodiscard]] SampleBook& book();
    void name_snapshots() noexcept;
    void answer(const Question& asked) noexcept;
    void run() noexcept;

    ParcelQueue<Snapshot> snapshots_;
    ParcelQueue<Question> questions_;
    ParcelQueue<StackAnswer> answers_;
    sem_t work_{};
    sem_t ended_{};
    std::atomic<bool> stopping_ = false;
    std::atomic<std::uint64_t> taken_ = 0;
    std::atomic<std::uint64_t> lost_ = 0;
    std::array<std::uint64_t, 256> starts_ns_{}; // the frame thread's, by the frame's number
    const char* failure_ = nullptr;

    std::mutex mutex_; // between the namer and the trace's thread
    std::unique_ptr<SampleBook> book_;

    Watchdog watchdog_;
    os::Thread namer_;
};

} // namespace perfring::detail
