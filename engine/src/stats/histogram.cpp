#include "stats/histogram.hpp"

#include <algorithm>

namespace perfring::detail {

void Histogram::record(std::uint64_t ns) noexcept {
    ++buckets_[bucket_of(ns)];
    ++count_;
    total_ += ns;
    min_ = std::min(min_, ns);
    max_ = std::max(max_, ns);
}

std::uint64_t Histogram::at_rank(std::uint64_t rank) const noexcept {
    if (rank >= count_) {
        return max_;
    }
    std::uint64_t seen = 0;
    for (std::size_t bucket = bucket_of(min_); bucket + 1 < BUCKETS; ++bucket) {
        seen += buckets_[bucket];
        if (seen >= rank) {
            const std::size_t shift = std::max<std::size_t>(bucket >> STEP_BITS, 1) - 1;
            const std::uint64_t low = std::uint64_t{bucket - (shift << STEP_BITS)} << shift;
            return std::clamp(low + (std::uint64_t{1} << shift) / 2, min_, max_);
        }
    }
    return max_;
}

} // namespace perfring::detail
