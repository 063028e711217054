#include "report/games_heap.hpp"

#include "base/arithmetic.hpp"
#include "base/tags.hpp"
#include "report/words.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

bool is_row_of(TagId id, const TagRow& row) noexcept {
    const Tag tag = tag_at(id);
    return row.tag_class == tag.tag_class && row.name == tag.name;
}

std::uint64_t bytes_under(TagId id, const HeapSnapshot& whole) noexcept {
    const auto row =
        std::ranges::find_if(whole.tags, [&](const TagRow& each) { return is_row_of(id, each); });
    return row != whole.tags.end() ? row->live_bytes : 0;
}

} // namespace

std::uint64_t games_bytes(const HeapCounts& heap) noexcept {
    return excess(excess(heap.live_bytes, heap.profiler_bytes), heap.driver_bytes);
}

HeapSnapshot games_heap(HeapSnapshot whole) {
    whole.live_bytes = games_bytes({.live_bytes = whole.live_bytes,
                                    .profiler_bytes = bytes_under(PERFRING_TAG, whole),
                                    .driver_bytes = bytes_under(DRIVER_TAG, whole)});
    std::erase_if(whole.tags, [](const TagRow& row) { return is_row_of(PERFRING_TAG, row); });
    return whole;
}

std::string own_memory_text(const HeapSnapshot& whole) {
    const std::uint64_t own = bytes_under(PERFRING_TAG, whole);
    const std::uint64_t driver = bytes_under(DRIVER_TAG, whole);
    Line text;
    if (driver != 0) {
        text << "The total leaves out the graphics driver's " << Bytes{driver}
             << " and perfring's own " << Bytes{own} << ". Together they";
    } else if (own != 0) {
        text << "perfring's own " << Bytes{own} << " is left out. Together they";
    } else {
        text << "It";
    }
    text << " peaked at " << Bytes{whole.peak_bytes} << '.';
    if (whole.resident_bytes != 0) {
        text << " The whole process has " << Bytes{whole.resident_bytes} << " resident.";
    }
    return text.c_str();
}

std::vector<std::string> leak_lines(const RunSummary& run) {
    std::vector<std::string> lines;
    for (const HeapGrowth& growth : run.heap_growth) {
        Line text("Possible leak: ");
        write_growth(text, growth);
        lines.emplace_back(text);
    }
    if (const std::optional<HeapGrowth>& growth = run.resident_growth) {
        lines.push_back(
            join_text("Possible leak outside the counted heap: resident memory is growing by ",
                      Bytes{static_cast<std::uint64_t>(growth->bytes_per_second)},
                      " a second, over the last ", duration_text(growth->over_ns)));
    }
    return lines;
}

} // namespace perfring::detail
