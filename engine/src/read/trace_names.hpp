#pragma once

#include "read/readers.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace perfring::detail {

constexpr std::uint32_t narrow(std::uint64_t value) noexcept {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, UINT32_MAX));
}

/// From a file's own numbers, which may be any, to a Capture's. 0 is 0.
class Numbering {
public:
    explicit Numbering(const char* what) : what_(what) {}

    [[nodiscard]] bool has(std::uint64_t id) const noexcept {
        return id < small_.size() ? small_[id] != NONE : large_.contains(id);
    }
    void set(std::uint64_t id, std::uint32_t own) {
        if (id < SMALL) {
            small_.resize(std::max<std::size_t>(small_.size(), id + 1), NONE);
            small_[id] = own;
        } else {
            large_[id] = own;
        }
    }
    /// Throws Damage for one that has not been set.
    [[nodiscard]] std::uint32_t operator()(std::uint64_t id) const {
        return id < small_.size() && small_[id] != NONE ? small_[id] : look_further(id);
    }

private:
    static constexpr std::uint32_t NONE = UINT32_MAX;
    static constexpr std::uint64_t SMALL = 65'536;

    [[nodiscard]] std::uint32_t look_further(std::uint64_t id) const {
        if (!has(id)) {
            throw Damage(Line(what_, ' ', id, " is used before its line").c_str());
        }
        return large_.at(id);
    }

    const char* what_;
    std::vector<std::uint32_t> small_ = {0};
    std::unordered_map<std::uint64_t, std::uint32_t> large_;
};

struct TraceNames {
    Numbering path{"path"};
    Numbering section{"section"};
};

} // namespace perfring::detail
