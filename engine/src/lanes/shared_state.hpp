#pragma once

#include <perfring/config.hpp>
#include <perfring/span.hpp>

#include "base/non_copyable.hpp"
#include "heap/heap_source.hpp"
#include "lanes/evidence_meter.hpp"
#include "lanes/lane.hpp"
#include "os/counter.hpp"

#include <array>
#include <atomic>
#include <cstdint>

namespace perfring::detail {

/// A problem that a recording thread counts, for LossReport to report on the frame thread.
enum class Fault : std::uint8_t {
    missing_end,
    extra_end,
    end_on_other_thread,
    too_deep,
    value_dropped,
    no_buffer, ///< there was no memory for the thread's events
};
inline constexpr std::size_t FAULT_KINDS = 6;

struct FaultCount {
    std::atomic<std::uint64_t> count = 0; ///< the frame thread resets it
    std::atomic<LabelId> label = 0;       ///< the label of the latest one, where it is known
};

/// The part of a Profiler that recording threads use: the clock, the heap counter, the current
/// session and the counts of faults. The Profiler publishes it, a LaneWriter finds it through
/// published(), and withdrawing it waits for those writers. At most one is published at a time.
class SharedState : NonCopyable {
public:
    explicit SharedState(const Config& config) noexcept;
    ~SharedState() { withdraw(); }

    /// Makes this the one that recording threads use. False if another is already published.
    [[nodiscard]] bool publish() noexcept;
    /// Undoes publish(), and returns once no thread can still be using this object.
    void withdraw() noexcept;
    /// The result is valid only while the caller's lane is `in_use`. Null if there is no Profiler.
    static SharedState* published() noexcept;

    /// Any thread. Turning it on starts a new session.
    void set_recording(bool on) noexcept;
    [[nodiscard]] SessionId session() const noexcept { return session_.load(); }
    [[nodiscard]] Generation generation() const noexcept { return generation_; }

    [[nodiscard]] std::uint64_t now() const noexcept {
        return uses_counter_ ? os::read_counter() : clock_.reader()(clock_.user());
    }
    [[nodiscard]] std::uint64_t ticks_per_second() const noexcept;
    [[nodiscard]] bool uses_counter() const noexcept { return uses_counter_; }
    /// Whether a span needs nothing from this object, so that writers may use the fast path.
    [[nodiscard]] bool allows_fast_path() const noexcept {
        return uses_counter_ && !heap.follows_spans();
    }

    /// The meter that measures this lane's thread, or null. Only the frame thread has one.
    [[nodiscard]] EvidenceMeter* meter_of(const Lane* lane) noexcept {
        return frame_lane.load() == lane ? &evidence : nullptr;
    }

    void count(Fault fault, LabelId label) noexcept {
        FaultCount& entry = faults[static_cast<std::size_t>(fault)];
        entry.label.store(label);
        entry.count.fetch_add(1);
    }

    const std::size_t buffer_bytes;
    const HeapSource heap;
    std::atomic<std::uint64_t> frames_ended = 0;
    std::atomic<const Lane*> frame_lane = nullptr;
    EvidenceMeter evidence; ///< measures the thread that has `frame_lane`
    std::array<FaultCount, FAULT_KINDS> faults{};

private:
    PerfClock clock_;
    bool uses_counter_;
    Generation generation_{};
    std::atomic<SessionId> session_{};
};

/// Spans lost by threads that got no lane. Without a lane, they cannot safely use SharedState.
PERFRING_DETAIL_CORE_DATA extern std::atomic<std::uint64_t> spans_without_lane;

} // namespace perfring::detail
