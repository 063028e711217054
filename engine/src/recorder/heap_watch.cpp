#include "recorder/heap_watch.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>

namespace perfring::detail {

void HeapEstimates::add_to(HeapSnapshot& snapshot) const {
    snapshot.resident_bytes = resident_bytes;
    if (sites && sites->frame != snapshot.sites_frame) {
        fill_sites(snapshot, sites->frame, sites->sites);
    }
}

HeapWatch::HeapWatch(const HeapSource& heap, StackSource* stacks)
    : heap_(heap), stacks_(heap.is_ledger() ? stacks : nullptr), tags_(MAX_TAGS) {}

void HeapWatch::add(const FrameRecord& frame) noexcept {
    const std::uint64_t now_ns = frame.start_ns + frame.times.frame_ns;
    if (!frame.heap || now_ns < next_sample_ns_) {
        return;
    }
    next_sample_ns_ = (now_ns / GrowthWatch::SAMPLE_NS + 1) * GrowthWatch::SAMPLE_NS;
    for (TagId tag = 0, count = static_cast<TagId>(heap_.readable_tags()); tag < count; ++tag) {
        tags_[tag].sample(now_ns, heap_.read_tag(tag).live_bytes);
    }
    if (stacks_ != nullptr) {
        stacks_->update_sites(estimates_.sites);
    }
    own_bytes_ = frame.heap->profiler_bytes;
    estimates_.resident_bytes = frame.heap->resident_bytes;
    if (estimates_.resident_bytes != 0) {
        resident_.sample(now_ns, estimates_.resident_bytes);
        // Until it passes the counted heap, it may be only a large block that is coming into use.
        uncounted_.sample(now_ns, excess(estimates_.resident_bytes, frame.heap->live_bytes));
    }
}

std::optional<HeapGrowth> HeapWatch::growth_of(TagId tag) const noexcept {
    const std::optional<GrowthWatch::Rate> rate = tags_[tag].rate();
    if (!rate || tag == PERFRING_TAG) {
        return std::nullopt;
    }
    HeapGrowth growth{tag_at(tag).tag_class, tag_at(tag).name, rate->bytes_per_second,
                      rate->over_ns};
    double to_beat = rate->bytes_per_second / 2;
    // The tag's rate is exact. An estimate far above it comes from which blocks were sampled.
    const double most_believable = rate->bytes_per_second * 3 / 2;
    for (const SiteReading& reading :
         estimates_.sites ? estimates_.sites->sites : std::span<const SiteReading>()) {
        const double estimate = reading.growth[rate->scale];
        if (reading.tag == tag && estimate > to_beat && estimate <= most_believable &&
            is_one_place(reading.site)) {
            to_beat = estimate;
            growth.site = reading.site;
        }
    }
    return growth;
}

std::optional<HeapGrowth>
HeapWatch::resident_growth(std::span<const HeapGrowth> tags) const noexcept {
    constexpr std::uint64_t LEAST_BYTES = std::uint64_t{8} << 20U;
    const std::optional<GrowthWatch::Rate> rate = uncounted_.rate();
    const std::optional<GrowthWatch::Rate> whole = resident_.rate();
    if (!rate || !whole) {
        return std::nullopt;
    }
    // perfring's own buffers become resident as they fill. And with the allocator's padding and the
    // block table, a leak of tiny blocks takes several times what it asks for.
    const double bytes =
        rate->bytes_per_second * static_cast<double>(rate->over_ns) / NS_PER_SECOND;
    if (bytes < static_cast<double>(own_bytes_ + LEAST_BYTES) ||
        (!tags.empty() && rate->bytes_per_second < 4 * tags[0].bytes_per_second)) {
        return std::nullopt;
    }
    return HeapGrowth{.bytes_per_second = whole->bytes_per_second, .over_ns = whole->over_ns};
}

void HeapWatch::write_growth(RunSummary& summary) const {
    summary.heap_growth.clear();
    for_each_growth([&](const HeapGrowth& growth) { summary.heap_growth.push_back(growth); });
    std::ranges::sort(summary.heap_growth, std::greater{}, &HeapGrowth::bytes_per_second);
    summary.resident_growth = resident_growth(summary.heap_growth);
}

} // namespace perfring::detail
