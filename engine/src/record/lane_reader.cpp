#include "record/lane_reader.hpp"

#include "stats/arithmetic.hpp"

#include <bit>
#include <utility>

namespace perfring::detail {
namespace {

bool is_later(std::uint64_t session, std::uint64_t than) noexcept {
    return static_cast<std::int32_t>(session - than) > 0;
}

} // namespace

std::size_t LaneReader::look(Lane& lane, std::uint32_t session) noexcept {
    lane_ = &lane;
    tail_ = lane.tail.load(std::memory_order_relaxed);
    head_ = lane.head.load(std::memory_order_acquire);
    if (session_ != session) {
        // What an earlier session left is of no use.
        depth_ = 0;
        for (; tail_ != head_; ++tail_) {
            const Event& event = lane.events[tail_ & lane.mask];
            if (event.type == EventType::hello && !is_later(session, event.ticks)) {
                break;
            }
        }
    }
    return depth_ + (head_ - tail_ + MAX_DEPTH) / 2;
}

void LaneReader::count_depths(DepthCounts& counts) const noexcept {
    std::uint32_t depth = 0;
    while (depth < depth_) {
        ++counts[depth++];
    }
    for (std::uint64_t at = tail_; at != head_; ++at) {
        const EventType type = lane_->events[at & lane_->mask].type;
        if (type == EventType::begin && depth < MAX_DEPTH) {
            ++counts[depth++];
        } else if (type == EventType::end && depth > 0) {
            --depth;
        } else if (type == EventType::hello) {
            depth = 0;
        }
    }
}

void LaneReader::name_thread(const Drain& drain) noexcept {
    thread_ = frame_thread_ ? 0 : drain.threads.find(lane_->index, name_);
}

void LaneReader::resume_open_spans(const Drain& drain) noexcept {
    for (std::uint32_t depth = 0; depth < depth_; ++depth) {
        Open& open = stack_[depth + 1];
        open.start_ticks = 0;
        open.span = drain.draft.place_span(open.path, depth);
        *open.span = {0, 0, open.path, thread_, static_cast<std::uint8_t>(depth), BEGAN_EARLIER};
    }
}

bool LaneReader::read_untimed(const Drain& drain, const Event& event) noexcept {
    if (event.type == EventType::counter) {
        drain.draft.add_counter(event.label, std::bit_cast<double>(event.ticks));
        return true;
    }
    if (event.type == EventType::hello) {
        if (is_later(event.ticks, drain.session)) {
            return false;
        }
        session_ = drain.session;
        depth_ = 0;
    }
    name_ = event.label;
    name_thread(drain);
    // A thread often names itself inside its outermost span, which must stay with its children.
    if (depth_ > 0) {
        for (StoredSpan* span = stack_[1].span;
             span < drain.draft.spans.data() + drain.draft.span_count; ++span) {
            span->thread = thread_;
        }
    }
    return true;
}

std::optional<std::uint64_t> LaneReader::repair(const Drain& drain, std::uint64_t at,
                                                std::uint64_t last, bool first) noexcept {
    const auto tolerance = static_cast<std::int64_t>(drain.tolerance_ticks);
    if (change(at, last) < 0) {
        // A lane's first event may have been on its way while the last frame was drained.
        clock_fault_ |= change(last, at) > tolerance && (!first || frame_thread_);
        return last;
    }
    if (!frame_thread_ && change(at, drain.settings.now() - drain.start_ticks) <= tolerance) {
        return std::nullopt;
    }
    clock_fault_ |= change(at, drain.ticks) > tolerance;
    return drain.ticks;
}

void LaneReader::read_events(const Drain& drain) noexcept {
    // Locals, since the compiler must assume that each store below could change a member.
    const Event* const events = lane_->events;
    const std::uint64_t mask = lane_->mask;
    const std::uint64_t head = head_;
    const std::uint64_t start_ticks = drain.start_ticks;
    const std::uint64_t frame_ticks = drain.ticks;
    FrameDraft& draft = drain.draft;
    PathSum* const sums = draft.sums.data();
    std::uint64_t tail = tail_;
    std::uint64_t first_timed = tail;
    std::uint64_t last = 0;
    std::uint32_t depth = depth_;
    std::uint32_t allocs = last_allocs_;

    for (; tail != head; ++tail) {
        const Event event = events[tail & mask];
        if (event.type > EventType::mark) [[unlikely]] {
            depth_ = depth;
            if (!read_untimed(drain, event)) {
                break;
            }
            depth = depth_;
            first_timed += first_timed == tail ? 1 : 0;
            continue;
        }
        std::uint64_t at = event.ticks - start_ticks;
        if (at - last > frame_ticks - last) [[unlikely]] {
            const std::optional<std::uint64_t> mended =
                repair(drain, at, last, tail == first_timed);
            if (!mended) {
                break;
            }
            at = *mended;
        }
        last = at;
        allocs = event.allocs;
        if (event.type == EventType::begin && depth < MAX_DEPTH) {
            const std::uint32_t path = drain.paths.find(stack_[depth].path, event.label);
            StoredSpan* const span = draft.place_span(path, depth);
            *span = {at, at, path, thread_, static_cast<std::uint8_t>(depth), 0};
            stack_[++depth] = {path, allocs, at, span};
            ++sums[path].calls;
        } else if (event.type == EventType::end && depth > 0) {
            const Open& open = stack_[depth--];
            open.span->end_ticks = at;
            sums[open.path].ticks += at - open.start_ticks;
            sums[open.path].allocs += allocs - open.allocs;
        } else if (event.type == EventType::mark) {
            draft.add_mark(event.label, at, thread_);
        }
    }
    tail_ = tail;
    depth_ = depth;
    last_allocs_ = allocs;
}

void LaneReader::drain(const Drain& drain, std::optional<std::uint32_t> allocs_now) noexcept {
    if (std::exchange(frame_thread_, allocs_now.has_value()) != allocs_now.has_value()) {
        name_thread(drain);
    }
    stack_[0].path = frame_thread_ ? PathTable::FRAME_ROOT : PathTable::OTHER_ROOT;
    clock_fault_ = false;
    resume_open_spans(drain);
    read_events(drain);
    // release: the writer may then overwrite what has been read
    lane_->tail.store(tail_, std::memory_order_release);

    const std::uint32_t allocs = allocs_now.value_or(last_allocs_);
    for (Open& open : std::span(stack_).subspan(1, depth_)) {
        open.span->end_ticks = drain.ticks;
        open.span->flags |= ENDS_LATER;
        drain.draft.sums[open.path].ticks += drain.ticks - open.start_ticks;
        drain.draft.sums[open.path].allocs += allocs - std::exchange(open.allocs, allocs);
    }
    drain.draft.faults.clock += clock_fault_ ? 1 : 0;
}

} // namespace perfring::detail
