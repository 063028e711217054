// What the shim's stand-ins share. Shells and helpers load the shim too, so it needs only the C
// library, and does next to nothing until a frame is presented.
#pragma once

#include "../protocol.hpp"
#include "real_functions.hpp"

namespace perfring::attach {

/// Set inside a hook. One present passes through SDL, then GLX or Vulkan, and must count once.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local bool is_inside = false;

/// Null before the first frame.
[[nodiscard]] const Hooks* loaded_hooks() noexcept;
/// Also null within another hook, and in the child of a fork.
[[nodiscard]] const Hooks* active_hooks() noexcept;
/// Loads the overlay, at the first frame. False if this present is not for it to see.
[[nodiscard]] bool prepare_for(Way way) noexcept;

/// Notes what a handle stands for, such as the X window of an EGL surface. The newest 64 are kept.
void remember(std::uintptr_t handle, std::uintptr_t meaning) noexcept;
/// 0 if it is not known.
[[nodiscard]] std::uintptr_t recall(std::uintptr_t handle) noexcept;

/// Has `hook` make the call, if there are hooks. Returns its result, and leaves its errno.
template <class Hook, class Make>
auto through(Hook hook, Make make) {
    const Hooks* const active = active_hooks();
    if (active == nullptr) {
        return make();
    }
    struct Held {
        Make& make;
        decltype(make()) result{};
        KeptErrno kept{};
    } held{make};
    const auto make_call = [](void* user) {
        Held& own = *static_cast<Held*>(user);
        errno = own.kept.value;
        own.result = own.make();
        own.kept.value = errno;
    };
    is_inside = true;
    hook(*active, Call{make_call, &held});
    is_inside = false;
    return held.result;
}

template <class Make>
auto present(Present& frame, Make make) {
    if (!prepare_for(frame.way)) {
        return make();
    }
    return through([&](const Hooks& active, Call call) { active.present(frame, call); }, make);
}

} // namespace perfring::attach
