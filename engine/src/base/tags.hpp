// Heap tags: the names that allocations are counted under, such as the innermost span's. They are
// never removed, and any thread may use them at any time.
#pragma once

#include <perfring/heap.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace perfring::detail {

using TagId = std::uint16_t;

inline constexpr std::size_t MAX_TAGS = 2048;
inline constexpr TagId OTHER_TAG = 0;
inline constexpr TagId OVERFLOW_TAG = 1;
inline constexpr TagId PERFRING_TAG = 2;
inline constexpr TagId DRIVER_TAG = 3;

/// Whether a tag's allocations count as the game's, in a frame and in a span.
constexpr bool is_games_tag(TagId tag) noexcept {
    static_assert((PERFRING_TAG | 1U) == DRIVER_TAG);
    return (tag | 1U) != DRIVER_TAG;
}

struct Tag {
    TagClass tag_class = TagClass::other;
    std::string_view name{}; ///< null-terminated
};

/// Finds or adds a tag, or returns OVERFLOW_TAG if there is no room. Its name must last as long as
/// the program. `dynamic` names, made at run time, get only half of the table, to leave room.
TagId intern_tag(Tag tag, bool dynamic) noexcept;
std::size_t tag_count() noexcept;
Tag tag_at(TagId id) noexcept;

/// Indexed by TagClass.
inline constexpr std::array<std::string_view, 4> TAG_CLASSES = {"other", "phase", "span", "asset"};

constexpr std::string_view class_name(TagClass tag_class) noexcept {
    return TAG_CLASSES[static_cast<std::size_t>(tag_class) % TAG_CLASSES.size()];
}

} // namespace perfring::detail
