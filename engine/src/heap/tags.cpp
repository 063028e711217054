#include "heap/tags.hpp"

#include "os/spin_lock.hpp"

#include <array>
#include <atomic>
#include <mutex>

namespace perfring::detail {
namespace {

constexpr std::array<std::string_view, 3> BUILT_IN = {"other", "overflow", "perfring"};

constinit SpinLock lock;
constinit std::array<Tag, MAX_TAGS> tags{};
constinit std::atomic<std::size_t> count = BUILT_IN.size();
constinit std::size_t dynamic_count = 0;

} // namespace

TagId intern_tag(Tag tag, bool dynamic) noexcept {
    const std::scoped_lock guard(lock);
    const auto size = static_cast<TagId>(count.load(std::memory_order_relaxed));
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
    tags[size] = tag;
    count.store(size + 1U, std::memory_order_release);
    return size;
}

std::size_t tag_count() noexcept {
    return count.load(std::memory_order_acquire);
}

Tag tag_at(TagId id) noexcept {
    return id < BUILT_IN.size() ? Tag{TagClass::other, BUILT_IN[id]} : tags[id];
}

} // namespace perfring::detail
