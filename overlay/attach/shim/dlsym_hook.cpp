// Stands in for dlsym, since many games look up SDL's or OpenGL's functions themselves.
#include "gl_hooks.hpp"
#include "real_functions.hpp"

#include <dlfcn.h>

#include <string_view>

namespace perfring::attach {

/// It is returned in two registers.
struct Lookup {
    void* result = nullptr;
    Dlsym leave_to = nullptr; ///< if it is set, the call goes on to there
};

extern "C" [[gnu::used]] Lookup perfring_look_up(void* handle, const char* name) noexcept {
    const Dlsym real = real_dlsym();
    const std::string_view start(name);
    const bool is_of_sdl = start.starts_with("SDL_");
    if (handle == RTLD_NEXT ||
        !(is_of_sdl || start.starts_with("glX") || start.starts_with("egl"))) {
        return {.leave_to = real};
    }
    const KeptErrno kept;
    void* const own = find_own(name);
    void* const found = own != nullptr ? real(handle, name) : nullptr;
    if (found != nullptr && found == own && find_real(name) == nullptr) {
        // The game is asking whether it has that library. This fails as it would have.
        return {real(RTLD_NEXT, name)};
    }
    if (found == nullptr || found == own || handle == RTLD_DEFAULT) {
        return {.leave_to = real};
    }
    // sdl2-compat looks up SDL3's functions, which have the same names as its own.
    return {!is_of_sdl ? stand_in_for_gl(name, found) : found == find_real(name) ? own : found};
}

} // namespace perfring::attach

// The real dlsym searches from its caller's module, which it tells by its return address. So it
// must be jumped to and not called, and C++ cannot promise that.
asm(R"(
    .pushsection .text
    .globl dlsym
    .type dlsym, @function
dlsym:
    .cfi_startproc
    endbr64
    sub $24, %rsp
    .cfi_adjust_cfa_offset 24
    mov %rdi, (%rsp)
    mov %rsi, 8(%rsp)
    call perfring_look_up
    mov (%rsp), %rdi
    mov 8(%rsp), %rsi
    add $24, %rsp
    .cfi_adjust_cfa_offset -24
    test %rdx, %rdx
    jz 1f
    jmp *%rdx
1:  ret
    .cfi_endproc
    .size dlsym, . - dlsym
    .popsection
)");
