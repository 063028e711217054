#include "heap/tags.hpp"

#include "os/spin_lock.hpp"

#include <array>
#include <atomic>
#include <mutex>

namespace perfring::detail {
namespace {

constexpr std::array<std::string_view, 3> BUILT_IN = {"other", "overflow", "perfring"};

constinit SpinLock tags_lock;
constinit std::array<Tag, MAX_TAGS> tag_table{};
constinit std::atomic<std::size_t> tags_used = BUILT_IN.size();
constinit std::size_t dynamic_count = 0;

} // namespace

TagId intern_tag(Tag tag, bool dynamic) noexcept {
    const std::scoped_lock guard(tags_lock);
    const auto size = static_cast<TagId>(tags_used.load(std::memory_order_relaxed));
    for (TagId id = 0; id < size; ++id) {
        const Tag known = tag_at(id);
        if (known.tag_class == tag.tag_class && known.name == tag.name) {
            return id;
        }
    }
    if (size == MAX_TAGS || (dynamic && dynamic_count == MAX_TAGS / 2)) {
        return OVERFLOW_TAG;
    }
    dynamic_count += dynamic ? 1 : 0;
    tag_table[size] = tag;
    tags_used.store(size + 1U, std::memory_order_release);
    return size;
}

std::size_t tag_count() noexcept {
    return tags_used.load(std::memory_order_acquire);
}

Tag tag_at(TagId id) noexcept {
    return id < BUILT_IN.size() ? Tag{TagClass::other, BUILT_IN[id]} : tag_table[id];
}

} // namespace perfring::detail
