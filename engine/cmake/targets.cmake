# How each of perfring's targets is set up. Every flag is private, so none reaches a game's build.

# The folder that has the programs' code for this system.
if(WIN32)
    set(perfring_system windows)
else()
    set(perfring_system posix)
endif()
set(perfring_origin "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")

function(perfring_own_source target)
    target_compile_features(${target} PRIVATE cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    if(WIN32)
        # SDL's OpenGL header brings in windows.h, and SDL would rename main.
        target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN SDL_MAIN_HANDLED)
    endif()
    if(MINGW)
        target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
    endif()
    if(MSVC)
        target_compile_options(${target} PRIVATE /utf-8 /EHsc /fp:precise /bigobj /permissive- /Zc:__cplusplus
            /constexpr:steps100000000)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS _SILENCE_CXX17_CODECVT_HEADER_DEPRECATION_WARNING)
    elseif(perfring_IS_TOP_LEVEL OR PERFRING_WERROR)
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast
            -Wnon-virtual-dtor -Woverloaded-virtual -Wformat=2 -Wimplicit-fallthrough
            $<$<BOOL:${PERFRING_WERROR}>:-Werror>)
    else()
        # The game's flags come down to here. Its warnings are for its own code.
        # Without exceptions, running out of memory would end the game.
        target_compile_options(${target} PRIVATE -w -fno-fast-math -fexceptions)
    endif()
endfunction()

# Gives perfring_<name> its public name and a place in the package. A set other than "engine" is
# loaded only where its dependencies are found.
function(perfring_publish name set)
    add_library(perfring::${name} ALIAS perfring_${name})
    set_target_properties(perfring_${name} PROPERTIES EXPORT_NAME ${name})
    if(PERFRING_INSTALL)
        install(TARGETS perfring_${name} EXPORT perfring-${set})
    endif()
endfunction()

# The calling folder's include/, where a game's warnings do not reach.
function(perfring_interface_headers target)
    if(NOT perfring_IS_TOP_LEVEL)
        set(system SYSTEM)
    endif()
    target_include_directories(${target} ${system} INTERFACE
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# That, and the folder's src/ for the target itself.
function(perfring_headers target)
    perfring_interface_headers(${target})
    target_include_directories(${target} PRIVATE include src)
endfunction()

# perfring_sources(<variable> <folder>...) finds the sources in folders under the calling one's src/.
function(perfring_sources variable)
    list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.cpp" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# perfring_library(<name> <set> [STATIC] <source>...), with the calling folder's include/ and src/
function(perfring_library name set)
    add_library(perfring_${name} ${ARGN})
    perfring_own_source(perfring_${name})
    target_compile_features(perfring_${name} PUBLIC cxx_std_20)
    perfring_headers(perfring_${name})
    target_include_directories(perfring_${name} PRIVATE ${perfring_SOURCE_DIR}/engine/src)
    # C++ is compatible at source level only, so each release has a library name of its own.
    set_target_properties(perfring_${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN ON
        WINDOWS_EXPORT_ALL_SYMBOLS ON VERSION ${PROJECT_VERSION} INSTALL_RPATH "${perfring_origin}")
    if(NOT perfring_IS_TOP_LEVEL AND NOT PERFRING_INSTALL)
        set_target_properties(perfring_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    perfring_publish(${name} ${set})
endfunction()

# For a static library that a game never calls. The linker is told to look for `symbol` in it.
function(perfring_always_linked target symbol)
    if(MSVC)
        target_link_options(${target} INTERFACE /INCLUDE:${symbol})
    elseif(APPLE)
        target_link_options(${target} INTERFACE -Wl,-u,_${symbol})
    else()
        target_link_options(${target} INTERFACE -Wl,-u,${symbol})
    endif()
endfunction()

function(perfring_program target)
    file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    # With a generator expression, Visual Studio adds no folder for the configuration.
    set_target_properties(${target} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY $<1:${perfring_BINARY_DIR}/bin> INSTALL_RPATH "${perfring_origin}/${lib_from_bin}")
    if(WIN32)
        target_sources(${target} PRIVATE ${perfring_SOURCE_DIR}/engine/cli/windows/utf8.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
    endif()
    if(PERFRING_INSTALL)
        install(TARGETS ${target})
    endif()
endfunction()

# With PERFRING_ENABLED off, a game links the same names and gets nothing.
function(perfring_compiled_out)
    foreach(name IN LISTS ARGN)
        add_library(perfring_${name} INTERFACE)
        target_link_libraries(perfring_${name} INTERFACE perfring::disabled)
        perfring_publish(${name} engine)
    endforeach()
endfunction()

function(perfring_turned_off what needs)
    message(STATUS "perfring: ${what} is off: ${needs} was not found")
endfunction()

# Makes each file's bytes available to the target's source, as "<its name>.inc".
function(perfring_embed target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    foreach(file IN LISTS ARGN)
        file(READ ${file} bytes HEX)
        string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
        get_filename_component(name ${file} NAME)
        file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "${bytes}\n" @ONLY)
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
