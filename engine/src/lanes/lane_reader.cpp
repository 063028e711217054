#include "lanes/lane_reader.hpp"

#include "base/arithmetic.hpp"
#include "base/hints.hpp"
#include "os/memory.hpp"

#include <bit>
#include <cstddef>
#include <cstring>
#include <utility>

namespace perfring::detail {
namespace {

bool is_later(SessionId session, SessionId than) noexcept {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(session) -
                                     static_cast<std::uint32_t>(than)) > 0;
}

} // namespace

std::size_t LaneReader::prepare(Lane& lane, SessionId session) noexcept {
    lane_ = &lane;
    tail_ = lane.tail.load(std::memory_order_relaxed);
    head_ = tail_ + lane.unread(tail_);
    if (session_ != session) {
        // Skip the events that an earlier session left behind.
        text_count_ = depth_ = 0;
        for (; tail_ != head_; ++tail_) {
            const Event& event = lane.events[tail_ & lane.mask];
            if (event.type == EventType::session_start &&
                !is_later(session, static_cast<SessionId>(event.ticks))) {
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
        } else if (type == EventType::session_start) {
            depth = 0;
        }
    }
}

void LaneReader::name_thread(const Drain& drain) noexcept {
    thread_ = frame_thread_ ? 0 : drain.threads.find(lane_->index, name_);
    for (std::size_t depth = 0; depth < stack_.size(); ++depth) {
        stack_[depth].child = {thread_, static_cast<std::uint8_t>(depth), 0};
    }
}

void LaneReader::resume_open_spans(const Drain& drain) noexcept {
    for (std::uint32_t depth = 0; depth < depth_; ++depth) {
        Open& open = stack_[depth + 1];
        drain.draft.sums[open.path].allocs -= last_allocs_;
        open.span = drain.draft.place_span(open.path, depth);
        *open.span = {0, 0, open.path, thread_, static_cast<std::uint8_t>(depth), BEGAN_EARLIER};
    }
}

void LaneReader::read_text(const Event& event) noexcept {
    if (depth_ == 0) {
        return;
    }
    if (event.label == 0) {
        const bool is_new = text_count_ == 0 || texts_[text_count_ - 1].depth != depth_;
        text_count_ = std::min(text_count_ + (is_new ? 1 : 0), texts_.size());
        texts_[text_count_ - 1] = {depth_};
    }
    const auto piece = std::bit_cast<std::array<char, sizeof event.ticks>>(event.ticks);
    for (const char letter : std::span(piece).first(text_count_ != 0 ? event.allocs : 0)) {
        texts_[text_count_ - 1].text.add(letter);
    }
}

void LaneReader::offer_texts(const Drain& drain, std::uint32_t depth,
                             std::uint64_t at) const noexcept {
    for (const OpenText& each : std::span(texts_).first(text_count_)) {
        if (const Open& open = stack_[each.depth]; each.depth >= depth) {
            drain.draft.texts.offer(open.path, excess(at, open.span->start_ticks), each.text);
        }
    }
}

void LaneReader::drop_texts_of_ended_spans() noexcept {
    while (text_count_ != 0 && texts_[text_count_ - 1].depth > depth_) {
        --text_count_;
    }
}

bool LaneReader::read_untimed(const Drain& drain, const Event& event) noexcept {
    if (event.type == EventType::text) {
        read_text(event);
        return true;
    }
    if (event.type == EventType::counter) {
        drain.draft.add_counter(event.label, std::bit_cast<double>(event.ticks));
        return true;
    }
    if (event.type == EventType::session_start) {
        if (is_later(static_cast<SessionId>(event.ticks), drain.session)) {
            return false;
        }
        session_ = drain.session;
        end_open_spans(drain, last_ticks_, 0);
        text_count_ = depth_ = 0;
    }
    name_ = event.label;
    name_thread(drain);
    // A thread often names itself inside its outermost span, so relabel the spans read since then.
    if (depth_ > 0 && stack_[1].span != &drain.draft.left_out) {
        for (StoredSpan* span = stack_[1].span; span < drain.draft.spans + drain.draft.span_count;
             ++span) {
            span->thread = thread_;
        }
    }
    return true;
}

std::optional<std::uint64_t> LaneReader::correct_time(const Drain& drain,
                                                      std::uint64_t at) noexcept {
    const auto tolerance = static_cast<std::int64_t>(drain.tolerance_ticks);
    if (signed_difference(at, last_ticks_) < 0) {
        // Another thread's first event may have been mid-write during the last drain: no fault.
        clock_fault_ |= signed_difference(last_ticks_, at) > tolerance &&
                        (tail_ != first_timed_ || frame_thread_);
        return last_ticks_;
    }
    if (!frame_thread_ &&
        signed_difference(at, drain.shared.now() - drain.start_ticks) <= tolerance) {
        return std::nullopt;
    }
    clock_fault_ |= signed_difference(at, drain.ticks) > tolerance;
    return drain.ticks;
}

bool LaneReader::read_event(const Drain& drain, const Event& event) noexcept {
    if (event.type > EventType::mark) {
        first_timed_ += first_timed_ == tail_ ? 1 : 0;
        return read_untimed(drain, event);
    }
    std::optional<std::uint64_t> at = event.ticks - drain.start_ticks;
    if (*at < last_ticks_ || *at > drain.ticks) {
        at = correct_time(drain, *at);
    }
    if (!at) {
        return false;
    }
    last_ticks_ = *at;
    last_allocs_ = event.allocs;
    FrameDraft& draft = drain.draft;
    if (event.type == EventType::begin && depth_ < MAX_DEPTH) {
        const std::uint32_t path = drain.paths.find(stack_[depth_].path, event.label);
        StoredSpan* const span = draft.place_span(path, depth_);
        *span = {*at, *at, path, thread_, static_cast<std::uint8_t>(depth_), 0};
        stack_[++depth_].span = span;
        stack_[depth_].path = path;
        draft.sums[path].begin(*at, event.allocs);
    } else if (event.type == EventType::end && depth_ > 0) {
        offer_texts(drain, depth_, *at);
        const Open& open = stack_[depth_--];
        drop_texts_of_ended_spans();
        open.span->end_ticks = *at;
        draft.sums[open.path].end(*at, event.allocs);
    } else if (event.type == EventType::mark) {
        draft.add_mark(event.label, *at, thread_);
    }
    return true;
}

// It makes no calls and works on locals, so that all it needs stays in registers.
[[PERFRING_NOINLINE]] void LaneReader::read_plain_events(const Drain& drain) noexcept {
    FrameDraft& draft = drain.draft;
    const std::uint64_t offset = tail_ & lane_->mask;
    const Event* const first = lane_->events + offset;
    const Event* const end = first + std::min(head_ - tail_, lane_->mask + 1 - offset);
    const std::uint64_t start_ticks = drain.start_ticks;
    const std::uint64_t frame_ticks = drain.ticks;
    const Open* const deepest = &stack_[std::min(draft.depth_limit.depth, MAX_DEPTH)];
    // The end of a span that has a text is not plain.
    const Open* const shallowest = &stack_[text_count_ != 0 ? texts_[text_count_ - 1].depth : 0];
    const PathTable::Recent* const recent = drain.paths.recent();
    PathSum* const sums = draft.sums.data();
    StoredSpan* span = draft.spans + draft.span_count;
    Open* top = &stack_[depth_];
    std::uint64_t last = last_ticks_;

    const Event* event = first;
    for (; event != end; ++event) {
        const std::uint64_t at = event->ticks - start_ticks;
        if (at < last || at > frame_ticks) [[unlikely]] {
            break;
        }
        if (event->type == EventType::begin && top < deepest) {
            const std::uint32_t key = PathTable::key_of(top->path, event->label);
            const PathTable::Recent& known = recent[PathTable::recent_index(key)];
            if (known.key != key) [[unlikely]] {
                break;
            }
            const std::uint32_t path = known.path;
            // This part of the frame store was last used many frames ago, so it is in no cache.
            os::prefetch_to_write(span, 1024);
            span->start_ticks = at;
            span->path = path;
            std::memcpy(reinterpret_cast<char*>(span) + offsetof(StoredSpan, thread), &top->child,
                        sizeof top->child);
            ++top;
            top->span = span++;
            top->path = path;
            sums[path].begin(at, event->allocs);
        } else if (event->type == EventType::end && top != shallowest) [[likely]] {
            top->span->end_ticks = at;
            sums[top->path].end(at, event->allocs);
            --top;
        } else {
            break;
        }
        last = at;
    }
    last_allocs_ = event != first ? event[-1].allocs : last_allocs_;
    tail_ += to_unsigned(event - first);
    draft.span_count = to_unsigned(span - draft.spans);
    depth_ = static_cast<std::uint32_t>(top - stack_.data());
    last_ticks_ = last;
}

void LaneReader::end_open_spans(const Drain& drain, std::uint64_t at, std::uint8_t flags) noexcept {
    offer_texts(drain, 1, at);
    for (const Open& open : std::span(stack_).subspan(1, depth_)) {
        open.span->end_ticks = at;
        open.span->flags |= flags;
        drain.draft.sums[open.path].end(at, last_allocs_);
    }
}

void LaneReader::drain(const Drain& drain, std::optional<std::uint32_t> allocs_now) noexcept {
    if (std::exchange(frame_thread_, allocs_now.has_value()) != allocs_now.has_value()) {
        name_thread(drain);
    }
    stack_[0].path = frame_thread_ ? PathTable::FRAME_ROOT : PathTable::OTHER_ROOT;
    clock_fault_ = false;
    first_timed_ = tail_;
    last_ticks_ = 0;
    resume_open_spans(drain);
    read_plain_events(drain);
    while (tail_ != head_ && read_event(drain, lane_->events[tail_ & lane_->mask])) {
        ++tail_;
        read_plain_events(drain);
    }
    // release: the writer may then overwrite what has been read
    lane_->tail.store(tail_, std::memory_order_release);

    last_allocs_ = allocs_now.value_or(last_allocs_);
    end_open_spans(drain, drain.ticks, ENDS_LATER);
    drain.draft.faults.clock += clock_fault_ ? 1 : 0;
}

} // namespace perfring::detail
