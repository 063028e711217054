// Whose code a module is, going by its file's path. On Windows, give it in lower case.
#pragma once

#include <cstdint>
#include <string_view>

namespace perfring::detail::os {

enum class CodeKind : std::uint8_t {
    game,
    library, ///< the system's, SDL or perfring
    runtime, ///< the C or C++ library, which only ever works for its caller
    driver,  ///< the graphics driver
};

/// The graphics drivers' main modules, for matches_any().
inline constexpr std::string_view DRIVER_MODULES =
    "*_dri.so libgallium* libnvidia-* libGLX_* libEGL_* libvulkan_* amdvlk* "
    "nvoglv64.dll nvwgf2umx.dll nvd3dumx.dll atio6axx.dll atidxx64.dll amdxx64.dll amdxc64.dll "
    "*icd64.dll igd9* igd10* igd11* igd12* igvk64.dll d3d9.dll d3d10warp.dll d3d11.dll d3d12.dll "
    "d3d12core.dll dxgi.dll wined3d.dll";

[[nodiscard]] bool is_system_module(std::string_view path) noexcept;
/// For any module but the program itself. It does not allocate.
[[nodiscard]] CodeKind code_kind_of(std::string_view path) noexcept;

} // namespace perfring::detail::os
