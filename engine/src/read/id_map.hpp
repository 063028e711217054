#pragma once

#include "base/hints.hpp"
#include "read/readers.hpp"

#include <algorithm>
#include <unordered_map>

namespace perfring::detail {

/// Maps a file's ids for paths or sections, which may be any numbers, to the ids in the Capture.
/// The line that declares an id calls set(), and later lines call at(). 0 maps to 0.
class IdMap {
public:
    /// `what` names the kind of id in error messages.
    explicit IdMap(const char* what) : what_(what) {}

    [[nodiscard]] bool has(std::uint64_t id) const noexcept {
        return id < small_.size() ? small_[id] != NONE : large_.contains(id);
    }
    void set(std::uint64_t id, std::uint32_t capture_id) {
        if (id < SMALL) {
            small_.resize(std::max<std::size_t>(small_.size(), id + 1), NONE);
            small_[id] = capture_id;
        } else {
            large_[id] = capture_id;
        }
    }
    /// Throws Damage for an id that has not been set.
    [[nodiscard]] std::uint32_t at(std::uint64_t id) const {
        return id < small_.size() && small_[id] != NONE ? small_[id] : large_at(id);
    }

private:
    static constexpr std::uint32_t NONE = UINT32_MAX;
    static constexpr std::uint64_t SMALL = 65'536;

    [[nodiscard, PERFRING_NOINLINE]] std::uint32_t large_at(std::uint64_t id) const {
        if (!has(id)) {
            throw Damage(Line(what_, ' ', id, " is used before its line").c_str());
        }
        return large_.at(id);
    }

    const char* what_;
    std::vector<std::uint32_t> small_ = {0};
    std::unordered_map<std::uint64_t, std::uint32_t> large_;
};

} // namespace perfring::detail
