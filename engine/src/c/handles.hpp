// What the targets' C functions share.
#pragma once

#include <perfring/perfring.h>
#include <perfring/profiler.hpp>

#include <algorithm>
#include <cstring>

// NOLINTNEXTLINE(readability-identifier-naming): it is C's
struct perfring_profiler {
    explicit perfring_profiler(const perfring_config& config);

    void (*diagnostic)(void* user, const char* id, const char* text);
    void* user;
    perfring::Profiler inner; ///< last, since it speaks until it is gone
};

namespace perfring::detail {

/// A caller's struct, which may be of an older or a newer release. What it lacks is zero.
template <class Struct>
Struct whole_struct(const Struct* given) noexcept {
    Struct whole{};
    if (given != nullptr) {
        std::memcpy(&whole, given, std::min(given->size, sizeof whole));
    }
    return whole;
}

constexpr const char* or_empty(const char* text) noexcept {
    return text != nullptr ? text : "";
}

} // namespace perfring::detail
