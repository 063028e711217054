#include "trace/stream.hpp"

#include "heap/heap_source.hpp"
#include "latency/registry.hpp"
#include "os/counter.hpp"

#include <cerrno>
#include <chrono>
#include <utility>

namespace perfring::detail {
namespace {

/// With the time that a frame takes to settle, this bounds what a killed game loses.
constexpr std::chrono::milliseconds WRITE_EVERY(60);
constexpr std::chrono::seconds PATIENCE(2);
constexpr std::size_t WRITE_BYTES = 65'536;

HeapSnapshot snapshot_of(const HeapParcel& parcel) {
    HeapSnapshot snapshot;
    fill_snapshot(snapshot, parcel.frame, parcel.whole, parcel.tags);
    return snapshot;
}

} // namespace

TraceStream::TraceStream(std::string path, const RunDetails& details, std::size_t queue_words,
                         std::unique_ptr<HangWatch> hangs)
    : path_(std::move(path)), queue_(queue_words), hangs_(std::move(hangs)) {
    write_header(text_, details, TraceSource::stream);
    const auto run = [](void* self) -> void* {
        static_cast<TraceStream*>(self)->run();
        return nullptr;
    };
    if (!thread_.start(run, this)) {
        error_.store(EAGAIN);
        closed_ = true;
    }
}

template <class Done>
bool TraceStream::wait_for(std::unique_lock<std::mutex>& lock, Done done) {
    changed_.notify_all();
    // Once it has been seen to be stuck, it is not waited for again until it has moved.
    while (!done() && stuck_at_ != words_written_) {
        const std::uint64_t before = words_written_;
        if (!changed_.wait_for(lock, PATIENCE,
                               [&] { return done() || words_written_ != before; })) {
            stuck_at_ = before;
        }
    }
    return done();
}

bool TraceStream::wait_until_written() {
    if (!thread_.running()) {
        return false;
    }
    std::unique_lock lock(mutex_);
    return wait_for(lock, [&] { return words_written_ == queue_.words_pushed(); });
}

bool TraceStream::close(RunSummary summary) {
    if (!thread_.running()) {
        return true;
    }
    std::unique_lock lock(mutex_);
    summary_ = std::move(summary);
    closing_ = true;
    return wait_for(lock, [&] { return closed_; });
}

void TraceStream::Closer::operator()(TraceStream* stream) const noexcept {
    // In the child of a fork the file is the parent's, and the thread is not there.
    if (stream->thread_.running()) {
        std::unique_lock lock(stream->mutex_);
        if (!stream->closed_) {
            stream->thread_.detach();
            return;
        }
        lock.unlock();
        stream->thread_.join();
    } else if (!stream->closed_) {
        return;
    }
    delete stream;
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

void TraceStream::take(const TraceParcel& parcel) {
    ++records_in_text_;
    if (error() != 0) {
        return;
    }
    if (const auto* frame = std::get_if<FrameRecord>(&parcel)) {
        write_frame(text_, *frame);
        add_snapshots_up_to(frame->frame);
        if (frame->frame % SNAPSHOT_FRAMES == 0) {
            add_latencies();
        }
    } else if (const auto* hitch = std::get_if<Hitch>(&parcel)) {
        write_hitch(text_, *hitch);
    } else if (const auto* heap = std::get_if<HeapParcel>(&parcel)) {
        early_snapshots_.push_back(snapshot_of(*heap));
    } else if (const auto* path = std::get_if<PathParcel>(&parcel)) {
        write_path(text_, path->id, path->path);
    } else if (const auto* thread = std::get_if<ThreadParcel>(&parcel)) {
        write_thread(text_, thread->id, thread->name);
    } else if (const auto* section = std::get_if<SectionParcel>(&parcel)) {
        write_section(text_, section->id, section->name, section->expect_slow);
    } else if (const auto* display = std::get_if<DisplayParcel>(&parcel)) {
        write_display(text_, display->gpu, display->width, display->height);
    }
}

void TraceStream::write_out() {
    if (error() == 0 && std::fwrite(text_.data(), 1, text_.size(), file_) != text_.size()) {
        error_.store(errno != 0 ? errno : EIO);
    }
    records_lost_ += error() != 0 ? records_in_text_ : 0;
    records_in_text_ = 0;
    text_.clear();
}

void TraceStream::run() {
    const OwnAllocations own;
    file_ = os::open_file(path_, "wb");
    if (file_ == nullptr) {
        error_.store(errno);
    } else {
        // Unbuffered, or a forked child would write the buffer again when it exits.
        std::setvbuf(file_, nullptr, _IONBF, 0);
    }

    std::unique_lock lock(mutex_, std::defer_lock);
    const auto is_idle = [&] { return queue_.words_popped() == queue_.words_pushed(); };
    for (bool done = false; !done; lock.unlock()) {
        while (text_.size() < WRITE_BYTES &&
               queue_.pop([&](const TraceParcel& parcel) { take(parcel); })) {
        }
        hangs_->look(os::steady_ns(), text_);
        write_out();
        cpu_ns_.store(os::thread_cpu_ns().value_or(0));
        lock.lock();
        words_written_ = queue_.words_popped();
        changed_.notify_all();
        done = closing_ && is_idle();
        if (!closing_ && is_idle()) {
            changed_.wait_for(lock, WRITE_EVERY);
        }
    }

    hangs_->look(os::steady_ns(), text_);
    add_snapshots_up_to(UINT64_MAX);
    add_latencies();
    if (summary_) {
        write_summary(text_, *summary_);
    }
    write_out();
    if (file_ != nullptr && std::fclose(file_) != 0 && error() == 0) {
        error_.store(errno);
    }
    lock.lock();
    closed_ = true;
    changed_.notify_all();
}

} // namespace perfring::detail
