#include "base/tags.hpp"

#include "base/append_list.hpp"

#include <atomic>

namespace perfring::detail {
namespace {

constexpr std::array<std::string_view, 4> BUILT_IN = {"other", "overflow", "perfring", "driver"};
constexpr std::size_t MOST_ADDED = MAX_TAGS - BUILT_IN.size();

} // namespace

inline namespace process_wide {

constinit AppendList<const Tag, MOST_ADDED> added_tags;
/// What the list points to. When two threads add one tag at once, the loser's copy is wasted.
constinit std::array<Tag, MOST_ADDED + 256> tag_copies{};
constinit std::atomic<std::size_t> tags_copied = 0;
constinit std::atomic<std::size_t> dynamic_tag_count = 0;

} // namespace process_wide

namespace {

const Tag* copy_of(Tag tag) noexcept {
    const std::size_t index = tags_copied++;
    return index < tag_copies.size() ? &(tag_copies[index] = tag) : nullptr;
}

} // namespace

TagId intern_tag(Tag tag, bool dynamic) noexcept {
    const Tag* copy = nullptr;
    for (TagId id = 0; id < MAX_TAGS; ++id) {
        if (id == tag_count()) {
            const bool has_room = !dynamic || dynamic_tag_count.load() < MAX_TAGS / 2;
            copy = copy == nullptr && has_room ? copy_of(tag) : copy;
            if (copy == nullptr) {
                break;
            }
            if (added_tags.try_to_add(id - BUILT_IN.size(), copy)) {
                dynamic_tag_count += dynamic ? 1 : 0;
                return id;
            }
        }
        if (const Tag known = tag_at(id);
            known.tag_class == tag.tag_class && known.name == tag.name) {
            return id;
        }
    }
    return OVERFLOW_TAG;
}

std::size_t tag_count() noexcept {
    return BUILT_IN.size() + added_tags.size();
}

Tag tag_at(TagId id) noexcept {
    return id < BUILT_IN.size() ? Tag{TagClass::other, BUILT_IN[id]}
                                : *added_tags.items()[id - BUILT_IN.size()].load();
}

} // namespace perfring::detail
