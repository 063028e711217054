#include "lanes/collector.hpp"

#include "base/arithmetic.hpp"
#include "lanes/lane_writer.hpp"
#include "os/process.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {

Collector::Collector(const Config& config, SharedState& shared)
    : paths(config.max_paths), names{paths.entries(), threads.entries()}, shared_(shared),
      max_spans_(config.max_spans), draft_(config.max_paths, paths, names), readers_(MAX_LANES) {}

bool Collector::claim_thread() noexcept {
    const Lane* const lane =
        this_thread().lane != nullptr ? this_thread().lane : LaneWriter().lane();
    // Compare thread ids too, since a new thread may have reused the old frame thread's lane.
    const std::uint64_t id = lane != nullptr ? lane->system_id.load() : 0;
    if (std::exchange(frame_thread_id_, id) == id && shared_.frame_lane.load() == lane) {
        return false;
    }
    // Wait for the previous frame thread, which may be using the evidence meter right now.
    const Lane* const previous = shared_.frame_lane.exchange(lane);
    while (previous != nullptr && previous->in_use.load()) {
        os::nap();
    }
    allocs_at_start_ = this_thread().allocs;
    return true;
}

bool Collector::frame_thread_in_wait() const noexcept {
    return this_thread().lane != nullptr && this_thread().lane == shared_.frame_lane.load() &&
           this_thread().lane->slow_path.in_wait;
}

void Collector::choose_depth_limit(std::span<Lane* const> lanes, std::size_t long_spans) noexcept {
    DepthCounts counts{long_spans};
    for (const Lane* lane : lanes) {
        readers_[lane->index].count_depths(counts);
    }
    draft_.depth_limit = {0, max_spans_};
    while (draft_.depth_limit.depth < MAX_DEPTH &&
           counts[draft_.depth_limit.depth] <= draft_.depth_limit.quota) {
        draft_.depth_limit.quota -= counts[draft_.depth_limit.depth++];
    }
}

void Collector::add_long_spans(Lane& lane, const Drain& drain) noexcept {
    for (std::size_t slot = 0; slot < MAX_LONG_SPANS; ++slot) {
        LongSpan& span = lane.long_spans[slot];
        if (span.token == 0) {
            continue;
        }
        const std::uint32_t path = paths.find(PathTable::OTHER_ROOT, span.label);
        if (StoredSpan* const stored = draft_.place_span(path, 0); path != 0) {
            const std::int64_t end = signed_difference(span.end_ticks, drain.start_ticks);
            *stored = {
                0,    span.ended ? std::min(to_unsigned(end), drain.ticks) : drain.ticks,
                path, threads.find(MAX_LANES + slot, 0),
                0,    static_cast<std::uint8_t>(BEGAN_EARLIER | (span.ended ? 0U : ENDS_LATER))};
        }
        if (span.ended) {
            span = {};
        }
    }
}

void Collector::collect(SessionId session, std::uint64_t start_ticks, std::uint64_t ticks,
                        DetailRoom* room) noexcept {
    LaneWriter writer;
    Lane* const own = writer.lane();

    std::array<Lane*, MAX_LANES> live; // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t live_count = 0;
    std::size_t most_spans = MAX_LONG_SPANS;
    bool own_is_live = false;
    for (Lane* lane : all_lanes()) {
        if (lane->generation.load(std::memory_order_acquire) == shared_.generation()) {
            most_spans += readers_[lane->index].prepare(*lane, session);
            live[live_count++] = lane;
            // The frame thread goes first, so its spans are the last to be left out.
            if (lane == own) {
                std::swap(live[0], live[live_count - 1]);
                own_is_live = true;
            }
        }
    }
    const std::span<Lane* const> lanes(live.data(), live_count);
    const std::size_t most_paths = std::min(paths.size() + most_spans, paths.entries().size());
    draft_.reset(room != nullptr ? room->for_detail(std::min(most_spans, max_spans_), most_paths)
                                 : nullptr);
    if (room == nullptr) {
        draft_.depth_limit = {0, 0};
    } else if (most_spans > max_spans_) {
        const auto is_open = [](const LongSpan& span) { return span.token != 0; };
        choose_depth_limit(
            lanes, own_is_live ? to_unsigned(std::ranges::count_if(own->long_spans, is_open)) : 0);
    }

    const Drain drain{shared_, paths,       threads, draft_,
                      session, start_ticks, ticks,   names.ticks_per_second / 1'000'000};
    for (Lane* lane : lanes) {
        LaneReader& reader = readers_[lane->index];
        reader.drain(drain, lane == own ? std::optional(this_thread().allocs) : std::nullopt);
        if (lane->spans_dropped.load(std::memory_order_relaxed) != 0) {
            draft_.faults.lane_full += lane->spans_dropped.exchange(0, std::memory_order_relaxed);
            draft_.faults.full_thread = reader.thread_name(threads);
        }
    }
    if (own_is_live) {
        add_long_spans(*own, drain);
        readers_[own->index].forget(writer.detach_unscoped());
    }
    frame_thread_allocs_ =
        this_thread().allocs - std::exchange(allocs_at_start_, this_thread().allocs);
}

FrameRecord Collector::finish(std::uint64_t frame_ns, std::uint64_t collection_ns) noexcept {
    return draft_.finish(frame_ns, frame_thread_allocs_, collection_ns);
}

LabelId Collector::unended_span() const noexcept {
    const Lane* const lane = this_thread().lane;
    if (lane == nullptr || lane->generation.load() != shared_.generation()) {
        return 0;
    }
    const auto span = std::ranges::find_if(
        lane->long_spans, [](const LongSpan& each) { return each.token != 0 && !each.ended; });
    return span != lane->long_spans.end() ? span->label : 0;
}

} // namespace perfring::detail
