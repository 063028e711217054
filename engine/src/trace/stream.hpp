#pragma once

#include <perfring/memory_scopes.hpp>

#include "os/system.hpp"
#include "trace/hang_watch.hpp"
#include "trace/lines.hpp"
#include "trace/parcel_queue.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

namespace perfring::detail {

inline constexpr std::uint64_t SNAPSHOT_FRAMES = 600;

/// Names in these last as long as the program.
struct PathParcel {
    std::uint32_t id;
    PathInfo path;
};
struct ThreadParcel {
    std::uint32_t id;
    std::string_view name;
};
struct SectionParcel {
    std::uint32_t id;
    std::string_view name;
    bool expect_slow;
};
struct DisplayParcel {
    std::string_view gpu; ///< in the queue
    std::uint32_t width;
    std::uint32_t height;
};
struct HeapParcel {
    std::uint64_t frame;
    MemoryReading whole;
    std::span<const MemoryReading> tags; ///< by TagId
};
using TraceParcel = std::variant<PathParcel, ThreadParcel, SectionParcel, DisplayParcel, HeapParcel,
                                 FrameRecord, Hitch>;

/// The background thread that turns parcels into lines, and the only one that touches the file. It
/// points into nothing of the Profiler's, so that it can be left behind if the disk never answers.
class TraceStream {
public:
    /// After close(). It abandons a thread that has not ended.
    struct Closer {
        void operator()(TraceStream* stream) const noexcept;
    };

    TraceStream(std::string path, const RunDetails& details, std::size_t queue_words,
                std::unique_ptr<HangWatch> hangs);

    /// The frame thread's. False if the queue is full.
    template <class Pack>
    [[nodiscard]] bool push(Pack pack) noexcept {
        const bool pushed = queue_.push([&](Packer& packer) { return TraceParcel(pack(packer)); });
        if (queue_.words_pushed() - queue_.words_popped() > queue_.capacity() / 8) {
            changed_.notify_all();
        }
        return pushed;
    }
    /// Waits until all that was pushed is in the file, or nothing has moved for two seconds.
    bool wait_until_written();
    /// Has it write the last line and close the file, and waits likewise.
    bool close(RunSummary summary);

    [[nodiscard]] HangWatch& hangs() const noexcept { return *hangs_; }
    /// Why the file cannot be written, as errno, or 0.
    [[nodiscard]] int error() const noexcept { return error_.load(); }
    /// What its thread has used so far.
    [[nodiscard]] std::uint64_t cpu_ns() const noexcept { return cpu_ns_.load(); }
    /// Parcels that were taken, but did not reach the file.
    [[nodiscard]] std::uint64_t records_lost() const noexcept { return records_lost_.load(); }

private:
    template <class Done>
    bool wait_for(std::unique_lock<std::mutex>& lock, Done done);
    void run();
    void take(const TraceParcel& parcel);
    void add_snapshots_up_to(std::uint64_t frame);
    void add_latencies();
    void write_out();

    std::string path_;
    ParcelQueue<TraceParcel> queue_;
    std::unique_ptr<HangWatch> hangs_;
    std::atomic<int> error_ = 0;
    std::atomic<std::uint64_t> cpu_ns_ = 0;
    std::atomic<std::uint64_t> records_lost_ = 0;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<RunSummary> summary_;
    std::uint64_t words_written_ = 0;
    std::uint64_t stuck_at_ = UINT64_MAX;
    bool closing_ = false;
    bool closed_ = false;

    // The thread's own.
    std::FILE* file_ = nullptr;
    std::string text_;
    std::uint64_t records_in_text_ = 0;
    std::deque<HeapSnapshot> early_snapshots_; // taken as their frames ended, which settle later
    std::optional<HeapSnapshot> last_snapshot_;

    os::Thread thread_;
};

} // namespace perfring::detail
