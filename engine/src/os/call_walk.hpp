// Follows the calling thread's own stack, from inside an allocator.
//
// No library does that safely. libgcc's unwinder allocates under a lock once a JIT has registered
// code, as Mesa's does, and libunwind takes the loader's lock. This takes no lock, allocates
// nothing, and reads only memory that is there. It needs glibc 2.35, and sees past the first call
// only on x86-64.
#pragma once

#include "os/code_kind.hpp"

#include <array>
#include <cstdint>

namespace perfring::detail::os {

struct LoadedCode {
    std::uintptr_t start = 0;
    std::uintptr_t size = 0;
    /// Tells it from another module that is later loaded at the same address.
    std::uint64_t identity = 0;
    const void* unwind_index = nullptr; ///< its .eh_frame_hdr, if it has one
    CodeKind kind = CodeKind::game;

    [[nodiscard]] bool has(std::uintptr_t address) const noexcept { return address - start < size; }
};

/// The pages of one thread's stacks that are known to be readable. It starts as zeros.
using ReadablePages = std::array<std::uintptr_t, 16>;

/// Takes an address inside a call instruction, and its module. Returns whether to go on.
using CallVisitor = bool (*)(void* user, std::uintptr_t call, const LoadedCode& code);

#if defined(__linux__)

inline constexpr bool HAS_CALL_WALK = true;
/// Whether the C library can say which module has an address. If not, a walk visits nothing.
[[nodiscard]] bool can_find_code() noexcept;
/// LoadedCode::identity for the module that has an address, or 0.
[[nodiscard]] std::uint64_t code_identity_at(std::uintptr_t address) noexcept;
/// Visits the call in progress that will return to `caller`, and then those around it in turn, as
/// far as it can get.
void walk_calls(const void* caller, ReadablePages& pages, CallVisitor visit, void* user) noexcept;

#else

inline constexpr bool HAS_CALL_WALK = false;
inline bool can_find_code() noexcept {
    return false;
}
inline std::uint64_t code_identity_at(std::uintptr_t) noexcept {
    return 0;
}
inline void walk_calls(const void*, ReadablePages&, CallVisitor, void*) noexcept {}

#endif

template <class Visit>
void walk_calls(const void* caller, ReadablePages& pages, Visit visit) noexcept {
    const CallVisitor call_visit = [](void* user, std::uintptr_t call, const LoadedCode& code) {
        return (*static_cast<Visit*>(user))(call, code);
    };
    walk_calls(caller, pages, call_visit, &visit);
}

} // namespace perfring::detail::os
