#pragma once

#include <perfring/heap.hpp>

#include "base/labels.hpp"
#include "base/tags.hpp"
#include "heap/growth.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace perfring::detail {

inline constexpr std::string_view UNLOADED_SITE = "(unloaded code)";

/// False for a name that stands for any number of places, and so is no answer to "which line?".
[[nodiscard]] constexpr bool is_one_place(const AllocationSite& site) noexcept {
    return site.function != OVERFLOW_NAME && site.function != UNLOADED_SITE;
}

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
    GrowthWatch::RoughRates growth{};

    [[nodiscard]] double fastest_growth() const noexcept { return std::ranges::max(growth); }
};

/// The sites that matter most at one moment, by live bytes.
struct SiteList {
    std::uint64_t frame = 0;
    std::vector<SiteReading> sites{};
};

/// Sets a snapshot's sites, reusing its memory.
void fill_sites(HeapSnapshot& into, std::uint64_t frame, std::span<const SiteReading> sites);

} // namespace perfring::detail
