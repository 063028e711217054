#include "trace/feed.hpp"

#include "stats/arithmetic.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace perfring::detail {
namespace {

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

TraceFeed::TraceFeed(const Config& config, const RunDetails& details, const Collector& collector,
                     const FrameStore& store, const RunTotals& totals,
                     std::shared_ptr<StackSource> stacks)
    : path_(config.trace_path), detail_(config.trace_detail), details_(details),
      collector_(collector), store_(store), totals_(totals),
      stream_(
          new TraceStream(path_, at_detail(details, detail_), queue_words(config),
                          std::make_unique<HangWatch>(from_ms(config.hang_ms), std::move(stacks)))),
      tags_(MAX_TAGS) {}

bool TraceFeed::send_names() noexcept {
    const auto send = [&](const auto& parcel) {
        return stream_->push([&](Packer&) { return parcel; });
    };
    const auto send_new = [&](std::uint32_t& next, std::size_t count, auto parcel_of) {
        while (next < count && send(parcel_of(next))) {
            ++next;
        }
        return next == count;
    };
    const std::span<const std::string_view> threads = collector_.threads.entries();
    if (frame_thread_name_.data() != threads[0].data() && send(ThreadParcel{0, threads[0]})) {
        frame_thread_name_ = threads[0];
    }
    return send_new(
               next_path_, collector_.paths.size(),
               [&](std::uint32_t id) { return PathParcel{id, collector_.paths.entries()[id]}; }) &&
           send_new(next_thread_, collector_.threads.size(),
                    [&](std::uint32_t id) { return ThreadParcel{id, threads[id]}; }) &&
           send_new(next_section_, totals_.sections().size(), [&](std::uint32_t id) {
               return SectionParcel{id, totals_.sections()[id].name,
                                    totals_.sections()[id].expect_slow};
           });
}

bool TraceFeed::wants_detail(std::uint64_t seq) const noexcept {
    for (std::uint64_t near = excess(seq, NEIGHBOURS); near <= seq + NEIGHBOURS; ++near) {
        const FrameStatus status = store_.at(near).copy.record().status;
        if (store_.has(near) && (status == FrameStatus::hitch || status == FrameStatus::pause)) {
            return true;
        }
    }
    return detail_ == TraceDetail::full;
}

bool TraceFeed::send_frame(FrameRecord frame, bool with_detail) noexcept {
    if (!with_detail) {
        frame.has_detail = false;
        frame.spans = {};
        frame.paths = {};
    }
    const NameTable rate{.ticks_per_second = collector_.names.ticks_per_second};
    return stream_->push([&](Packer& packer) {
        return pack(packer, frame, packer.put(std::span(&rate, 1)).data());
    });
}

void TraceFeed::send_frames_before(std::uint64_t seq) noexcept {
    display_changed_ = display_changed_ && !stream_->push([&](Packer& packer) {
        return DisplayParcel{packer.put(std::string_view(details_.gpu)), details_.width,
                             details_.height};
    });
    for (; next_seq_ < seq; ++next_seq_) {
        const FrameRecord& frame = store_.at(next_seq_).copy.record();
        if (!send_names()) {
            ++records_lost_;
        } else if (!send_frame(frame, wants_detail(next_seq_))) {
            ++records_lost_;
            // Its times may still fit.
            static_cast<void>(send_frame(frame, false));
        }
    }
}

void TraceFeed::hear(const Hitch& hitch) noexcept {
    const bool sent =
        send_names() && stream_->push([&](Packer& packer) { return pack(packer, hitch); });
    records_lost_ += sent ? 0U : 1U;
}

void TraceFeed::watch_heap(const HeapSource& heap, std::uint64_t frame) noexcept {
    const bool is_due = frame == 1 || frame % SNAPSHOT_FRAMES == 0;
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

void TraceFeed::send_heap() noexcept {
    const bool sent = stream_->push([&](Packer& packer) {
        return HeapParcel{heap_.frame, heap_.whole, packer.put(heap_.tags)};
    });
    records_lost_ += sent ? 0U : 1U;
}

void TraceFeed::finish(RunSummary summary) {
    if (heap_.frame > 1 && heap_.frame % SNAPSHOT_FRAMES != 0) {
        send_heap();
    }
    stuck_ |= !stream_->close(std::move(summary));
}

void TraceFeed::report(Diagnostics& diagnostics) noexcept {
    const int error = stream_->error();
    if (reported_ || (error == 0 && records_lost_ == 0 && !stuck_)) {
        return;
    }
    reported_ = true;
    if (error != 0) {
        diagnostics.say("trace-failed", "cannot write the trace ", Printable{path_}, ": ",
                        std::strerror(error), "; the game goes on without it");
    } else {
        diagnostics.say("trace-behind", "the trace ", Printable{path_},
                        " is not being written fast enough, so parts are left out; use a faster "
                        "disk, or TraceDetail::hitches");
    }
}

} // namespace perfring::detail
