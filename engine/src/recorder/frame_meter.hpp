#pragma once

#include "analysis/frame_judge.hpp"
#include "lanes/cost_estimator.hpp"
#include "lanes/loss_report.hpp"
#include "recorder/game_clock.hpp"
#include "recorder/history.hpp"
#include "recorder/section_choice.hpp"

#include <atomic>

namespace perfring::detail {

/// Times the frame in progress. At its end it collects the spans, reads the heap and the system's
/// evidence, has the frame judged, and adds it to the History. It belongs to the frame thread.
class FrameMeter {
public:
    FrameMeter(const Config& config, SharedState& shared, Collector& collector, History& history,
               Diagnostics& diagnostics) noexcept;

    /// The recording session whose frame is being timed, or none.
    [[nodiscard]] SessionId session() const noexcept { return session_; }
    /// When the frame in progress began, on the steady clock.
    [[nodiscard]] std::uint64_t steady_start_ns() const noexcept { return steady_start_ns_; }
    /// How long the frame in progress may last before it is a hitch. None if it cannot be one.
    [[nodiscard]] std::optional<std::uint64_t> hitch_threshold_ns() const noexcept;
    /// A busy time that few healthy frames reach.
    [[nodiscard]] std::uint64_t unusual_work_ns() const noexcept;
    /// A frame time that few healthy frames reach.
    [[nodiscard]] std::uint64_t unusual_length_ns() const noexcept;
    /// Whether the last healthy frame spent more than a moment in a PERFRING_WAIT.
    [[nodiscard]] bool has_marked_waits() const noexcept { return has_marked_waits_; }
    /// Of the frame in progress.
    [[nodiscard]] std::uint32_t section() const noexcept { return sections_.current().id; }

    /// Starts to time a frame. What was recorded before is dropped.
    void start(SessionId session) noexcept;
    /// Makes the calling thread the frame thread. Returns whether it was not already.
    [[nodiscard]] bool follow_calling_thread() noexcept;
    /// Ends the frame and starts the next. `alive_ns` is how much of it the process is known to
    /// have been running for, and `background_ns` the CPU time of perfring's other threads so far.
    void end_frame(std::uint64_t alive_ns, std::uint64_t background_ns) noexcept;
    /// After start() or end_frame(): the frame's time up to now was perfring's own.
    void end_own_work() noexcept { own_work_ns_ = os::steady_ns() - steady_start_ns_; }
    void stop() noexcept { session_ = SessionId::none; }
    /// Settles every frame so far. The next slow frame starts a new hitch.
    void settle_all() noexcept;
    /// At the end of the run.
    void report_unended_spans() noexcept;

    void begin_section(std::string_view name, bool expect_slow) noexcept {
        sections_.begin({history_.add_section(name, expect_slow), expect_slow});
    }

    std::atomic<double> budget_ms;             ///< any thread may set it
    std::atomic<std::uint64_t> refresh_ns = 0; ///< the display's period, or 0; likewise
    GameClock game_clock;
    /// How long the whole process must stand still for a pause.
    std::uint64_t pause_ns = PAUSE_NS;

private:
    [[nodiscard]] FrameJudge::Circumstances circumstances(bool paused) const noexcept;
    [[nodiscard]] ThreadActivity read_activity(std::uint64_t frame_ns) noexcept;
    [[nodiscard]] std::optional<HeapCounts> read_heap(const FrameRecord& frame) noexcept;
    void add_if_healthy(const FrameRecord& frame) noexcept;

    SharedState& shared_;
    Collector& collector_;
    History& history_;
    LossReport loss_report_;
    CostEstimator cost_;
    FrameJudge judge_;
    SectionChoice sections_;
    Window<TYPICAL_FRAMES / 2> healthy_work_;
    Window<TYPICAL_FRAMES / 2> healthy_lengths_;
    SessionId session_ = SessionId::none;
    bool has_marked_waits_ = false;
    bool has_ever_started_ = false;
    bool has_whole_evidence_ = true; // false if another thread had much of this frame
    std::uint64_t start_ticks_ = 0;
    std::uint64_t start_ns_ = 0; // from the run's start
    std::uint64_t steady_start_ns_ = 0;
    std::uint64_t own_work_ns_ = 0;
    std::uint64_t allocs_at_start_ = 0;
    struct {
        std::uint64_t bytes = 0;
        std::uint64_t next_ns = 0; // when to read it again
    } resident_;
};

} // namespace perfring::detail
