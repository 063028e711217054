#include "recorder/trace_sink.hpp"

#include "analysis/sentence.hpp"
#include "base/arithmetic.hpp"
#include "os/own_allocations.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

namespace perfring::detail {
namespace {

/// Opening a file takes far less, unless the disk is stuck or it is a pipe that nobody reads yet.
constexpr std::uint64_t LONGEST_OPENING_NS = 100 * NS_PER_MS;

/// 4 MiB, or more if that would not hold a hitch and its neighbours at their largest.
std::size_t queue_words(const Config& config) noexcept {
    return std::max<std::size_t>(std::size_t{1} << 19U,
                                 8 * detail_words(config.max_spans, config.max_paths));
}

RunDetails at_detail(RunDetails details, TraceDetail detail) {
    details.trace_detail = detail;
    return details;
}

} // namespace

TraceSink::TraceSink(const Config& config, const History& history)
    : path_(os::absolute_path(config.trace_path)), detail_(config.trace_detail), history_(history),
      stream_(std::make_shared<TraceStream>(
          path_, config.trace_folder_bytes, at_detail(history.details(), detail_),
          queue_words(config), [this](std::uint64_t now_ns) { send_overdue(now_ns); })),
      tags_(MAX_TAGS) {
    if (!worker_.start(
            [stream = stream_](os::Worker::Control& control) { stream->run(control); })) {
        stream_->fail(EAGAIN);
    }
    // The file must be claimed before the game can start another process or close its descriptors.
    worker_.wait_until([this] { return stream_->file_number() != 0 || stream_->error() != 0; },
                       LONGEST_OPENING_NS);
}

template <class Pack>
bool TraceSink::push(Pack pack) noexcept {
    MessageQueue<TraceMessage>& queue = stream_->queue();
    const bool pushed = worker_.is_running() &&
                        queue.push([&](Packer& packer) { return TraceMessage(pack(packer)); });
    if (queue.words_pushed() - queue.words_popped() > queue.capacity() / 8) {
        worker_.wake();
    }
    return pushed;
}

bool TraceSink::send_names() noexcept {
    const auto send = [&](const auto& message) { return push([&](Packer&) { return message; }); };
    const auto send_new = [&](std::uint32_t& id, std::size_t count, auto message_of) {
        while (id < count && send(message_of(id))) {
            ++id;
        }
        return id >= count;
    };
    const NameTable& names = history_.names();
    const std::span<const RunTotals::Section> sections = history_.totals().sections();
    if (sent_names_.frame_thread.data() != names.threads[0].data() &&
        send(ThreadMessage{0, names.threads[0]})) {
        sent_names_.frame_thread = names.threads[0];
    }
    return send_new(sent_names_.next_path, names.paths.size(),
                    [&](std::uint32_t id) { return PathMessage{id, names.paths[id]}; }) &&
           send_new(sent_names_.next_thread, names.threads.size(),
                    [&](std::uint32_t id) { return ThreadMessage{id, names.threads[id]}; }) &&
           send_new(sent_names_.next_section, sections.size(), [&](std::uint32_t id) {
               return SectionMessage{id, sections[id].name, sections[id].expect_slow};
           });
}

bool TraceSink::wants_detail(std::uint64_t frame) const noexcept {
    const FrameStore& frames = history_.frames();
    for (std::uint64_t near = excess(frame, NEIGHBOURS); near <= frame + NEIGHBOURS; ++near) {
        if (frames.has(near) && is_hitch_or_pause(frames.at(near).record())) {
            return true;
        }
    }
    return detail_ == TraceDetail::full;
}

bool TraceSink::push_frame(FrameRecord frame, bool with_detail) noexcept {
    if (!with_detail) {
        frame.has_detail = false;
        frame.spans = {};
        frame.paths = {};
    }
    const NameTable rate{.ticks_per_second = history_.names().ticks_per_second};
    return push([&](Packer& packer) {
        return pack(packer, frame, packer.put(std::span(&rate, 1)).data());
    });
}

void TraceSink::send_next_frame(bool with_detail) noexcept {
    const auto pack_display = [&details = history_.details()](Packer& packer) {
        return DisplayMessage{packer.put(std::string_view(details.gpu)), details.width,
                              details.height};
    };
    if (sent_names_.display != history_.display_revision() && push(pack_display)) {
        sent_names_.display = history_.display_revision();
    }
    const FrameRecord& frame = history_.frames().at(next_frame_++).record();
    if (!send_names()) {
        ++records_lost_;
    } else if (!push_frame(frame, with_detail)) {
        ++records_lost_;
        // Its times may still fit.
        static_cast<void>(push_frame(frame, false));
    }
}

void TraceSink::take_frames_through(std::uint64_t frame) noexcept {
    while (next_frame_ <= std::min(frame, history_.last_settled())) {
        send_next_frame(wants_detail(next_frame_));
    }
    update_due();
}

bool TraceSink::push_hitch(const Hitch& hitch) noexcept {
    const bool amends = hitch.first_frame <= hitches_sent_through_;
    const bool sent = send_names() && push([&](Packer& packer) {
                          return HitchMessage{pack(packer, hitch), amends};
                      });
    hitches_sent_through_ = std::max(hitches_sent_through_, sent ? last_frame_of(hitch) : 0);
    return sent;
}

void TraceSink::take_hitch(const Hitch& hitch) noexcept {
    const std::scoped_lock lock(history_.mutex());
    records_lost_ += push_hitch(hitch) ? 0U : 1U;
    if (last_frame_of(hitch) >= last_hitch_frame_) {
        unsent_hitch_ns_.reset();
        update_due();
    }
}

void TraceSink::send_unannounced_hitches() noexcept {
    const HitchTracker& hitches = history_.hitches();
    const HitchDraft::Baseline baseline = hitches.baseline();
    // One that does not fit is not lost yet: it is sent again when it is announced.
    const auto send_if_new = [&](const HitchRecord& record) {
        static_cast<void>(record.figures.frame_count != 0 &&
                          last_frame_of(record.figures) > hitches_sent_through_ &&
                          push_hitch(WordedHitch(record, baseline.paths).hitch));
    };
    for (HitchSerial serial = next(hitches.announced()); serial <= hitches.log().last_serial();
         serial = next(serial)) {
        if (const KeptHitch* const kept = hitches.log().find(serial)) {
            send_if_new(kept->record);
        }
    }

    // Frames that have not settled go through a copy of the hitch in progress.
    const FrameStore& frames = history_.frames();
    HitchDraft draft = hitches.draft();
    for (std::uint64_t frame = history_.last_settled() + 1; frame <= frames.newest(); ++frame) {
        const StoredFrame& stored = frames.at(frame);
        if (draft.goes_on_with(stored.record())) {
            draft.extend(stored.record(), stored.activity, frames.two_before(frame), baseline);
            continue;
        }
        send_if_new(draft.record());
        draft.clear();
        if (is_hitch_or_pause(stored.record())) {
            draft.begin(stored.record(), stored.activity, frames.two_before(frame), baseline);
        }
    }
    send_if_new(draft.record());
}

void TraceSink::send_overdue(std::uint64_t now_ns) noexcept {
    // If the frame thread has the lock, the trace's thread tries again in a moment.
    const std::unique_lock lock(history_.mutex(), std::try_to_lock);
    if (!lock) {
        return;
    }
    const FrameStore& frames = history_.frames();
    const std::uint64_t ended_by_ns = excess(now_ns, longest_wait_ns_);
    while (frames.has(next_frame_) && frames.at(next_frame_).ended_ns <= ended_by_ns) {
        // It keeps its spans if a hitch may yet follow it.
        send_next_frame(!frames.has(next_frame_ + NEIGHBOURS) || wants_detail(next_frame_));
    }
    if (unsent_hitch_ns_.value_or(UINT64_MAX) <= ended_by_ns) {
        send_unannounced_hitches();
        unsent_hitch_ns_.reset();
    }
    update_due();
}

void TraceSink::update_due() noexcept {
    const FrameStore& frames = history_.frames();
    const std::uint64_t oldest_ns =
        std::min(unsent_hitch_ns_.value_or(UINT64_MAX),
                 frames.has(next_frame_) ? frames.at(next_frame_).ended_ns : UINT64_MAX);
    stream_->set_due(oldest_ns != UINT64_MAX ? oldest_ns + longest_wait_ns_ : UINT64_MAX);
}

void TraceSink::frame_added() noexcept {
    const std::uint64_t frame = history_.frames().newest();
    if (const StoredFrame& stored = history_.frames().at(frame);
        is_hitch_or_pause(stored.record())) {
        last_hitch_frame_ = frame;
        unsent_hitch_ns_ = unsent_hitch_ns_.value_or(stored.ended_ns);
    }
    read_heap(frame);
    send_new_trends();
    take_frames_through(excess(frame, NEIGHBOURS));
}

void TraceSink::read_heap(std::uint64_t frame) noexcept {
    const HeapSource& heap = history_.heap();
    // The first sites get a snapshot of their own, for later ones to be compared with.
    const bool has_first_sites = history_.watch().heap_estimates().sites && !has_sent_sites_;
    const bool is_due = frame == 1 || frame % SNAPSHOT_FRAMES == 0 || has_first_sites;
    // Very many tags are read less often, so the last snapshot may be up to 16 frames old.
    if (!heap.counts() || (!is_due && frame % (1 + heap.readable_tags() / 128) != 0)) {
        return;
    }
    const std::span<MemoryReading> tags = std::span(tags_).first(heap.readable_tags());
    heap.read_tags(tags);
    heap_ = {frame, heap.read(), tags};
    if (is_due) {
        send_heap();
    }
}

void TraceSink::send_heap() noexcept {
    const auto& [resident_bytes, sites] = history_.watch().heap_estimates();
    HeapMessage message = heap_;
    message.resident_bytes = resident_bytes;
    if (sites) {
        message.sites_frame = sites->frame;
        message.sites = sites->sites;
        has_sent_sites_ = true;
    }
    heap_sent_frame_ = heap_.frame;
    const bool sent = push([&](Packer& packer) {
        HeapMessage packed = message;
        packed.tags = packer.put(message.tags);
        packed.sites = packer.put(message.sites);
        return packed;
    });
    records_lost_ += sent ? 0U : 1U;
}

void TraceSink::send_new_trends() noexcept {
    const RunWatch& watch = history_.watch();
    if (sent_trends_ != watch.trends_revision() && send_names() &&
        push([&](Packer& packer) { return TrendsMessage{packer.put(watch.trends())}; })) {
        sent_trends_ = watch.trends_revision();
    }
}

HangListener TraceSink::hang_listener() {
    return [stream = stream_](std::uint64_t frame, const Hang* hang) {
        stream->add_hang(frame, hang);
    };
}

void TraceSink::wait() noexcept {
    is_stuck_ |= !worker_.wait_until([this] { return stream_->has_written_all(); });
}

void TraceSink::finish(bool is_orderly) noexcept {
    bool had_memory = true;
    if (is_orderly) {
        const OwnAllocations own;
        had_memory = os::try_allocating([&] { stream_->set_summary(history_.final_summary()); });
        const std::scoped_lock lock(history_.mutex());
        if (heap_.frame != heap_sent_frame_) {
            send_heap();
        }
    }
    is_stuck_ |= !worker_.stop();
    stream_->stop_catching_up();
    if (!had_memory) {
        stream_->fail(ENOMEM);
    }
}

void TraceSink::report(Diagnostics& diagnostics) noexcept {
    const unsigned number = stream_->file_number();
    if (number > 1 && !std::exchange(has_reported_name_, true)) {
        static_cast<void>(os::try_allocating([&] {
            const OwnAllocations own;
            const std::string taken = std::exchange(path_, numbered_trace_path(path_, number));
            diagnostics.say("trace-in-use", "another process is writing ", Printable{taken},
                            ", so this one's trace is ", Printable{path_});
        }));
    }
    if (stream_->is_full() && !std::exchange(has_reported_failure_, true)) {
        diagnostics.say("traces-full", "frames are no longer written to ", Printable{path_},
                        "; move some of its traces away, or raise Config::trace_folder_bytes");
    }
    const int error = worker_.ran_out_of_memory() ? ENOMEM : stream_->error();
    if (has_reported_failure_ || (error == 0 && records_lost_ == 0 && !is_stuck_)) {
        return;
    }
    has_reported_failure_ = true;
    if (error == 0) {
        diagnostics.say("trace-behind", "the trace ", Printable{path_},
                        " is not being written fast enough, so parts are left out; use a faster "
                        "disk, or TraceDetail::hitches");
        return;
    }
    const char* const why = error == EBADF    ? "the game closed its descriptor"
                            : error == EAGAIN ? "the system would not start a thread for it"
                                              : std::strerror(error);
    diagnostics.say("trace-failed", "cannot write the trace ", Printable{path_}, ": ", why,
                    "; the game goes on without it");
}

} // namespace perfring::detail
