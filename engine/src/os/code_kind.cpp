#include "os/code_kind.hpp"

#include "base/patterns.hpp"

namespace perfring::detail::os {

bool is_system_module(std::string_view path) noexcept {
    return path.starts_with("/usr/lib") || path.starts_with("/lib") || path.starts_with('[');
}

CodeKind code_kind_of(std::string_view path) noexcept {
    constexpr std::string_view DRIVERS_HELPERS =
        "libLLVM* libdrm* libglapi* libgbm* libGL.so* libGLX.so* libEGL.so* libGLdispatch* "
        "libvulkan.so* opengl32.dll vulkan-1.dll";
    const std::string_view name = path.substr(path.rfind('/') + 1);
    // Games often bring these with them, so the folder does not tell.
    if (matches_any("libc.so* libm.so* ld-linux* libstdc++* libc++* libgcc_s* libwinpthread* "
                    "msvcp* vcruntime* ucrtbase*",
                    name)) {
        return CodeKind::runtime;
    }
    if (matches_any(DRIVER_MODULES, name) || matches_any(DRIVERS_HELPERS, name)) {
        return CodeKind::driver;
    }
    return is_system_module(path) ||
                   matches_any(
                       "libSDL* libperfring* sdl2* sdl3* perfring_* d3dcompiler_* dxcompiler.dll",
                       name)
               ? CodeKind::library
               : CodeKind::game;
}

} // namespace perfring::detail::os
