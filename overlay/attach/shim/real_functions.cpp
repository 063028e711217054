#include "real_functions.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cstdio>
#include <cstring>

namespace perfring::attach {
namespace {

void* find_in(const char* module, const char* name) noexcept {
    void* const handle = dlopen(module, RTLD_LAZY | RTLD_NOLOAD);
    void* const function = handle != nullptr ? real_dlsym()(handle, name) : nullptr;
    if (handle != nullptr) {
        dlclose(handle);
    }
    return function;
}

/// Keeps the module that has this function from being unloaded, since its address is kept. A
/// plug-in that only depends on that module can still be unloaded.
void keep_loaded(void* function) noexcept {
    if (Dl_info module{}; function != nullptr && dladdr(function, &module) != 0) {
        dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    }
}

/// Modules are looked at one at a time, since none may be opened while they are being listed.
struct ModuleName {
    std::size_t to_skip = 0;
    std::array<char, 4096> text{};
};

int copy_name(dl_phdr_info* module, std::size_t, void* user) noexcept {
    ModuleName& name = *static_cast<ModuleName*>(user);
    if (name.to_skip-- != 0) {
        return 0;
    }
    std::snprintf(name.text.data(), name.text.size(), "%s", module->dlpi_name);
    return 1;
}

} // namespace

Dlsym real_dlsym() noexcept {
    // A sanitizer calls it before any constructor has run.
    static constinit std::atomic<void*> function = nullptr;
    if (function.load() == nullptr) {
        function.store(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5"));
    }
    return reinterpret_cast<Dlsym>(function.load());
}

const char* shim_path() noexcept {
    Dl_info shim{};
    dladdr(reinterpret_cast<void*>(&shim_path), &shim);
    return shim.dli_fname;
}

void* find_own(const char* name) noexcept {
    void* const function = find_in(shim_path(), name);
    dlerror();
    return function;
}

void* find_real(const char* name) noexcept {
    void* function = real_dlsym()(RTLD_NEXT, name);
    // A library that came in with a plug-in, or inside one, is not among the global symbols. What
    // lies before the shim may be another hook.
    bool is_past_shim = false;
    for (std::size_t index = 0; function == nullptr; ++index) {
        ModuleName module{index};
        if (dl_iterate_phdr(copy_name, &module) == 0) {
            break;
        }
        function = is_past_shim ? find_in(module.text.data(), name) : nullptr;
        is_past_shim |= std::strcmp(module.text.data(), shim_path()) == 0;
    }
    keep_loaded(function);
    // The game must not take a failure here for one of its own.
    dlerror();
    return function;
}

void* find_beside(void* function, const char* name) noexcept {
    Dl_info module{};
    void* const found = dladdr(function, &module) != 0 ? find_in(module.dli_fname, name) : nullptr;
    dlerror();
    return found;
}

} // namespace perfring::attach
