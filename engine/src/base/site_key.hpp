#pragma once

#include <perfring/heap.hpp>

#include <tuple>

namespace perfring::detail {

/// What makes a site the same one in two snapshots. It refers to the strings of its row.
using SiteKey =
    std::tuple<TagClass, std::string_view, std::string_view, std::string_view, std::uint32_t>;

/// Of a SiteRow or a SiteDelta.
template <class Site>
SiteKey site_key(const Site& site) noexcept {
    return {site.tag_class, site.tag, site.function, site.file, site.line};
}

} // namespace perfring::detail
