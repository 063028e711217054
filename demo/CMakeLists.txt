set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)
find_package(SDL2 QUIET CONFIG)
find_package(glm QUIET CONFIG)
find_package(CLI11 QUIET CONFIG)
find_package(Threads QUIET)
foreach(needed IN ITEMS perfring::sdl perfring::bench OpenGL::GL SDL2::SDL2 glm::glm CLI11::CLI11)
    if(NOT TARGET ${needed})
        perfring_turned_off(perfring-demo ${needed})
        return()
    endif()
endforeach()

# What has no spans in it is compiled once, however many ways the game is built.
add_library(perfring_demo_setup OBJECT src/assets.cpp src/options.cpp src/window.cpp)
perfring_own_source(perfring_demo_setup)
target_link_libraries(perfring_demo_setup PUBLIC SDL2::SDL2 PRIVATE CLI11::CLI11)
file(RELATIVE_PATH assets_from_bin ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/perfring)
target_compile_definitions(perfring_demo_setup PRIVATE DEMO_INSTALLED_ASSETS="${assets_from_bin}")

# A system's headers define macros that no other file should meet.
set_source_files_properties(src/windows/faults.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

function(add_demo name)
    add_executable(${name}
        src/${perfring_system}/faults.cpp src/flight.cpp src/flock.cpp src/game.cpp src/jobs.cpp src/main.cpp
        src/models.cpp src/pace.cpp src/particles.cpp src/renderer.cpp src/streamer.cpp
        src/stutter.cpp src/terrain.cpp)
    perfring_own_source(${name})
    target_link_libraries(${name} PRIVATE
        ${ARGN} perfring_demo_setup glm::glm OpenGL::GL Threads::Threads)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${perfring_BINARY_DIR}/bin>)
endfunction()

add_demo(perfring-demo perfring::sdl perfring::bench perfring::heap $<TARGET_NAME_IF_EXISTS:perfring::stacks>)
perfring_program(perfring-demo)
if(PERFRING_BUILD_TESTS AND PERFRING_ENABLED)
    add_demo(perfring-demo-compiled-out perfring::disabled)
endif()
file(MAKE_DIRECTORY ${perfring_BINARY_DIR}/bin)
file(CREATE_LINK ${perfring_SOURCE_DIR}/assets ${perfring_BINARY_DIR}/bin/assets SYMBOLIC RESULT linked)
# Windows lets few users make links.
if(NOT linked STREQUAL 0)
    file(COPY ${perfring_SOURCE_DIR}/assets DESTINATION ${perfring_BINARY_DIR}/bin)
endif()

if(PERFRING_INSTALL)
    install(DIRECTORY ${perfring_SOURCE_DIR}/assets/ DESTINATION ${CMAKE_INSTALL_DATADIR}/perfring)
endif()
