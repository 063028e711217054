#include "report/games_heap.hpp"

#include "base/arithmetic.hpp"
#include "base/tags.hpp"
#include "report/words.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

bool is_own_row(const TagRow& row) noexcept {
    const Tag own = tag_at(PERFRING_TAG);
    return row.tag_class == own.tag_class && row.name == own.name;
}

std::uint64_t own_bytes(const HeapSnapshot& whole) noexcept {
    const auto own = std::ranges::find_if(whole.tags, is_own_row);
    return own != whole.tags.end() ? own->live_bytes : 0;
}

} // namespace

std::uint64_t games_bytes(const HeapCounts& heap) noexcept {
    return excess(heap.live_bytes, heap.profiler_bytes);
}

HeapSnapshot games_heap(HeapSnapshot whole) {
    whole.live_bytes = excess(whole.live_bytes, own_bytes(whole));
    std::erase_if(whole.tags, is_own_row);
    return whole;
}

std::string own_memory_text(const HeapSnapshot& whole) {
    const std::uint64_t own = own_bytes(whole);
    return own == 0
               ? join_text("It peaked at ", Bytes{whole.peak_bytes}, '.')
               : join_text("perfring's own ", Bytes{own}, " is left out. Together they peaked at ",
                           Bytes{whole.peak_bytes}, '.');
}

} // namespace perfring::detail
