#pragma once

#include "analysis/stack_question.hpp"
#include "stacks/sample.hpp"
#include "stacks/unwinder.hpp"

#include <deque>

namespace perfring::detail::stacks {

/// Unwinds and symbolizes snapshots, and keeps the resulting samples until a verdict has no more
/// use for them. It is slow, and for one thread at a time.
class SampleStore {
public:
    static constexpr std::size_t MAX_SAMPLES = 4096;

    /// A frame is identified by its start, on the steady clock.
    struct Frames {
        std::uint64_t explained_ns = 0;
        std::uint64_t last_ns = 0; ///< the hitch's last
        /// The healthy frames before the hitch, in no order. Unused entries are 0.
        std::array<std::uint64_t, 120> healthy_ns{};
    };

    /// When the store is full, the oldest sample is evicted. The result lasts until the next
    /// change.
    const Sample& add(const Snapshot& snapshot);
    void add(const CoreUse& use);
    /// A sample that was taken at this time will never be added.
    void note_gap(std::uint64_t at_ns) noexcept { last_gap_ns_ = std::max(last_gap_ns_, at_ns); }
    /// Whether some of a frame's samples are missing.
    [[nodiscard]] bool has_gap_since(std::uint64_t frame_start_ns) const noexcept {
        return last_gap_ns_ >= frame_start_ns;
    }

    /// Takes out the samples of a hitch, and forgets those that are too old to be typical.
    [[nodiscard]] HitchSamples take(const StackQuestion& question, const Frames& frames);
    /// Merges the last few samples of a thread in a frame.
    [[nodiscard]] MergedStack latest(SystemThreadId thread, std::uint64_t frame_start_ns) const;
    /// The sample for a snapshot, which is not kept.
    [[nodiscard]] Sample resolve(const Snapshot& snapshot);
    /// The stack of one snapshot, which is not kept.
    [[nodiscard]] MergedStack stack_of(const Snapshot& snapshot);
    [[nodiscard]] Unwinder& unwinder() noexcept { return *unwinder_; }

private:
    [[nodiscard]] TypicalProfile typical_profile(const StackQuestion& question,
                                                 const Frames& frames) const;

    std::unique_ptr<Unwinder> unwinder_ = Unwinder::make();
    std::deque<Sample> samples_; // in order of time
    std::deque<CoreUse> core_uses_;
    std::uint64_t last_gap_ns_ = 0;
};

} // namespace perfring::detail::stacks
