#pragma once

#include <perfring/report.hpp>

#include "recorder/extensions.hpp"
#include "report/save/job.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

namespace perfring::detail {

/// Saves a Profiler's reports, one at a time, when it is asked to or when a hitch comes. Each is
/// made by a SaveJob on another thread. Any thread may use it, and only wait() waits.
class Saver final : public FrameSink {
public:
    /// It is made at the first call, and lasts as long as the Profiler. Null for one that records
    /// nothing.
    static Saver* of(Profiler& profiler);

    struct Made {
        SaveJob::Kind kind = SaveJob::Kind::report;
        std::string folder{};
    };

    explicit Saver(RunSource run);
    ~Saver() override { Saver::wait(); }

    Outcome configure(const SaveSettings& settings);
    /// A null `capture` has the run captured as it is now.
    Outcome save(Screenshot screenshot, std::shared_ptr<const Capture> capture);
    /// Saves only a picture of these frames, in a dated folder of its own.
    Outcome save_picture(std::shared_ptr<const Capture> capture, FrameRange chosen);
    /// Adds it to the last report that was asked for, as soon as that is on the disk.
    Outcome add_note(std::string_view note);
    [[nodiscard]] SaveStatus status();
    /// What the latest job made, if anything. A note or a picture counts in SaveStatus only if it
    /// fails.
    [[nodiscard]] Made last_made();
    /// It changes whenever status() has news of a report.
    [[nodiscard]] std::uint64_t stamp() const noexcept { return stamp_.load(); }

    /// A backend that can take screenshots says so, and then asks for work every frame.
    void set_has_camera(bool has_camera) noexcept;
    [[nodiscard]] std::shared_ptr<SaveJob> take_job_for_camera() noexcept;
    /// For tests, in place of the disk.
    void inject(SaveJob::Write write);

    void take_hitch(const Hitch& hitch) noexcept override;
    void report(Diagnostics& diagnostics) noexcept override;
    void wait() noexcept override;

private:
    /// These need the lock.
    Outcome start(SaveJob::Order order);
    void take_result();
    void start_waiting_note();
    void fail(const char* error);

    RunSource run_;
    std::mutex mutex_;
    SaveSettings settings_;
    SaveStatus status_;
    SaveJob::Write write_;
    std::shared_ptr<SaveJob> job_; // null once its result has been taken
    std::shared_ptr<SaveJob> job_for_camera_;
    Made last_made_;
    std::string report_for_notes_;   // the folder of the last that was asked for, if it was saved
    std::vector<std::string> notes_; // for that report
    std::size_t notes_started_ = 0;
    std::optional<std::uint64_t> last_automatic_ns_;
    std::uint64_t stamp_said_ = 0;
    std::uint64_t saves_said_ = 0;
    bool has_camera_ = false;
    bool is_write_error_ = false; // what `status_.error` is
    bool is_full_ = false;
    bool is_stuck_ = false;
    std::atomic<std::uint64_t> stamp_ = 0;
};

} // namespace perfring::detail
