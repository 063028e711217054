# Games that know perfring only as its users do.
cmake_minimum_required(VERSION 3.21)
project(games C CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# What a strict engine might have. None of it may trip over perfring.
add_compile_options(-Wall -Wextra -Werror -Wfloat-equal -Wswitch-default -ffast-math
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-Wuseless-cast>")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

find_package(SDL2 REQUIRED)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
set(PERFRING_IMGUI_TARGET PkgConfig::imgui)

get_cmake_property(settings_before CACHE_VARIABLES)
if(PERFRING_SOURCE)
    add_subdirectory(${PERFRING_SOURCE} perfring)
    foreach(folder IN ITEMS . engine overlay)
        get_directory_property(targets DIRECTORY ${PERFRING_SOURCE}/${folder} BUILDSYSTEM_TARGETS)
        list(APPEND leaks ${targets})
    endforeach()
else()
    find_package(perfring REQUIRED)
    add_executable(shipped game.cpp)
    target_link_libraries(shipped PRIVATE perfring::disabled SDL2::SDL2)
endif()
# CMake itself notes where it found a package, and what it learnt of threads.
get_cmake_property(settings CACHE_VARIABLES)
list(REMOVE_ITEM settings ${settings_before})
list(APPEND leaks ${settings})
list(FILTER leaks EXCLUDE REGEX "^(PERFRING|perfring)_|_DIR$|^ZLIB_|Threads|PTHREAD|^FIND_PACKAGE")
if(leaks)
    message(FATAL_ERROR "perfring leaked: ${leaks}")
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE perfring::sdl perfring::heap $<TARGET_NAME_IF_EXISTS:perfring::stacks> SDL2::SDL2)

add_executable(imgui_game imgui_game.cpp)
target_link_libraries(imgui_game PRIVATE perfring::overlay perfring::heap PkgConfig::imgui SDL2::SDL2 OpenGL::GL)

add_executable(c_game c_game.c)
set_target_properties(c_game PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(c_game PRIVATE perfring::sdl PkgConfig::lua SDL2::SDL2)

add_executable(old_game old_game.cpp)
set_target_properties(old_game PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
add_library(profiling INTERFACE)
target_link_libraries(profiling INTERFACE perfring::spans $<LINK_ONLY:perfring::heap>)
target_link_libraries(old_game PRIVATE profiling)

# ImGui's Vulkan backend has changed with nearly every version.
if(imgui_VERSION MATCHES "^1.86" AND NOT PERFRING_SOURCE)
    find_package(glfw3 REQUIRED)
    find_package(Vulkan REQUIRED)
    add_executable(vulkan_game vulkan_game.cpp)
    target_link_libraries(vulkan_game PRIVATE perfring::overlay PkgConfig::imgui glfw Vulkan::Vulkan)
endif()
