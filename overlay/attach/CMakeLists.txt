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

add_loaded_library(perfring-shim real_sdl.cpp shim.cpp)
target_compile_options(perfring-shim PRIVATE -fno-exceptions)
target_link_libraries(perfring-shim PRIVATE ${CMAKE_DL_LIBS})

# A game may have an ImGui of its own, and bring an older C++ library.
function(export_only name map)
    target_link_options(${name} PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${map} LINKER:--undefined-version LINKER:-z,lazy
        $<$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>:-static-libstdc++>)
endfunction()

add_library(perfring_attachment OBJECT attachment.cpp start.cpp)
perfring_own_source(perfring_attachment)
set_target_properties(perfring_attachment PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(perfring_attachment PRIVATE ../../engine/src ../src)
target_link_libraries(perfring_attachment PUBLIC perfring::sdl perfring::stacks SDL2::SDL2)

add_loaded_library(perfring-attached)
target_link_libraries(perfring-attached PRIVATE perfring_attachment)
export_only(perfring-attached exports.map)

# For --heap: the counter that is preloaded, and the overlay again, linked so as to share it.
add_loaded_library(perfring-heap-counter heap.cpp)
target_link_libraries(perfring-heap-counter PRIVATE perfring::malloc)
export_only(perfring-heap-counter heap-exports.map)
add_loaded_library(perfring-attached-heap)
target_link_libraries(perfring-attached-heap PRIVATE perfring_attachment)
export_only(perfring-attached-heap heap-exports.map)

add_executable(perfring-attach child.cpp environment.cpp group_signals.cpp main.cpp summary.cpp
    ../../engine/cli/scratch_folder.cpp ../../engine/cli/posix/system.cpp)
perfring_own_source(perfring-attach)
target_include_directories(perfring-attach PRIVATE ../../engine/src ../../engine/cli)
target_link_libraries(perfring-attach PRIVATE perfring::read)
target_compile_definitions(perfring-attach PRIVATE PERFRING_VERSION="${PROJECT_VERSION}"
    ATTACH_SHIM="$<TARGET_FILE_NAME:perfring-shim>" ATTACH_OVERLAY="$<TARGET_FILE_NAME:perfring-attached>"
    ATTACH_HEAP_COUNTER="$<TARGET_FILE_NAME:perfring-heap-counter>"
    ATTACH_HEAP_OVERLAY="$<TARGET_FILE_NAME:perfring-attached-heap>"
    ATTACH_INSTALLED_LIBRARIES="${libraries_from_bin}")
add_dependencies(perfring-attach perfring-shim perfring-attached perfring-heap-counter
    perfring-attached-heap)
perfring_program(perfring-attach)
