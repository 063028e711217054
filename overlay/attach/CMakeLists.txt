find_path(PERFRING_XCB_INCLUDE xcb/xcb.h)
find_library(PERFRING_XCB_LIBRARY xcb)
if(NOT PERFRING_XCB_INCLUDE OR NOT PERFRING_XCB_LIBRARY)
    perfring_turned_off(perfring-attach libxcb)
    return()
endif()
file(RELATIVE_PATH libraries_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/perfring)

function(add_loaded_library name)
    add_library(${name} MODULE ${ARGN})
    perfring_own_source(${name})
    target_include_directories(${name} PRIVATE ../../engine/src)
    set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
        LIBRARY_OUTPUT_DIRECTORY ${perfring_BINARY_DIR}/bin INSTALL_RPATH "$ORIGIN/..")
    target_link_options(${name} PRIVATE LINKER:--as-needed)
    if(PERFRING_INSTALL)
        install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/perfring)
    endif()
endfunction()

add_loaded_library(perfring-shim
    shim/dlsym_hook.cpp shim/gl_hooks.cpp shim/hooks.cpp shim/real_functions.cpp shim/sdl_hooks.cpp)
# A sanitizer calls dlsym before it is ready, and games that have none load the shim too.
target_compile_options(perfring-shim PRIVATE -fno-exceptions -fno-sanitize=all)
target_link_libraries(perfring-shim PRIVATE ${CMAKE_DL_LIBS})
# Where it is loaded only as a layer, Vulkan would unload it with each instance.
target_link_options(perfring-shim PRIVATE LINKER:-z,nodelete)
find_path(PERFRING_VULKAN_INCLUDE vulkan/vk_layer.h)
if(PERFRING_VULKAN_INCLUDE)
    target_sources(perfring-shim PRIVATE shim/vulkan_layer.cpp)
    target_include_directories(perfring-shim SYSTEM PRIVATE ${PERFRING_VULKAN_INCLUDE})
    # A verdict names the layer's function, so that must leave a frame.
    target_compile_options(perfring-shim PRIVATE -fno-optimize-sibling-calls)
    configure_file(shim/perfring-layer.json ${perfring_BINARY_DIR}/bin/perfring-layers/perfring-layer.json COPYONLY)
    if(PERFRING_INSTALL)
        install(FILES shim/perfring-layer.json DESTINATION ${CMAKE_INSTALL_LIBDIR}/perfring/perfring-layers)
    endif()
else()
    perfring_turned_off("perfring-attach's Vulkan layer" vulkan/vk_layer.h)
endif()

# A game may have an ImGui of its own, and bring an older C++ library.
function(export_only name map)
    target_link_options(${name} PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${map} LINKER:--undefined-version LINKER:-z,lazy
        $<$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>:-static-libstdc++>)
endfunction()

function(add_overlay_part name)
    add_library(${name} OBJECT ${ARGN})
    perfring_own_source(${name})
    set_target_properties(${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_include_directories(${name} PRIVATE ../../engine/src ../src)
    target_link_libraries(${name} PUBLIC perfring::overlay perfring_imgui)
endfunction()
add_overlay_part(perfring_attachment overlay/attachment.cpp overlay/below_sdl.cpp overlay/gl_window.cpp
    overlay/start.cpp overlay/x_window.cpp)
target_include_directories(perfring_attachment SYSTEM PRIVATE ${PERFRING_XCB_INCLUDE})
target_link_libraries(perfring_attachment PUBLIC perfring::stacks ${PERFRING_XCB_LIBRARY})

# The overlay for one SDL or none, and the same again for --heap, linked so as to share the counter.
function(add_overlay suffix source)
    add_overlay_part(perfring_attachment${suffix}_part overlay/${source})
    target_link_libraries(perfring_attachment${suffix}_part PUBLIC ${ARGN})
    foreach(name IN ITEMS perfring-attached${suffix} perfring-attached${suffix}-heap)
        add_loaded_library(${name})
        target_link_libraries(${name} PRIVATE perfring_attachment perfring_attachment${suffix}_part)
        set(overlays ${overlays} ${name})
    endforeach()
    export_only(perfring-attached${suffix} exports.map)
    export_only(perfring-attached${suffix}-heap heap-exports.map)
    set(overlays ${overlays} PARENT_SCOPE)
endfunction()
set(overlays "")
add_overlay("" without_sdl.cpp)
add_overlay(-sdl2 with_sdl.cpp perfring::sdl SDL2::SDL2)
if(TARGET perfring_sdl3)
    add_overlay(-sdl3 with_sdl.cpp perfring::sdl3 SDL3::SDL3)
    target_compile_definitions(perfring_attachment-sdl3_part PRIVATE PERFRING_SDL3)
endif()

# For --heap: the counter that is preloaded.
add_loaded_library(perfring-heap-counter heap.cpp)
target_link_libraries(perfring-heap-counter PRIVATE perfring::malloc)
export_only(perfring-heap-counter heap-exports.map)

add_executable(perfring-attach child.cpp environment.cpp group_signals.cpp main.cpp summary.cpp
    ../../engine/cli/scratch_folder.cpp ../../engine/cli/posix/system.cpp)
perfring_own_source(perfring-attach)
target_include_directories(perfring-attach PRIVATE ../../engine/src ../../engine/cli)
target_link_libraries(perfring-attach PRIVATE perfring::read)
target_compile_definitions(perfring-attach PRIVATE PERFRING_VERSION="${PROJECT_VERSION}"
    ATTACH_SHIM="$<TARGET_FILE_NAME:perfring-shim>" ATTACH_OVERLAY="$<TARGET_FILE_NAME:perfring-attached>"
    ATTACH_HEAP_COUNTER="$<TARGET_FILE_NAME:perfring-heap-counter>"
    ATTACH_HEAP_OVERLAY="$<TARGET_FILE_NAME:perfring-attached-heap>"
    ATTACH_LAYERS="perfring-layers" ATTACH_INSTALLED_LIBRARIES="${libraries_from_bin}")
add_dependencies(perfring-attach perfring-shim perfring-heap-counter ${overlays})
perfring_program(perfring-attach)
