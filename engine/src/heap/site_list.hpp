#pragma once

#include <perfring/heap.hpp>

#include "base/tags.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace perfring::detail {

/// A SiteRow that owns nothing. Its names last as long as the program.
struct SiteReading {
    TagId tag = 0;
    AllocationSite site{};
    std::uint64_t live_bytes = 0;
    std::uint64_t live_error_bytes = 0;
    std::uint64_t live_blocks = 0;
    std::uint64_t allocs = 0;
    double allocs_per_frame = 0;
    /// How fast its live bytes are rising, or 0 if sampling alone could explain that.
    double bytes_per_second = 0;
};

/// The sites that matter most at one moment, by live bytes.
struct SiteList {
    std::uint64_t frame = 0;
    std::vector<SiteReading> sites{};
};

/// Sets a snapshot's sites, reusing its memory.
void fill_sites(HeapSnapshot& into, std::uint64_t frame, std::span<const SiteReading> sites);

} // namespace perfring::detail
