#include "os/code_kind.hpp"

#include "base/patterns.hpp"

namespace perfring::detail::os {

bool is_system_module(std::string_view path) noexcept {
    // Steam's container has the system under /run/host. Nix has a folder for each package.
    const bool is_in_nix_library =
        path.starts_with("/nix/store/") && path.find("/lib/") != std::string_view::npos;
    return is_in_nix_library || path.starts_with("/run/host/") || path.starts_with("/usr/lib") ||
           path.starts_with("/lib") || path.starts_with('[');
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
