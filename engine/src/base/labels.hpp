// Interned names. A "site" is one use of a macro such as PERFRING_SPAN in the game's code. A
// "label" is perfring's copy of a name, with its kind, its heap tag and perhaps its site's file and
// line. Labels last as long as the program, so a record never points into an unloaded plug-in or a
// freed buffer. Any thread may use all of this at any time, and none waits for another.
#pragma once

#include <perfring/span.hpp>

#include "base/tags.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

namespace perfring::detail {

using LabelId = std::uint16_t; ///< an index into `labels`; 0 is no label

inline constexpr std::size_t MAX_NAME_BYTES = 255;
inline constexpr std::string_view OVERFLOW_NAME = "(overflow)";

/// Each kind of name has its own limit, so that a flood of one cannot crowd out another.
enum class NamePool : std::uint8_t { site, dynamic, thread, section };
inline constexpr std::array<std::size_t, 4> POOL_LIMITS = {16'384, 8'192, 1'024, 256};
inline constexpr std::size_t MAX_LABELS = 26'000;

struct Label {
    std::string_view name{};
    std::string_view file{};
    std::uint32_t line = 0;
    TagId tag = 0;
    SiteKind kind = SiteKind::span;
    NamePool pool = NamePool::site;
};

PERFRING_DETAIL_CORE_DATA extern std::array<Label, MAX_LABELS> labels;
/// For each label, the first label with its kind and name. A separate array stays in the cache.
PERFRING_DETAIL_CORE_DATA extern std::array<LabelId, MAX_LABELS> label_keys;
/// Uses of names that were cut short or did not fit, since the program started.
PERFRING_DETAIL_CORE_DATA extern std::atomic<std::uint64_t> names_lost;

/// Makes a site id: a label and its heap tag in one word, for the hot path. It is never 0.
inline std::uint32_t pack_site(LabelId label) noexcept {
    return std::uint32_t{label} << 16U | labels[label].tag;
}
constexpr LabelId label_of(std::uint32_t site) noexcept {
    return static_cast<LabelId>(site >> 16U);
}
constexpr TagId tag_of(std::uint32_t site) noexcept {
    return static_cast<TagId>(site);
}

/// Finds or adds the label for a name. Returns overflow_label() if the pool is full.
LabelId intern_name(std::string_view name, SiteKind kind, NamePool pool) noexcept;
LabelId overflow_label(SiteKind kind) noexcept;
/// Makes a label for a site on its first use. Stores the site id in `site.id`, and returns it.
std::uint32_t describe_site(Site& site) noexcept;

/// Whether an id that was read without synchronisation is that of a fully written label.
[[nodiscard]] bool is_published(LabelId label) noexcept;

/// The site id, or 0 if describe_site() has not been called yet.
inline std::uint32_t known_id(Site& site) noexcept {
    // acquire: the label was written before the id
    return std::atomic_ref(site.id).load(std::memory_order_acquire);
}

inline std::uint32_t site_id(Site& site) noexcept {
    const std::uint32_t id = known_id(site);
    return id != 0 ? id : describe_site(site);
}

} // namespace perfring::detail
