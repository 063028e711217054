#pragma once

#include <perfring/memory_scopes.hpp>

#include "base/arithmetic.hpp"
#include "heap/site_list.hpp"
#include "os/worker.hpp"
#include "trace/lines.hpp"
#include "trace/message_queue.hpp"
#include "trace/trace_file.hpp"

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

namespace perfring::detail {

inline constexpr std::uint64_t SNAPSHOT_FRAMES = 600;

// What the queue carries. Names last as long as the program, unless a field says otherwise.

struct PathMessage {
    std::uint32_t id;
    PathInfo path;
};
struct ThreadMessage {
    std::uint32_t id;
    std::string_view name;
};
struct SectionMessage {
    std::uint32_t id;
    std::string_view name;
    bool expect_slow;
};
struct DisplayMessage {
    std::string_view gpu; ///< in the queue
    std::uint32_t width;
    std::uint32_t height;
};
struct HeapMessage {
    std::uint64_t frame;
    MemoryReading whole;
    std::span<const MemoryReading> tags; ///< by TagId
    std::uint64_t resident_bytes = 0;
    std::uint64_t sites_frame = 0;
    std::span<const SiteReading> sites{};
};
struct HitchMessage {
    Hitch hitch;
    bool amends; ///< it has been written before, when less was known
};
struct TrendsMessage {
    std::span<const Trend> trends; ///< in the queue
};
using TraceMessage = std::variant<PathMessage, ThreadMessage, SectionMessage, DisplayMessage,
                                  HeapMessage, FrameRecord, HitchMessage, TrendsMessage>;

/// The task that turns messages into lines, and the only one that touches the trace's file. A
/// TraceSink fills its queue, and runs it on a Worker.
class TraceStream {
public:
    /// A game that dies may lose 250 ms of its trace. This leaves 70 ms of that for the write.
    static constexpr std::uint64_t LONGEST_WAIT_NS = 180 * NS_PER_MS;

    /// Has the TraceSink send what is overdue at that time, on the steady clock. It must not wait.
    using CatchUp = std::function<void(std::uint64_t now_ns)>;

    /// `folder_bytes` is the limit if `path` is a folder.
    TraceStream(std::string path, std::uint64_t folder_bytes, const RunDetails& details,
                std::size_t queue_words, CatchUp catch_up);

    void run(os::Worker::Control& control);

    /// For one thread at a time to push to.
    [[nodiscard]] MessageQueue<TraceMessage>& queue() noexcept { return queue_; }
    /// When to call CatchUp, on the steady clock, or UINT64_MAX for never.
    void set_due(std::uint64_t due_ns) noexcept {
        due_ns_.store(due_ns, std::memory_order_release);
    }
    /// Any thread. Adds a `hang` line, or a `resumed` line if `hang` is null.
    void add_hang(std::uint64_t frame, const Hang* hang);
    /// The last line, which is written when the task is told to stop.
    void set_summary(RunSummary summary) noexcept;
    /// Once this returns, CatchUp is not called again.
    void stop_catching_up() noexcept;
    /// Nothing more is written. `error` is as errno, and only the first is kept.
    void fail(int error) noexcept;

    /// As TraceFile::open() gave it. It is 0 until then.
    [[nodiscard]] unsigned file_number() const noexcept { return file_number_.load(); }
    [[nodiscard]] bool has_written_all() const noexcept {
        return words_written_.load() == queue_.words_pushed();
    }
    /// Whether its folder has reached the limit. Only names, hangs and the summary are then
    /// written.
    [[nodiscard]] bool is_full() const noexcept { return is_full_.load(); }
    /// Why the file cannot be written, as errno, or 0.
    [[nodiscard]] int error() const noexcept { return error_.load(); }
    /// What its thread has used so far.
    [[nodiscard]] std::uint64_t cpu_ns() const noexcept { return cpu_ns_.load(); }
    /// Messages that were taken, but did not reach the file.
    [[nodiscard]] std::uint64_t records_lost() const noexcept { return records_lost_.load(); }

private:
    void open();
    void catch_up(std::uint64_t now_ns);
    void write_queue(os::Worker::Control& control);
    void take(const TraceMessage& message);
    void take_hang_lines();
    void add_snapshots_up_to(std::uint64_t frame);
    void add_latencies();
    void write_out();

    std::string path_;
    std::uint64_t folder_bytes_;
    MessageQueue<TraceMessage> queue_;
    std::atomic<std::uint64_t> due_ns_ = UINT64_MAX;
    std::atomic<unsigned> file_number_ = 0;
    std::atomic<int> error_ = 0;
    std::atomic<bool> is_full_ = false;
    std::atomic<std::uint64_t> words_written_ = 0;
    std::atomic<std::uint64_t> cpu_ns_ = 0;
    std::atomic<std::uint64_t> records_lost_ = 0;

    std::mutex mutex_; // for these three
    CatchUp catch_up_;
    std::optional<RunSummary> summary_;
    std::string hang_lines_;

    // Only the task uses these.
    TraceFile file_;
    std::uint64_t room_bytes_ = UINT64_MAX;
    std::string text_;
    std::uint64_t records_in_text_ = 0;
    bool has_frame_ = false; // or a hang, which is as good a reason to replace an earlier run
    std::deque<HeapSnapshot> early_snapshots_; // taken as their frames ended, which settle later
    std::optional<HeapSnapshot> last_snapshot_;
};

} // namespace perfring::detail
