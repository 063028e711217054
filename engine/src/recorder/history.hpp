#pragma once

#include <perfring/config.hpp>
#include <perfring/ring.hpp>
#include <perfring/run_details.hpp>

#include "analysis/hitch_tracker.hpp"
#include "lanes/collector.hpp"
#include "model/capture_data.hpp"
#include "model/run_totals.hpp"
#include "recorder/frame_mutex.hpp"
#include "recorder/frame_sink.hpp"
#include "recorder/frame_store.hpp"
#include "recorder/gpu_inbox.hpp"
#include "recorder/run_watch.hpp"
#include "recorder/stack_link.hpp"

#include <cstddef>
#include <vector>

namespace perfring::detail {

/// All that a Profiler remembers of its run: the newest frames, the totals and the hitches. The
/// frame thread adds to it, and any thread may copy it into a Capture.
///
/// A frame is stored as soon as it ends. It *settles* when its GPU time has arrived or is no longer
/// expected. Hitches are worked out from settled frames, and then handed to the sinks.
class History final : public DetailRoom {
public:
    /// `stacks` may be null. `sinks` is not used until the first frame.
    History(const Config& config, SharedState& shared, Collector& collector,
            std::shared_ptr<StackSource> stacks, const SinkList& sinks);

    // For the frame thread. These take the lock themselves.

    /// Once, before the first frame.
    void set_clock_rate(std::uint64_t ticks_per_second) noexcept;
    /// Timing starts again, after a discarded frame or a time with debug tools off.
    void resume_after_gap() noexcept;
    StoredSpan* for_detail(std::size_t spans, std::size_t paths) noexcept override;
    /// Before the frame is judged, since the long frames of a beat are no hitches.
    void watch_pacing(const FrameRecord& frame, bool expect_slow) noexcept;
    /// `ended_ns` is on the steady clock, and `losses` are those of the whole run so far.
    void add_frame(const FrameRecord& frame, const ThreadActivity& activity, const SpanTexts& texts,
                   std::uint64_t ended_ns, const Losses& losses) noexcept;
    /// Settles every frame at once, and ends the hitch in progress.
    void settle_all() noexcept;
    /// Hands the sinks each hitch that is complete. It throws what the game's callback throws.
    void announce_hitches();
    void report(Diagnostics& diagnostics) noexcept;
    /// Returns the section's id.
    [[nodiscard]] std::uint32_t add_section(std::string_view name, bool expect_slow) noexcept;
    void set_sleep_name(std::string_view name) noexcept { hitches_.set_sleep_name(name); }
    [[nodiscard]] const PerfRing& ring() const noexcept { return ring_; }
    [[nodiscard]] StackLink& stacks() noexcept { return stacks_; }

    // For any thread. These take the lock too.

    void set_gpu_time(std::uint64_t frame, std::uint64_t gpu_ns,
                      std::span<const GpuPass> passes) noexcept;
    void set_display(std::string_view gpu, std::uint32_t width, std::uint32_t height) noexcept;
    void set_state(std::string_view key, std::string_view value) noexcept;
    /// False if a full capture stopped after about `most_bytes`. It must not be used then, but the
    /// next call goes on from there.
    bool capture(CaptureData& into, CaptureDetail detail,
                 std::uint64_t most_bytes = UINT64_MAX) const;
    /// Reuses the memory of `into`. The heap must be counted.
    void snapshot_heap(HeapSnapshot& into, std::uint64_t frame) const;
    /// The run's summary alone, once no more frames can come.
    [[nodiscard]] RunSummary final_summary() const;

    // For a sink that holds the lock.

    [[nodiscard]] FrameMutex& mutex() const noexcept { return mutex_; }
    [[nodiscard]] const FrameStore& frames() const noexcept { return frames_; }
    [[nodiscard]] std::uint64_t last_settled() const noexcept { return last_settled_; }
    [[nodiscard]] const RunTotals& totals() const noexcept { return totals_; }
    [[nodiscard]] const RunWatch& watch() const noexcept { return watch_; }
    [[nodiscard]] const HitchTracker& hitches() const noexcept { return hitches_; }
    [[nodiscard]] const RunDetails& details() const noexcept { return details_; }
    /// It changes with each set_display().
    [[nodiscard]] Revision display_revision() const noexcept { return display_revision_; }
    /// The paths and threads that the stored frames use.
    [[nodiscard]] const NameTable& names() const noexcept { return names_; }
    [[nodiscard]] const HeapSource& heap() const noexcept { return shared_.heap; }

private:
    struct CaptureStorage;

    /// These need the lock.
    void deliver_gpu_times() noexcept;
    [[nodiscard]] std::uint64_t last_ready_to_settle() const noexcept;
    void settle_through(std::uint64_t frame) noexcept;
    void give_sinks_frames_through(std::uint64_t frame) noexcept;
    void write_summary(RunSummary& summary, CaptureDetail detail) const;

    /// These take it for one frame or hitch at a time.
    void capture_frames(CaptureData& into, CaptureStorage& storage) const;
    void capture_hitches(CaptureData& into, CaptureStorage& storage) const;

    SharedState& shared_;
    Collector& collector_;
    const SinkList& sinks_;

    // The rest is changed by the frame thread under the lock, and read by others under it.
    mutable FrameMutex mutex_;
    mutable FrameMutex::LowPriority reader_mutex_{mutex_};
    NameTable names_; // the collector's own tables grow without the lock
    FrameStore frames_;
    PerfRing ring_;
    RunTotals totals_;
    RunOutline outline_;
    HitchTracker hitches_;
    StackLink stacks_;
    GpuInbox gpu_inbox_;
    std::uint64_t last_gpu_delivery_ = 0; // the newest frame when a GPU time last came
    std::uint64_t last_settled_ = 0;
    std::uint64_t latest_gpu_ns_ = 0; // the longest of those that came with the newest frame
    RunWatch watch_;
    Losses losses_{};
    struct {
        GameState values{};
        std::atomic<std::uint64_t> dropped = 0;
    } state_;
    RunDetails details_;
    Revision display_revision_{};
};

inline constexpr std::size_t MAX_GPU_NAME_BYTES = 127;

/// Of a run that starts now. Its `gpu` has room for any name, so that setting it cannot fail.
RunDetails describe_run(const Config& config);

} // namespace perfring::detail
