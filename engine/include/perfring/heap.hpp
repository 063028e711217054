#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace perfring {

/// Each heap block is counted under a tag, which is a class and a name. Class `other` has the names
/// "other" (untagged blocks), "overflow" (names past the limit), "perfring" (its own memory) and,
/// with perfring::malloc, "driver" (the graphics driver's).
enum class TagClass : std::uint8_t { other = 0, phase = 1, span = 2, asset = 3 };

/// The heap at a frame's end, over all threads. Sizes are the requested ones.
struct HeapCounts {
    std::uint64_t live_bytes = 0;
    std::uint64_t peak_bytes = 0; ///< since the program started; accurate to 64 KiB per thread
    std::uint64_t allocs = 0;     ///< in this frame, without perfring's own or the driver's
    /// How many of `allocs` the frame thread made. Empty with an engine's own heap counter.
    std::optional<std::uint64_t> frame_thread_allocs{};
    std::uint64_t profiler_bytes = 0; ///< the part of `live_bytes` that is perfring's own
    std::uint64_t driver_bytes = 0;   ///< the part that is the graphics driver's
    /// How much of the whole process was in RAM, at most a quarter of a second ago. 0 if unknown.
    std::uint64_t resident_bytes = 0;
};

/// The place in the game's own code that asked for a block, itself or through libraries.
struct AllocationSite {
    std::string_view function{}; ///< in a stripped module, such as "doom+0x4a3c1"
    std::string_view file{};     ///< without its folder; empty without debug information
    std::uint32_t line = 0;
};

struct TagRow {
    TagClass tag_class = TagClass::other;
    std::string name{};
    std::uint64_t live_bytes = 0;
    std::uint64_t live_blocks = 0;
    std::uint64_t allocated_bytes = 0; ///< since the program started, freed or not
    std::uint64_t peak_bytes = 0;
    std::uint64_t allocs = 0; ///< since the program started
};

struct TagDelta {
    TagClass tag_class = TagClass::other;
    std::string name{};
    std::int64_t bytes = 0;
    std::int64_t blocks = 0;
};

/// One site's blocks under one tag. Its figures are estimates, from a random sample of the blocks.
struct SiteRow {
    TagClass tag_class = TagClass::other;
    std::string tag{};
    std::string function{}; ///< these three are as in AllocationSite
    std::string file{};
    std::uint32_t line = 0;
    std::uint64_t live_bytes = 0;
    std::uint64_t live_error_bytes = 0; ///< one standard error of `live_bytes`
    std::uint64_t live_blocks = 0;
    std::uint64_t allocs = 0;    ///< since the first sites were read, early in the run
    double allocs_per_frame = 0; ///< over the last few hundred frames
};

struct SiteDelta {
    TagClass tag_class = TagClass::other;
    std::string tag{};
    std::string function{};
    std::string file{};
    std::uint32_t line = 0;
    std::int64_t bytes = 0;
    std::int64_t blocks = 0;
};

struct HeapDiff {
    std::uint64_t from_frame = 0;
    std::uint64_t to_frame = 0;
    std::int64_t bytes = 0;
    /// The tags that changed: largest change in bytes first, then by class, then by name.
    std::vector<TagDelta> tags{};
    /// The sites that changed, largest change first. It is empty unless both snapshots have sites.
    std::vector<SiteDelta> sites{};
};

struct HeapSnapshot {
    std::uint64_t frame = 0; ///< the last frame that had ended
    std::uint64_t live_bytes = 0;
    std::uint64_t peak_bytes = 0;
    /// The tags that ever allocated: most live bytes first, then by class, then by name.
    std::vector<TagRow> tags{};
    std::uint64_t resident_bytes = 0; ///< as in HeapCounts
    /// With perfring::stacks: the sites that hold or allocate most, by live bytes.
    std::vector<SiteRow> sites{};
    /// The frame that `sites` is from, usually under half a second earlier. 0 if there are none.
    std::uint64_t sites_frame = 0;

    /// True when nothing counts the heap.
    [[nodiscard]] bool empty() const noexcept { return tags.empty() && peak_bytes == 0; }

    /// What changed from this snapshot to a newer one. A missing row counts as 0.
    [[nodiscard]] HeapDiff diff(const HeapSnapshot& newer) const;
};

} // namespace perfring
