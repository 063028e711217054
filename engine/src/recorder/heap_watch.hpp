#pragma once

#include <perfring/frame.hpp>
#include <perfring/summary.hpp>

#include "base/tags.hpp"
#include "heap/growth.hpp"
#include "heap/heap_source.hpp"
#include "recorder/stack_source.hpp"

#include <memory>
#include <vector>

namespace perfring::detail {

/// What a snapshot has beside the counter's exact figures.
struct HeapEstimates {
    std::uint64_t resident_bytes = 0;
    std::shared_ptr<const SiteList> sites{}; ///< null if there are none

    void add_to(HeapSnapshot& snapshot) const;
};

/// Watches a live run's memory for leaks, and keeps its newest sites. It is part of the RunWatch.
class HeapWatch {
public:
    /// `stacks` may be null.
    HeapWatch(const HeapSource& heap, StackSource* stacks);

    void add(const FrameRecord& frame) noexcept;

    [[nodiscard]] const HeapEstimates& estimates() const noexcept { return estimates_; }
    /// Gives `visit` a HeapGrowth for each tag, of the game's or the driver's, that grows steadily.
    template <class Visit>
    void for_each_growth(const Visit& visit) const {
        for (std::size_t tag = 0; tag < tag_count(); ++tag) {
            if (const std::optional<HeapGrowth> growth = growth_of(static_cast<TagId>(tag))) {
                visit(*growth);
            }
        }
    }
    /// Fills in `heap_growth` and `resident_growth`.
    void write_growth(RunSummary& summary) const;

private:
    [[nodiscard]] std::optional<HeapGrowth> growth_of(TagId tag) const noexcept;
    [[nodiscard]] std::optional<HeapGrowth>
    resident_growth(std::span<const HeapGrowth> tags) const noexcept;

    const HeapSource& heap_;
    StackSource* stacks_;
    HeapEstimates estimates_;
    std::vector<GrowthWatch> tags_;
    GrowthWatch resident_;
    GrowthWatch uncounted_; // resident memory less the counted heap
    std::uint64_t own_bytes_ = 0;
    std::uint64_t next_sample_ns_ = 0;
};

} // namespace perfring::detail
