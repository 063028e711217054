# A file for each target, such as perfring-sdl.pc. They find their prefix from where they stand.
set(folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# perfring_pkg_config(<name> <requires> <what a static library needs besides> <linker flags>)
function(perfring_pkg_config name requires static_requires libraries)
    if(NOT TARGET perfring_${name})
        return()
    endif()
    get_target_property(type perfring_${name} TYPE)
    string(APPEND libraries " -lperfring_${name}")
    if(type STREQUAL INTERFACE_LIBRARY)
        set(requires perfring-disabled)
        set(libraries "")
    elseif(type STREQUAL STATIC_LIBRARY)
        # A C compiler does not know that it needs the C++ library.
        set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
        list(FILTER runtime INCLUDE REGEX "^(stdc..|c..|m)$")
        list(JOIN runtime " -l" runtime)
        string(APPEND libraries " -l${runtime} -pthread")
        string(APPEND requires " ${static_requires}")
    endif()
    if(name STREQUAL disabled)
        set(definitions -DPERFRING_DISABLED)
    endif()
    file(CONFIGURE OUTPUT pkgconfig/perfring-${name}.pc @ONLY CONTENT [[
libdir=${pcfiledir}/@to_libraries@
includedir=${pcfiledir}/@to_headers@

Name: perfring::@name@
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Requires: @requires@
Cflags: -I${includedir} @definitions@
Libs: -L${libdir} @libraries@
]])
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pkgconfig/perfring-${name}.pc DESTINATION ${folder})
endfunction()

# An ImGui that did not come from pkg-config is the game's to link.
if(perfring_system_imgui_FOUND AND NOT PERFRING_IMGUI_TARGET)
    set(imgui imgui)
endif()
if(NOT WIN32)
    set(libdw libdw)
endif()
foreach(name IN ITEMS heap malloc stacks)
    if(TARGET perfring_${name})
        get_target_property(${name}_option perfring_${name} INTERFACE_LINK_OPTIONS)
    endif()
endforeach()
perfring_pkg_config(disabled "" "" "")
perfring_pkg_config(core "" "" "")
perfring_pkg_config(heap perfring-core "" "${heap_option}")
perfring_pkg_config(malloc perfring-core "" "${malloc_option} -ldl")
perfring_pkg_config(stacks perfring-core "${libdw}" "${stacks_option}")
perfring_pkg_config(report perfring-core "" "")
perfring_pkg_config(bench perfring-report "" "")
perfring_pkg_config(read perfring-report "simdjson zlib" "")
perfring_pkg_config(overlay perfring-report "${imgui}" "")
perfring_pkg_config(sdl perfring-overlay sdl2 "")
perfring_pkg_config(sdl3 perfring-overlay sdl3 "")
