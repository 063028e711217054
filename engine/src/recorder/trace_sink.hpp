#pragma once

#include "recorder/history.hpp"
#include "trace/stream.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace perfring::detail {

/// Streams a run to its trace. It only copies from the History into a queue, which a TraceStream
/// writes out on another thread. What the queue has no room for is lost, and counted.
///
/// A frame is normally sent by a later end_frame(), once its GPU time and its neighbours are known.
/// A hitch is sent once it is complete. But later frames may never come, so the trace's own thread
/// sends whatever has waited too long, as it stands.
class TraceSink final : public FrameSink {
public:
    static constexpr std::string_view NAME = "trace";

    TraceSink(const Config& config, const History& history);
    ~TraceSink() override { stream_->stop_catching_up(); }

    void frame_added() noexcept override;
    void take_frames_through(std::uint64_t frame) noexcept override;
    void take_hitch(const Hitch& hitch) noexcept override;
    void report(Diagnostics& diagnostics) noexcept override;
    void wait() noexcept override;
    void finish(bool is_orderly) noexcept override;
    [[nodiscard]] HangListener hang_listener() override;
    [[nodiscard]] std::uint64_t cpu_ns() const noexcept override { return stream_->cpu_ns(); }
    void add_losses(Losses& losses) const noexcept override {
        losses.trace_records += records_lost_ + stream_->records_lost();
    }

    /// For tests, whose traces must not depend on real time.
    void set_longest_wait_ns(std::uint64_t ns) noexcept { longest_wait_ns_ = ns; }

private:
    /// A frame is sent once this many more have ended, since it may turn out to precede a hitch.
    static constexpr std::uint64_t NEIGHBOURS = 2;

    /// How far the tables of names have been sent.
    struct SentNames {
        std::uint32_t next_path = UNTRACKED_PATH;
        std::uint32_t next_thread = 1;
        std::uint32_t next_section = 1;
        std::string_view frame_thread{};
        Revision display{};
    };

    // These need the History's lock.

    /// `pack` takes a Packer and returns a message. False if the queue has no room.
    template <class Pack>
    [[nodiscard]] bool push(Pack pack) noexcept;
    /// False if some did not fit, so that nothing which uses them may be sent.
    [[nodiscard]] bool send_names() noexcept;
    void read_heap(std::uint64_t frame) noexcept;
    void send_heap() noexcept;
    void send_new_trends() noexcept;
    [[nodiscard]] bool wants_detail(std::uint64_t frame) const noexcept;
    [[nodiscard]] bool push_frame(FrameRecord frame, bool with_detail) noexcept;
    void send_next_frame(bool with_detail) noexcept;
    [[nodiscard]] bool push_hitch(const Hitch& hitch) noexcept;
    void send_unannounced_hitches() noexcept;
    void update_due() noexcept;
    /// For the trace's thread. It takes the lock if that is free, and changes nothing in the
    /// History.
    void send_overdue(std::uint64_t now_ns) noexcept;

    std::string path_;
    TraceDetail detail_;
    const History& history_;
    std::shared_ptr<TraceStream> stream_;
    os::Worker worker_;

    /// The heap is read as frames end. By the time that the Profiler ends, the game has freed it.
    std::vector<MemoryReading> tags_;
    HeapMessage heap_{};
    std::uint64_t heap_sent_frame_ = 0;
    bool has_sent_sites_ = false;
    std::uint64_t longest_wait_ns_ = TraceStream::LONGEST_WAIT_NS;
    SentNames sent_names_{};
    Revision sent_trends_{};
    std::uint64_t next_frame_ = 1;
    std::uint64_t last_hitch_frame_ = 0;
    std::uint64_t hitches_sent_through_ = 0; // a frame's number
    /// When the oldest frame ended that is part of a hitch which no line covers yet.
    std::optional<std::uint64_t> unsent_hitch_ns_;
    std::atomic<std::uint64_t> records_lost_ = 0;
    bool is_stuck_ = false;
    bool has_reported_failure_ = false;
    bool has_reported_name_ = false;
};

} // namespace perfring::detail
