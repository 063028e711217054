#pragma once

#include <perfring/report.hpp>

#include "os/worker.hpp"
#include "report/picture/run_picture.hpp"
#include "report/save/folder.hpp"

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

namespace perfring::detail {

/// It is short enough for a std::string to hold without allocating.
inline constexpr const char* NO_MEMORY = "out of memory";

/// One report, which a thread of its own makes and writes. Once it has reached the disk it needs
/// nothing of the Profiler's, so it can be left behind if the disk never answers.
class SaveJob {
public:
    using Write = std::function<Outcome(const std::string& path, std::string_view bytes)>;

    enum class Kind : std::uint8_t {
        report,
        picture, ///< only a picture of the `chosen` frames
        note,    ///< adds `note` to the report that is in `parent`
    };
    struct Order {
        Kind kind = Kind::report;
        std::function<void(Capture&)> capture_now{};
        std::shared_ptr<const Capture> capture{}; ///< if it is null, `capture_now` makes one
        std::string parent{};                     ///< where the report's folder goes
        std::optional<std::uint64_t> max_bytes{}; ///< only for an automatic report
        Screenshot screenshot{};
        bool awaits_screenshot = false;
        Write write{};
        FrameRange chosen{};
        std::string note{};
    };
    struct Result {
        std::string folder{};
        std::string error{};
        bool is_write_error = false;
        bool over_limit = false;
    };

    explicit SaveJob(Order order) : order_(std::move(order)) {}

    /// Starts its thread. False if the system would not.
    [[nodiscard]] static bool start(const std::shared_ptr<SaveJob>& job) noexcept;
    /// An empty screenshot says that none is coming.
    void give_screenshot(Screenshot screenshot) noexcept;
    /// Returns when it is done, or a file has taken far too long.
    void wait() noexcept;
    [[nodiscard]] Kind kind() const noexcept { return order_.kind; }
    [[nodiscard]] bool is_requested_report() const noexcept {
        return kind() == Kind::report && !order_.max_bytes;
    }
    /// Null until it is done.
    [[nodiscard]] const Result* result() const noexcept {
        return done_.load() ? &result_ : nullptr;
    }

private:
    void run(os::Worker::Control& control) noexcept;
    void save(os::Worker::Control& control);
    void add_note(os::Worker::Control& control);
    [[nodiscard]] Screenshot take_screenshot(os::Worker::Control& control);

    Order order_;
    Result result_;
    std::mutex mutex_; // for the order's screenshot
    std::atomic<bool> done_ = false;
    os::Worker worker_;
};

} // namespace perfring::detail
