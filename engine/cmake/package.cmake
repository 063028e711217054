# What find_package(perfring) finds.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/perfring)
install(DIRECTORY engine/include/ overlay/include/ TYPE INCLUDE)
install(EXPORT perfring-engine NAMESPACE perfring:: DESTINATION ${package_folder})
foreach(set IN ITEMS overlay sdl sdl3 read stacks)
    if(PERFRING_ENABLED AND TARGET perfring_${set})
        install(EXPORT perfring-${set} NAMESPACE perfring:: DESTINATION ${package_folder})
    endif()
endforeach()

write_basic_package_version_file(perfring-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES engine/cmake/perfring-config.cmake engine/cmake/find-libdw.cmake
              overlay/cmake/find-imgui.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/perfring-config-version.cmake
        DESTINATION ${package_folder})

include(${CMAKE_CURRENT_LIST_DIR}/pkg-config.cmake)

if(PROJECT_IS_TOP_LEVEL)
    install(FILES LICENSE TYPE DOC)
    set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
    set(CPACK_GENERATOR TGZ)
    set(CPACK_SOURCE_GENERATOR "")
    include(CPack)
endif()
