#include "record/labels.hpp"

#include "os/spin_lock.hpp"
#include "stats/text.hpp"

#include <algorithm>
#include <functional>
#include <mutex>

namespace perfring::detail {

constinit std::array<Label, MAX_LABELS> labels{};
constinit std::array<LabelId, MAX_LABELS> label_keys{};
constinit std::atomic<std::uint64_t> names_lost = 0;

namespace {

constexpr std::size_t KINDS = static_cast<std::size_t>(SiteKind::gpu) + 1;
constexpr std::size_t SLOTS = 65'536;
static_assert(1 + KINDS + POOL_LIMITS[0] + POOL_LIMITS[1] + POOL_LIMITS[2] + POOL_LIMITS[3] <=
              MAX_LABELS);

/// An open-addressed set of labels, which is read without the lock.
using Slots = std::array<std::atomic<LabelId>, SLOTS>;

// All of this starts as zeros, so only the pages that are used take memory.
constinit SpinLock labels_lock;
constinit Slots by_name{};
constinit Slots by_place{};
constinit std::array<char, MAX_LABELS*(MAX_NAME_BYTES + 1)> letters{};
constinit std::size_t letters_used = 0;
constinit std::atomic<std::size_t> label_count = 0;
constinit std::array<std::atomic<std::size_t>, POOL_LIMITS.size()> pool_counts{};

/// The slot that holds the match, or else the empty one where it belongs.
template <class Matches>
std::atomic<LabelId>& probe(Slots& slots, std::size_t hash, Matches matches) noexcept {
    for (;; ++hash) {
        std::atomic<LabelId>& slot = slots[hash % SLOTS];
        const LabelId id = slot.load(std::memory_order_acquire);
        if (id == 0 || matches(id)) {
            return slot;
        }
    }
}

/// Each label keeps one text: its name, or its file if another label has the name.
std::string_view keep(std::string_view text) noexcept {
    char* const copy = &letters[letters_used];
    std::copy(text.begin(), text.end(), copy);
    letters_used += text.size() + 1;
    return {copy, text.size()};
}

LabelId append(const Label& label, LabelId key) noexcept {
    const auto id = static_cast<LabelId>(label_count.load(std::memory_order_relaxed));
    labels[id] = label;
    label_keys[id] = key != 0 ? key : id;
    label_count.store(id + 1U, std::memory_order_release);
    return id;
}

bool has_room(NamePool pool) noexcept {
    const auto index = static_cast<std::size_t>(pool);
    return pool_counts[index].load(std::memory_order_relaxed) < POOL_LIMITS[index];
}

bool take_room(NamePool pool) noexcept {
    const bool room = has_room(pool);
    pool_counts[static_cast<std::size_t>(pool)] += room ? 1 : 0;
    return room;
}

/// Label 0 is none, and the overflow labels follow it.
void add_first_labels() noexcept {
    if (label_count.load(std::memory_order_acquire) > KINDS) {
        return;
    }
    const std::scoped_lock guard(labels_lock);
    for (std::size_t id = label_count.load(); id <= KINDS; ++id) {
        const auto kind = static_cast<SiteKind>(id - 1);
        append(id == 0 ? Label{} : Label{OVERFLOW_NAME, {}, 0, OVERFLOW_TAG, kind}, 0);
    }
}

TagId tag_for(const Label& label) noexcept {
    const bool dynamic = label.pool == NamePool::dynamic;
    switch (label.kind) {
    case SiteKind::span:
    case SiteKind::wait:
    case SiteKind::join:
        return intern_tag({TagClass::span, label.name}, dynamic);
    case SiteKind::phase:
        return intern_tag({TagClass::phase, label.name}, dynamic);
    case SiteKind::asset:
        return intern_tag({TagClass::asset, label.name}, dynamic);
    default:
        return PERFRING_TAG;
    }
}

/// A label for the same name at a place in the code. With no room, the name alone must do.
LabelId intern_place(LabelId key, std::string_view file, std::uint32_t line) noexcept {
    const std::scoped_lock guard(labels_lock);
    const std::size_t hash = std::hash<std::string_view>{}(file) + (key * 7919UL + line) * 7919UL;
    std::atomic<LabelId>& slot = probe(by_place, hash, [&](LabelId id) {
        return label_keys[id] == key && labels[id].line == line && labels[id].file == file;
    });
    if (slot.load() == 0 && take_room(NamePool::site)) {
        const Label& named = labels[key];
        slot.store(append({named.name, keep(file), line, named.tag, named.kind}, key));
    }
    return slot.load() != 0 ? slot.load() : key;
}

} // namespace

LabelId overflow_label(SiteKind kind) noexcept {
    add_first_labels();
    return static_cast<LabelId>(static_cast<std::size_t>(kind) + 1);
}

LabelId intern_name(std::string_view name, SiteKind kind, NamePool pool) noexcept {
    if (name.size() > MAX_NAME_BYTES) {
        name = utf8_prefix(name, MAX_NAME_BYTES);
        names_lost.fetch_add(1, std::memory_order_relaxed);
    }
    const std::size_t hash = std::hash<std::string_view>{}(name) + static_cast<std::size_t>(kind);
    const auto matches = [&](LabelId id) {
        return labels[id].kind == kind && labels[id].name == name;
    };
    // Another thread may fill the empty slot that the probe stopped at.
    LabelId id = probe(by_name, hash, matches).load(std::memory_order_acquire);
    if (id != 0 && matches(id)) {
        return id;
    }
    id = 0;
    if (has_room(pool)) {
        add_first_labels();
        const std::scoped_lock guard(labels_lock);
        std::atomic<LabelId>& slot = probe(by_name, hash, matches);
        if (slot.load() == 0 && take_room(pool)) {
            Label label{.name = keep(name), .kind = kind, .pool = pool};
            label.tag = tag_for(label);
            slot.store(append(label, 0));
        }
        id = slot.load();
    }
    if (id == 0) {
        names_lost.fetch_add(1, std::memory_order_relaxed);
        return overflow_label(kind);
    }
    return id;
}

std::uint32_t describe_site(Site& site) noexcept {
    LabelId id = intern_name(site.name, site.kind, NamePool::site);
    if (id > KINDS) {
        // Folders are left out, since they name the user.
        std::string_view file = site.file;
        file.remove_prefix(file.find_last_of("/\\") + 1);
        id = intern_place(id, utf8_prefix(file, MAX_NAME_BYTES), site.line);
    }
    const std::uint32_t packed = pack_site(id, labels[id].tag);
    std::atomic_ref(site.id).store(packed, std::memory_order_release);
    return packed;
}

bool is_published(LabelId label) noexcept {
    return label != 0 && label < label_count.load(std::memory_order_acquire);
}

} // namespace perfring::detail
