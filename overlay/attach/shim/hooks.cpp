#include "hooks.hpp"

#include <dlfcn.h>

#include <climits>
#include <cstring>

namespace perfring::attach {
namespace {

constinit std::atomic<const Hooks*> hooks = nullptr;
constinit std::atomic<pid_t> hooked_process = 0;
constinit std::atomic<bool> is_loading = false;
/// For SDL's presents, and for the others.
constinit std::array<std::atomic<bool>, 2> has_tried{};
/// With the links resolved, and before the game can change its folder.
constinit std::array<char, PATH_MAX> shim_folder{};

struct Remembered {
    std::atomic<std::uintptr_t> handle;
    std::atomic<std::uintptr_t> meaning;
};
constinit std::array<Remembered, 64> remembered{};
constinit std::atomic<std::size_t> remembered_count = 0;

[[gnu::constructor]] void note_start() noexcept {
    const KeptErrno kept;
    leave_note(Note::preloaded);
    if (realpath(shim_path(), shim_folder.data()) != nullptr) {
        *std::strrchr(shim_folder.data(), '/') = '\0';
    }
}

/// Each version has a function that the others lack. Null for SDL 1.2.
const char* overlay_for_sdl(void* get_ticks) noexcept {
    if (find_beside(get_ticks, "SDL_GetNumVideoDisplays") != nullptr) {
        return "-sdl2";
    }
    return find_beside(get_ticks, "SDL_GetDisplays") != nullptr ? "-sdl3" : nullptr;
}

void load_overlay(Way way) noexcept {
    const KeptErrno kept;
    const char* const kind = is_sdl(way) ? overlay_for_sdl(find_real("SDL_GetTicks")) : "";
    std::array<char, PATH_MAX + 64> path{};
    if (kind == nullptr || std::getenv(FOLDER_VARIABLE) == nullptr ||
        std::snprintf(path.data(), path.size(), "%s/libperfring-attached%s%s.so",
                      shim_folder.data(), kind,
                      std::getenv(HEAP_VARIABLE) != nullptr ? "-heap" : "") < 0) {
        return;
    }
    // Lazily, since an older SDL lacks functions that only some games need.
    void* const overlay = dlopen(path.data(), RTLD_LAZY | RTLD_LOCAL);
    const auto start =
        reinterpret_cast<Start>(overlay != nullptr ? real_dlsym()(overlay, START_SYMBOL) : nullptr);
    if (start != nullptr) {
        hooked_process.store(getpid());
        hooks.store(start(way, find_real));
    } else if (const char* const why = dlerror(); !is_sdl(way)) {
        // Without SDL's overlay, its frames may still be seen below it.
        refuse("the overlay cannot be loaded: ", why != nullptr ? why : "");
    }
}

} // namespace

const Hooks* loaded_hooks() noexcept {
    return hooks.load();
}

const Hooks* active_hooks() noexcept {
    const Hooks* const known = is_inside ? nullptr : hooks.load();
    return known != nullptr && hooked_process.load() == getpid() ? known : nullptr;
}

bool prepare_for(Way way) noexcept {
    if (hooks.load() == nullptr && !is_loading.exchange(true)) {
        if (hooks.load() == nullptr && !has_tried[is_sdl(way) ? 0 : 1].exchange(true)) {
            load_overlay(way);
        }
        is_loading.store(false);
    }
    const Hooks* const known = hooks.load();
    return known != nullptr && (!is_sdl(way) || known->event_bytes != 0);
}

void remember(std::uintptr_t handle, std::uintptr_t meaning) noexcept {
    for (Remembered& known : remembered) {
        if (known.handle.load() == handle) {
            known.meaning.store(meaning);
            return;
        }
    }
    Remembered& oldest = remembered[remembered_count++ % remembered.size()];
    oldest.handle.store(0);
    oldest.meaning.store(meaning);
    oldest.handle.store(handle);
}

std::uintptr_t recall(std::uintptr_t handle) noexcept {
    for (const Remembered& known : remembered) {
        if (handle != 0 && known.handle.load() == handle) {
            return known.meaning.load();
        }
    }
    return 0;
}

} // namespace perfring::attach
