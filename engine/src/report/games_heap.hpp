// "Heap" means the game's heap in every view. perfring's own memory is counted with it, under a tag
// of its own, and these take that out. The `heap` budget and the exports keep it in,
// since programs rely on them.
#pragma once

#include <perfring/heap.hpp>

#include <cstdint>
#include <string>

namespace perfring::detail {

[[nodiscard]] std::uint64_t games_bytes(const HeapCounts& heap) noexcept;
/// Without perfring's row and its bytes. The peak is still that of both together.
[[nodiscard]] HeapSnapshot games_heap(HeapSnapshot whole);
/// "perfring's own 48.0 MB is left out. Together they peaked at 63.2 MB.", or only the peak.
[[nodiscard]] std::string own_memory_text(const HeapSnapshot& whole);

} // namespace perfring::detail
