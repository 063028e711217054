#include <perfring/heap.hpp>

#include "base/arithmetic.hpp"
#include "base/site_key.hpp"
#include "os/own_allocations.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace perfring {
namespace {

/// `delta_of` makes a Delta from a row's key and its changes in bytes and blocks.
template <class Delta, class Row, class KeyOf, class DeltaOf>
std::vector<Delta> changed_rows(const std::vector<Row>& older, const std::vector<Row>& newer,
                                KeyOf key_of, DeltaOf delta_of) {
    struct Sum {
        std::uint64_t bytes = 0;
        std::uint64_t blocks = 0;
    };
    std::map<decltype(key_of(older[0])), Sum> sums;
    for (const Row& row : newer) {
        Sum& sum = sums[key_of(row)];
        sum = {sum.bytes + row.live_bytes, sum.blocks + row.live_blocks};
    }
    for (const Row& row : older) {
        Sum& sum = sums[key_of(row)];
        sum = {sum.bytes - row.live_bytes, sum.blocks - row.live_blocks};
    }
    std::vector<Delta> deltas;
    for (const auto& [key, sum] : sums) {
        if (sum.bytes != 0 || sum.blocks != 0) {
            deltas.push_back(delta_of(key, detail::signed_difference(sum.bytes, 0),
                                      detail::signed_difference(sum.blocks, 0)));
        }
    }
    // Stable, so that ties stay in the order of their keys.
    std::ranges::stable_sort(deltas, std::greater{},
                             [](const Delta& delta) { return detail::absolute(delta.bytes); });
    return deltas;
}

} // namespace

HeapDiff HeapSnapshot::diff(const HeapSnapshot& newer) const {
    using TagKey = std::pair<TagClass, std::string_view>;
    const detail::OwnAllocations own;
    HeapDiff result{frame, newer.frame, detail::signed_difference(newer.live_bytes, live_bytes)};
    result.tags = changed_rows<TagDelta>(
        tags, newer.tags, [](const TagRow& row) { return TagKey(row.tag_class, row.name); },
        [](const TagKey& tag, std::int64_t bytes, std::int64_t blocks) {
            return TagDelta{tag.first, std::string(tag.second), bytes, blocks};
        });
    if (sites_frame != 0 && newer.sites_frame != 0) {
        result.sites = changed_rows<SiteDelta>(
            sites, newer.sites, detail::site_key<SiteRow>,
            [](const detail::SiteKey& site, std::int64_t bytes, std::int64_t blocks) {
                const auto& [tag_class, tag, function, file, line] = site;
                return SiteDelta{tag_class,
                                 std::string(tag),
                                 std::string(function),
                                 std::string(file),
                                 line,
                                 bytes,
                                 blocks};
            });
    }
    return result;
}

} // namespace perfring
