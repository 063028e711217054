#include "trace/stream.hpp"

#include "base/arithmetic.hpp"
#include "heap/heap_source.hpp"
#include "latency/registry.hpp"
#include "os/counter.hpp"
#include "os/own_allocations.hpp"
#include "os/system.hpp"
#include "trace/trace_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::size_t WRITE_BYTES = 65'536;

HeapSnapshot snapshot_of(const HeapMessage& message) {
    HeapSnapshot snapshot;
    fill_snapshot(snapshot, message.frame, message.whole, message.tags);
    fill_sites(snapshot, message.sites_frame, message.sites);
    snapshot.resident_bytes = message.resident_bytes;
    return snapshot;
}

/// Whether it gives a name that the summary may use.
bool is_naming(const TraceMessage& message) noexcept {
    return std::holds_alternative<PathMessage>(message) ||
           std::holds_alternative<SectionMessage>(message);
}

} // namespace

TraceStream::TraceStream(std::string path, std::uint64_t folder_bytes, const RunDetails& details,
                         std::size_t queue_words, CatchUp catch_up)
    : path_(std::move(path)), folder_bytes_(folder_bytes), queue_(queue_words),
      catch_up_(std::move(catch_up)) {
    write_header(text_, details, TraceSource::stream);
}

void TraceStream::set_summary(RunSummary summary) noexcept {
    const std::scoped_lock lock(mutex_);
    summary_ = std::move(summary);
}

void TraceStream::add_hang(std::uint64_t frame, const Hang* hang) {
    std::string line;
    hang != nullptr ? write_hang(line, *hang) : write_resumed(line, frame);
    const std::scoped_lock lock(mutex_);
    hang_lines_ += line;
}

void TraceStream::stop_catching_up() noexcept {
    const std::scoped_lock lock(mutex_);
    catch_up_ = nullptr;
}

void TraceStream::fail(int error) noexcept {
    int none = 0;
    error_.compare_exchange_strong(none, error != 0 ? error : EIO);
}

void TraceStream::catch_up(std::uint64_t now_ns) {
    if (due_ns_.load(std::memory_order_relaxed) > now_ns) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    if (catch_up_) {
        catch_up_(now_ns);
    }
}

void TraceStream::add_snapshots_up_to(std::uint64_t frame) {
    for (; !early_snapshots_.empty() && early_snapshots_.front().frame <= frame;
         early_snapshots_.pop_front()) {
        write_snapshot(text_, early_snapshots_.front());
        if (last_snapshot_) {
            write_diff(text_, last_snapshot_->diff(early_snapshots_.front()));
        }
        last_snapshot_ = std::move(early_snapshots_.front());
    }
}

void TraceStream::add_latencies() {
    std::vector<LatencySummary> latencies;
    read_latencies(latencies);
    write_latencies(text_, latencies);
}

void TraceStream::take(const TraceMessage& message) {
    if (text_.size() >= room_bytes_ && !is_naming(message)) {
        is_full_.store(true);
        ++records_lost_;
        return;
    }
    ++records_in_text_;
    if (error() != 0) {
        return;
    }
    if (const auto* frame = std::get_if<FrameRecord>(&message)) {
        has_frame_ = true;
        write_frame(text_, *frame);
        add_snapshots_up_to(frame->frame);
        if (frame->frame % SNAPSHOT_FRAMES == 0) {
            add_latencies();
        }
    } else if (const auto* hitch = std::get_if<HitchMessage>(&message)) {
        write_hitch(text_, hitch->hitch, hitch->amends);
    } else if (const auto* heap = std::get_if<HeapMessage>(&message)) {
        early_snapshots_.push_back(snapshot_of(*heap));
    } else if (const auto* trends = std::get_if<TrendsMessage>(&message)) {
        write_trends(text_, trends->trends);
    } else if (const auto* path = std::get_if<PathMessage>(&message)) {
        write_path(text_, path->id, path->path);
    } else if (const auto* thread = std::get_if<ThreadMessage>(&message)) {
        write_thread(text_, thread->id, thread->name);
    } else if (const auto* section = std::get_if<SectionMessage>(&message)) {
        write_section(text_, section->id, section->name, section->expect_slow);
    } else if (const auto* display = std::get_if<DisplayMessage>(&message)) {
        write_display(text_, display->gpu, display->width, display->height);
    }
}

void TraceStream::take_hang_lines() {
    const std::scoped_lock lock(mutex_);
    has_frame_ |= !hang_lines_.empty();
    text_ += std::exchange(hang_lines_, {});
}

void TraceStream::write_out() {
    if (text_.empty() && records_in_text_ == 0) {
        return;
    }
    if (error() == 0 && file_.has_old_run() && !has_frame_) {
        return;
    }
    if (error() == 0 && !file_.write(text_)) {
        fail(errno);
    }
    records_lost_ += error() != 0 ? records_in_text_ : 0;
    records_in_text_ = 0;
    room_bytes_ = excess(room_bytes_, text_.size());
    text_.clear();
}

void TraceStream::write_queue(os::Worker::Control& control) {
    // Only what is in the queue now, since more might keep coming for ever.
    const std::uint64_t end = queue_.words_pushed();
    do {
        const std::size_t full_size = text_.size() + WRITE_BYTES;
        while (text_.size() < full_size &&
               queue_.pop([&](const TraceMessage& message) { take(message); })) {
        }
        write_out();
        words_written_.store(queue_.words_popped());
        control.report_progress();
    } while (queue_.words_popped() < end);
}

void TraceStream::open() {
    if (is_trace_folder(path_)) {
        room_bytes_ = excess(folder_bytes_, trace_bytes_in(path_));
        is_full_.store(room_bytes_ == 0);
        path_ = room_bytes_ != 0 ? make_dated_trace(path_) : "";
    }
    if (const unsigned number = path_.empty() ? 0 : file_.open(path_); number != 0) {
        file_number_.store(number);
    } else {
        fail(errno);
    }
}

void TraceStream::run(os::Worker::Control& control) {
    const OwnAllocations own;
    open();
    std::uint64_t sleep_ns = 0;
    while (control.sleep(sleep_ns)) {
        catch_up(os::steady_ns());
        // This round writes all that is due sooner, so the next need not begin until then.
        const std::uint64_t due_ns = std::min(due_ns_.load(), os::steady_ns() + LONGEST_WAIT_NS);
        write_queue(control);
        take_hang_lines();
        write_out();
        cpu_ns_.store(os::thread_cpu_ns().value_or(0));
        sleep_ns = std::max(excess(due_ns, os::steady_ns()), NS_PER_MS);
    }

    catch_up(UINT64_MAX - 1);
    write_queue(control);
    take_hang_lines();
    add_snapshots_up_to(UINT64_MAX);
    add_latencies();
    if (const std::scoped_lock lock(mutex_); summary_) {
        write_summary(text_, *summary_);
    }
    write_out();
    if (!file_.close()) {
        fail(errno);
    }
}

} // namespace perfring::detail
