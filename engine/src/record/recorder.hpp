#pragma once

#include <perfring/capture.hpp>
#include <perfring/config.hpp>
#include <perfring/ring.hpp>

#include "heap/growth.hpp"
#include "hitch/frame_judge.hpp"
#include "hitch/tracker.hpp"
#include "record/collector.hpp"
#include "record/cost_gauge.hpp"
#include "record/diagnostics.hpp"
#include "record/frame_mutex.hpp"
#include "record/frame_store.hpp"
#include "record/gpu_inbox.hpp"
#include "record/heartbeat.hpp"
#include "record/limits.hpp"
#include "record/listener.hpp"
#include "record/loss_report.hpp"
#include "record/run_totals.hpp"
#include "record/section_choice.hpp"
#include "record/stack_link.hpp"
#include "trace/feed.hpp"

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace perfring::detail {

/// What is behind a Profiler, whose comments are its contract.
class Recorder final : DetailRoom {
public:
    /// Null if there is one already.
    static std::unique_ptr<Recorder> create(const Config& config);

    Recorder(const Config& config, const Diagnostics& diagnostics,
             std::unique_ptr<Settings> settings);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    void begin_frame() noexcept;
    void end_frame();
    void discard_frame() noexcept;
    void begin_section(std::string_view name, bool expect_slow) noexcept;
    void set_budget_ms(double budget_ms) noexcept;
    void set_gpu_time(std::uint64_t frame, std::uint64_t gpu_ns,
                      std::span<const GpuPass> passes) noexcept;
    void on_hitch(std::function<void(const Hitch&)> callback);
    void set_display(std::string_view gpu, std::uint32_t width, std::uint32_t height) noexcept;
    void flush();
    /// Any thread. What saves reports, which lives outside core. The first call has `make` make it.
    [[nodiscard]] Listener& saver(std::unique_ptr<Listener> (*make)(Recorder&));

    /// For a game that cannot mark its own limiter. Waits with this name, a literal, are any of
    /// its sleeps: there may be many in a frame, and if they grew the cause is `blocked`.
    void treat_as_sleeps(std::string_view name) noexcept;
    /// How long the whole process must stand still for a pause.
    void set_pause_ns(std::uint64_t ns) noexcept { pause_ns_ = ns; }

    void capture(CaptureData& into, CaptureDetail detail) const;
    [[nodiscard]] const PerfRing& ring() const noexcept { return ring_; }
    [[nodiscard]] Settings& settings() const noexcept { return *settings_; }
    [[nodiscard]] Heartbeat& heartbeat() noexcept { return heartbeat_; }
    [[nodiscard]] StackLink& stacks() noexcept { return stacks_; }
    [[nodiscard]] DiagnosticSink sink() const noexcept { return diagnostics_.sink(); }

private:
    void start_timing(std::uint32_t session) noexcept;
    void stop_timing() noexcept;
    /// Tells those that watch for a late frame of the one that started then, on the steady clock.
    void watch_frame(std::uint64_t start_ns) noexcept;
    void record_frame() noexcept;
    StoredSpan* for_detail(std::size_t spans, std::size_t paths) noexcept override;
    [[nodiscard]] std::optional<HeapCounts> read_heap(const FrameRecord& frame) noexcept;
    /// These four need the lock.
    void publish(const FrameRecord& frame, const ThreadActivity& activity) noexcept;
    void watch_heap() noexcept;
    void deliver_gpu_times() noexcept;
    void settle_before(std::uint64_t seq) noexcept;
    /// Returns the first frame that need not settle yet.
    [[nodiscard]] std::uint64_t first_unripe() const noexcept;
    /// Needs the lock. Sends the trace what has settled, of the frames before `seq`.
    void trace_before(std::uint64_t seq) noexcept;
    void finish_trace();
    template <class Call>
    void tell_listeners(Call call) {
        for (Listener* const listener : {static_cast<Listener*>(trace_.get()), saver_.load()}) {
            if (listener != nullptr) {
                call(*listener);
            }
        }
    }
    void settle_all() noexcept;
    void announce_hitches();

    /// These lock for themselves.
    [[nodiscard]] std::uint64_t capture_summary(CaptureData& into, CaptureDetail detail) const;
    void capture_frames(CaptureData& into, CaptureDetail detail, std::uint64_t end_seq) const;
    void capture_hitches(CaptureData& into) const;

    // The frame thread's own.
    std::size_t ring_frames_;
    Diagnostics diagnostics_;
    std::unique_ptr<Settings> settings_;
    Collector collector_;
    LossReport loss_report_;
    CostGauge cost_;
    FrameJudge judge_;
    Heartbeat heartbeat_;
    std::function<void(const Hitch&)> on_hitch_;
    bool announcing_ = false;
    bool ever_timed_ = false;
    bool frame_is_begun_ = false;
    unsigned ends_without_begin_ = 0;
    std::uint32_t timing_session_ = 0; // 0 while no frame is being timed
    std::uint64_t pause_ns_ = PAUSE_NS;
    std::uint64_t start_ticks_ = 0;
    std::uint64_t start_ns_ = 0;
    std::uint64_t collection_ns_ = 0;
    std::uint64_t heap_allocs_ = 0;
    std::uint64_t next_heap_sample_ns_ = 0;
    std::uint64_t next_to_settle_ = 0;
    SectionChoice sections_;

    std::atomic<double> budget_ms_;
    std::atomic<bool> budget_refused_ = false;

    // Changed by the frame thread under the lock, and read by others under it.
    mutable FrameMutex mutex_;
    mutable FrameMutex::Polite reading_{mutex_};
    FrameStore store_;
    PerfRing ring_;
    RunTotals totals_;
    HitchTracker hitches_;
    StackLink stacks_;
    GpuInbox gpu_inbox_;
    std::vector<GrowthWatch> growth_;
    Losses losses_{};
    std::size_t path_count_;
    std::size_t thread_count_ = 1;
    RunDetails details_;
    std::unique_ptr<TraceFeed> trace_; // null without a trace
    std::unique_ptr<Listener> owned_saver_;
    std::atomic<Listener*> saver_ = nullptr;
};

} // namespace perfring::detail
