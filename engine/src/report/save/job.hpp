#pragma once

#include <perfring/report.hpp>

#include "report/save/folder.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

namespace perfring::detail {

class Recorder;

/// One report, which a thread of its own makes and writes. Once it has reached the disk it needs
/// nothing of the Profiler's, so it can be left behind if the disk never answers.
class SaveJob {
public:
    using Write = std::function<Outcome(const std::string& path, std::string_view bytes)>;

    struct Order {
        const Recorder* recorder = nullptr;
        std::shared_ptr<const Capture> capture{}; ///< null for the present
        std::string parent{};
        std::optional<std::uint64_t> max_bytes{}; ///< only for one that saves itself
        Screenshot screenshot{};
        bool awaits_screenshot = false;
        Write write{};
    };
    struct Result {
        std::string folder{};
        std::string error{};
        bool over_limit = false;
    };

    explicit SaveJob(Order order) : order_(std::move(order)) {}

    /// On its own thread.
    void run() noexcept;
    /// An empty one says that none is coming.
    void give_screenshot(Screenshot screenshot) noexcept;
    /// Returns when it is done, or a file has taken far too long.
    void wait();
    /// Null until it is done.
    [[nodiscard]] const Result* result() const noexcept {
        return done_.load() ? &result_ : nullptr;
    }

private:
    using Clock = std::chrono::steady_clock;

    void save();
    [[nodiscard]] Screenshot take_screenshot();
    void start_disk_work(std::size_t bytes);

    Order order_;
    Result result_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Clock::time_point> stuck_from_;
    std::atomic<bool> done_ = false;
};

} // namespace perfring::detail
