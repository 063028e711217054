#include "heap/heap_source.hpp"

#include "heap/ledger.hpp"
#include "os/own_allocations.hpp"

#include <algorithm>
#include <tuple>

namespace perfring::detail {

HeapSource::HeapSource(const MemoryScopes& scopes) noexcept
    : is_ledger_(scopes.read == nullptr),
      scopes_(scopes.read != nullptr ? scopes : ledger_scopes()) {}

bool HeapSource::counts() const noexcept {
    return !is_ledger_ || ledger_is_in_use();
}

std::uint32_t HeapSource::number_of(TagId tag) const noexcept {
    if (scopes_.tag == nullptr) {
        return tag;
    }
    std::uint64_t known = numbers_[tag].load(std::memory_order_acquire);
    if (known == 0) {
        const Tag named = tag_at(tag);
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a tag's name is terminated
        known = std::uint64_t{scopes_.tag(scopes_.user, named.tag_class, named.name.data())} + 1;
        numbers_[tag].store(known, std::memory_order_release);
    }
    return static_cast<std::uint32_t>(known - 1);
}

std::uint32_t HeapSource::enter(TagId tag) const noexcept {
    return scopes_.enter(scopes_.user, number_of(tag));
}

void HeapSource::leave(std::uint32_t previous) const noexcept {
    if (scopes_.leave != nullptr) {
        scopes_.leave(scopes_.user, previous);
    }
}

MemoryReading HeapSource::read() const noexcept {
    return counts() ? scopes_.read(scopes_.user) : MemoryReading{};
}

MemoryReading HeapSource::read_tag(TagId tag) const noexcept {
    // An engine's own counter knows nothing of the driver.
    return counts_tags() && (is_ledger_ || tag != DRIVER_TAG)
               ? scopes_.read_tag(scopes_.user, number_of(tag))
               : MemoryReading{};
}

void HeapSource::read_tags(std::span<MemoryReading> readings) const noexcept {
    for (std::size_t tag = 0; tag < readings.size(); ++tag) {
        readings[tag] = read_tag(static_cast<TagId>(tag));
    }
}

void HeapSource::snapshot(HeapSnapshot& into, std::uint64_t frame) const {
    const OwnAllocations own;
    std::vector<MemoryReading> tags(readable_tags());
    read_tags(tags);
    fill_snapshot(into, frame, read(), tags);
}

void fill_snapshot(HeapSnapshot& into, std::uint64_t frame, const MemoryReading& whole,
                   std::span<const MemoryReading> tags) {
    std::size_t rows = 0;
    for (const MemoryReading& reading : tags) {
        const auto id = static_cast<TagId>(&reading - tags.data());
        if (reading.allocs == 0 && reading.live_bytes == 0 && reading.allocated_bytes == 0) {
            continue;
        }
        TagRow& row = rows < into.tags.size() ? into.tags[rows] : into.tags.emplace_back();
        ++rows;
        row.tag_class = tag_at(id).tag_class;
        row.name = tag_at(id).name;
        row.live_bytes = reading.live_bytes;
        row.live_blocks = reading.live_blocks;
        row.allocated_bytes = reading.allocated_bytes;
        row.peak_bytes = reading.peak_bytes;
        row.allocs = reading.allocs;
    }
    into.tags.resize(rows);
    std::sort(into.tags.begin(), into.tags.end(), [](const TagRow& a, const TagRow& b) {
        return std::tie(b.live_bytes, a.tag_class, a.name) <
               std::tie(a.live_bytes, b.tag_class, b.name);
    });
    into.frame = frame;
    into.live_bytes = whole.live_bytes;
    into.peak_bytes = whole.peak_bytes;
}

} // namespace perfring::detail
