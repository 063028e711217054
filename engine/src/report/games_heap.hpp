// "Heap" means the game's heap in every view. perfring's own memory and the graphics driver's are
// counted with it, under tags of their own, and these take them out. The `heap` budget and the
// exports keep them in, since programs rely on them.
#pragma once

#include <perfring/summary.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace perfring::detail {

[[nodiscard]] std::uint64_t games_bytes(const HeapCounts& heap) noexcept;
/// Without perfring's row, and without its bytes or the driver's in the total. The peak is still
/// that of them all.
[[nodiscard]] HeapSnapshot games_heap(HeapSnapshot whole);
/// "perfring's own 48.0 MB is left out. Together they peaked at 63.2 MB.", or only the peak. The
/// driver's bytes and the resident ones are added if they are known.
[[nodiscard]] std::string own_memory_text(const HeapSnapshot& whole);
/// A printable line for each tag that keeps growing, and one if resident memory does by itself.
[[nodiscard]] std::vector<std::string> leak_lines(const RunSummary& run);

} // namespace perfring::detail
