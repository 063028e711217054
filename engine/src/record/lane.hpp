// A lane is one thread's stream of events: that thread writes it and the frame thread reads it.
// Lanes belong to the process and are never freed, so neither side can pull one from under the
// other. When a thread ends, the next one takes its lane over.
#pragma once

#include "record/labels.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

namespace perfring::detail {

inline constexpr std::size_t MAX_LANES = 256;
inline constexpr std::uint32_t MAX_DEPTH = 128;
inline constexpr std::size_t MAX_LONG_SPANS = 8;

// NOLINTNEXTLINE(performance-enum-size): with no padding, an Event takes fewer stores
enum class EventType : std::uint16_t {
    begin,
    end,
    mark,
    counter, ///< `ticks` holds the bits of a double
    hello,   ///< the lane starts afresh: `ticks` holds the session, and `label` the thread's name
    rename,
};

struct Event {
    std::uint64_t ticks;
    std::uint32_t allocs; ///< the thread's running total
    LabelId label;
    EventType type;
};

/// A token holds its lane's index above a serial number.
inline constexpr unsigned TOKEN_LANE_SHIFT = 48;
/// Set on a stored token, so that the fast path does not recognise it.
inline constexpr std::uint64_t SLOW_TOKEN = std::uint64_t{1} << 63U;
/// A value that recording_session never has.
inline constexpr std::uint32_t NO_SESSION = UINT32_MAX;

struct OpenSpan {
    std::uint64_t token = 0;
    TagId previous_tag = 0;
    LabelId label = 0;
};

/// The rest of an OpenSpan whose token is slow.
struct SlowSpan {
    bool recorded = false; ///< its begin was written in this session, so its end must be
    bool dropped = false;
    bool scoped = true;
    bool outermost_wait = false;
    std::uint32_t entered_generation = 0; ///< of the Profiler whose heap counter it entered
    std::uint32_t entered_previous = 0;
    std::uint64_t frame = 0;
};

/// A span from begin_span() that outlived a frame on the frame thread. It is no longer a parent, so
/// a missing end cannot spoil later frames.
struct LongSpan {
    std::uint64_t token = 0; ///< 0 while the slot is free
    LabelId label = 0;
    bool ended = false;
    std::uint64_t end_ticks = 0;
};

struct Lane {
    // The writer's own, with what the hot path needs first.
    Event* events = nullptr;
    std::uint64_t mask = 0;
    std::uint64_t limit = 0; ///< the fast path may write while `head` is below this
    std::uint64_t last_token = 0;
    std::uint32_t depth = 0;
    /// The session, while the fast path is allowed. Another thread may revoke it.
    std::atomic<std::uint32_t> fast_session = NO_SESSION;
    std::atomic<std::uint64_t> head = 0;
    std::array<OpenSpan, MAX_DEPTH> stack{};
    std::array<SlowSpan, MAX_DEPTH> slow_stack{};
    std::array<LongSpan, MAX_LONG_SPANS> long_spans{};
    std::uint32_t session = 0;
    std::uint32_t dropped_depth = 0; ///< how many open spans were dropped
    bool in_wait = false;

    // Shared.
    std::atomic<std::uint32_t> generation = 0; ///< of the Profiler that `events` was sized for
    std::atomic<bool> taken = false;
    std::atomic<bool> in_use = false; ///< the writer may be looking at the Profiler's settings
    std::atomic<std::uint64_t> tail = 0;
    std::atomic<std::uint64_t> spans_dropped = 0; ///< for want of room; the reader resets it
    std::array<std::atomic<std::uint64_t>, 8> ended_elsewhere{}; ///< tokens
    std::size_t index = 0;

    void write(const Event& event) noexcept {
        const std::uint64_t at = head.load(std::memory_order_relaxed);
        events[at & mask] = event;
        // release: the drain must see the event before the index
        head.store(at + 1, std::memory_order_release);
    }

    void push(std::uint64_t token, std::uint32_t site) noexcept {
        stack[depth++] = {token, this_thread.tag, static_cast<LabelId>(site)};
        this_thread.tag = static_cast<TagId>(site >> 16U);
    }
};

/// Every lane there is, taken or not.
std::span<Lane* const> all_lanes() noexcept;
/// Null when MAX_LANES are taken. Give it back by clearing `taken`.
Lane* take_lane() noexcept;
/// For the writer, while no reader has the lane. False if there is no memory.
bool resize_lane(Lane& lane, std::size_t bytes) noexcept;

} // namespace perfring::detail
