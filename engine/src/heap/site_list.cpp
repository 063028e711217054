#include "heap/site_list.hpp"

namespace perfring::detail {

void fill_sites(HeapSnapshot& into, std::uint64_t frame, std::span<const SiteReading> sites) {
    into.sites.resize(sites.size());
    auto row = into.sites.begin();
    for (const SiteReading& reading : sites) {
        row->tag_class = tag_at(reading.tag).tag_class;
        row->tag = tag_at(reading.tag).name;
        row->function = reading.site.function;
        row->file = reading.site.file;
        row->line = reading.site.line;
        row->live_bytes = reading.live_bytes;
        row->live_error_bytes = reading.live_error_bytes;
        row->live_blocks = reading.live_blocks;
        row->allocs = reading.allocs;
        row->allocs_per_frame = reading.allocs_per_frame;
        ++row;
    }
    into.sites_frame = frame;
}

} // namespace perfring::detail
