#pragma once

#include <perfring/config.hpp>

#include "heap/heap_source.hpp"
#include "record/collector.hpp"
#include "record/diagnostics.hpp"
#include "record/frame_store.hpp"
#include "record/listener.hpp"
#include "record/run_totals.hpp"
#include "trace/stream.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace perfring::detail {

/// The frame thread's side of a trace. It only copies, and what the queue has no room for is lost
/// and counted.
class TraceFeed final : public Listener {
public:
    /// A frame is sent once this many more have ended, since it may turn out to precede a hitch.
    static constexpr std::uint64_t NEIGHBOURS = 2;

    TraceFeed(const Config& config, const RunDetails& details, const Collector& collector,
              const FrameStore& store, const RunTotals& totals,
              std::shared_ptr<StackSource> stacks);

    /// They must have settled.
    void send_frames_before(std::uint64_t seq) noexcept;
    /// At each frame's end. It sends a snapshot when one is due.
    void watch_heap(const HeapSource& heap, std::uint64_t frame) noexcept;
    /// Any thread, under the Recorder's lock. It is sent with the next frame.
    void display_changed() noexcept { display_changed_ = true; }
    /// Writes the last snapshot and the last line, and closes the file.
    void finish(RunSummary summary);

    void hear(const Hitch& hitch) noexcept override;
    /// Says, once, what went wrong first.
    void report(Diagnostics& diagnostics) noexcept override;
    void wait() override { stuck_ |= !stream_->wait_until_written(); }
    [[nodiscard]] HangWatch& hangs() const noexcept { return stream_->hangs(); }
    [[nodiscard]] std::uint64_t cpu_ns() const noexcept { return stream_->cpu_ns(); }
    [[nodiscard]] std::uint64_t records_lost() const noexcept {
        return records_lost_ + stream_->records_lost();
    }

private:
    /// False if some did not fit, so that nothing which uses them may be sent.
    [[nodiscard]] bool send_names() noexcept;
    void send_heap() noexcept;
    [[nodiscard]] bool wants_detail(std::uint64_t seq) const noexcept;
    [[nodiscard]] bool send_frame(FrameRecord frame, bool with_detail) noexcept;

    std::string path_;
    TraceDetail detail_;
    const RunDetails& details_;
    const Collector& collector_;
    const FrameStore& store_;
    const RunTotals& totals_;
    std::unique_ptr<TraceStream, TraceStream::Closer> stream_;
    /// The last snapshot is of a frame's end: by the Profiler's own, the game has freed everything.
    std::vector<MemoryReading> tags_;
    HeapParcel heap_{};
    std::uint64_t next_seq_ = 0;
    std::uint32_t next_path_ = UNTRACKED_PATH;
    std::uint32_t next_thread_ = 1;
    std::uint32_t next_section_ = 1;
    std::string_view frame_thread_name_;
    std::atomic<std::uint64_t> records_lost_ = 0;
    bool display_changed_ = false;
    bool stuck_ = false;
    bool reported_ = false;
};

} // namespace perfring::detail
