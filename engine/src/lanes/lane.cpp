#include "lanes/lane.hpp"

#include "base/append_list.hpp"
#include "base/hints.hpp"
#include "heap/counted_malloc.hpp"
#include "os/own_allocations.hpp"

#include <algorithm>
#include <new>

namespace perfring::detail {
namespace {

constinit AppendList<Lane, MAX_LANES> lanes;

/// Not `new`: a game's own operator may have spans in it.
void* allocate(std::size_t bytes) noexcept {
    const OwnAllocations own;
    return counted_malloc(bytes);
}

} // namespace

// A deliberate race with the writer, so that the hot path pays nothing. Each word is always valid.
[[PERFRING_NO_THREAD_SANITIZER]] OpenLabels open_labels(const Lane& lane) noexcept {
    OpenLabels open;
    const OpenSpan* const top = *static_cast<OpenSpan* const volatile*>(&lane.top);
    for (std::size_t level = 0; &lane.stack[level] < top; ++level) {
        const volatile OpenSpan& span = lane.stack[level + 1];
        open.nested[level] = label_of(span.site);
    }
    for (std::size_t slot = 0; slot < MAX_LONG_SPANS; ++slot) {
        const volatile LongSpan& span = lane.long_spans[slot];
        open.long_spans[slot] = span.token != 0 && !span.ended ? span.label : LabelId{0};
    }
    return open;
}

std::span<const std::atomic<Lane*>> all_lanes() noexcept {
    return lanes.items();
}

Lane* take_lane() noexcept {
    for (Lane* const lane : all_lanes()) {
        if (!lane->taken.exchange(true, std::memory_order_acquire)) {
            return lane;
        }
    }
    void* const block = lanes.size() < MAX_LANES ? allocate(sizeof(Lane)) : nullptr;
    if (block == nullptr) {
        return nullptr;
    }
    Lane* const lane = new (block) Lane;
    lane->taken.store(true);
    for (lane->index = lanes.size(); lane->index < MAX_LANES; lane->index = lanes.size()) {
        lane->last_token = std::uint64_t{lane->index} << TOKEN_LANE_SHIFT;
        if (lanes.try_to_add(lane->index, lane)) {
            return lane;
        }
    }
    counted_free(block);
    return nullptr;
}

bool resize_lane(Lane& lane, std::size_t bytes) noexcept {
    const std::size_t capacity = bytes / sizeof(Event);
    if (lane.events == nullptr || lane.mask + 1 != capacity) {
        counted_free(lane.events);
        lane.events = static_cast<Event*>(allocate(bytes));
        lane.mask = capacity - 1;
        // Touched now, so that its page faults do not fall in the game's spans later.
        std::fill_n(lane.events, lane.events != nullptr ? capacity : 0, Event{});
    }
    lane.next.store(lane.events, std::memory_order_relaxed);
    lane.tail.store(0, std::memory_order_relaxed);
    lane.spans_dropped.store(0, std::memory_order_relaxed);
    return lane.events != nullptr;
}

} // namespace perfring::detail
