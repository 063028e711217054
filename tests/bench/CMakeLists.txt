function(add_benchmark name)
    add_executable(${name} ${ARGN})
    perfring_own_source(${name})
    target_include_directories(${name} PRIVATE ../../engine/src ../../overlay/src ../../demo/src)
endfunction()

add_benchmark(hitch_accuracy hitch_accuracy.cpp playtest.cpp random_game.cpp ../../demo/src/posix/faults.cpp)
target_link_libraries(hitch_accuracy PRIVATE perfring::sdl perfring::heap SDL2::SDL2 OpenGL::GL)

if(TARGET perfring_stacks)
    add_benchmark(stack_accuracy stack_accuracy.cpp playtest.cpp random_game.cpp ../../demo/src/posix/faults.cpp)
    target_link_libraries(stack_accuracy PRIVATE perfring::sdl perfring::stacks perfring::heap SDL2::SDL2 OpenGL::GL)
    # That takes out the game's spans, and leaves it the real Profiler.
    target_compile_definitions(stack_accuracy PRIVATE PERFRING_DISABLED)
    add_benchmark(vsync_accuracy vsync_accuracy.cpp vsync_game.cpp)
    target_link_libraries(vsync_accuracy PRIVATE perfring::stacks)
    add_benchmark(stack_cost stack_cost.cpp)
    target_link_libraries(stack_cost PRIVATE perfring::stacks)
endif()

if(TARGET perfring_cli)
    find_package(simdjson REQUIRED CONFIG)
    add_benchmark(trace_cost trace_cost.cpp)
    target_link_libraries(trace_cost PRIVATE perfring::read perfring::heap simdjson::simdjson)
endif()

# The peers are optional: without its library, each is a program that only fails.
set(PERFRING_PEERS "" CACHE PATH "A conda prefix that has tracy-profiler-client and hdrhistogram-c")
add_executable(tracy_peer overhead/tracy_peer.cpp)
add_executable(hdr_peer overhead/hdr_peer.cpp)
if(EXISTS "${PERFRING_PEERS}/lib/libTracyClient.so")
    target_include_directories(tracy_peer SYSTEM PRIVATE ${PERFRING_PEERS}/include/tracy)
    target_compile_definitions(tracy_peer PRIVATE TRACY_ENABLE TRACY_IMPORTS)
    target_link_libraries(tracy_peer PRIVATE ${PERFRING_PEERS}/lib/libTracyClient.so)
    target_link_options(tracy_peer PRIVATE LINKER:--allow-shlib-undefined)
endif()
if(EXISTS "${PERFRING_PEERS}/lib/libhdr_histogram.so")
    target_include_directories(hdr_peer SYSTEM PRIVATE ${PERFRING_PEERS}/include)
    target_link_libraries(hdr_peer PRIVATE ${PERFRING_PEERS}/lib/libhdr_histogram.so)
endif()

add_benchmark(lone_game overhead/lone_game.cpp)
target_link_libraries(lone_game PRIVATE perfring::heap)
if(TARGET perfring_stacks)
    add_benchmark(plain_malloc_game overhead/malloc_game.cpp)
    add_benchmark(counted_malloc_game overhead/malloc_game.cpp)
    target_compile_definitions(counted_malloc_game PRIVATE COUNTS_SITES)
    target_link_libraries(counted_malloc_game PRIVATE perfring::malloc perfring::heap perfring::stacks)
endif()
add_benchmark(empty_game overhead/empty_game.cpp)
target_link_libraries(empty_game PRIVATE SDL2::SDL2 OpenGL::GL)
add_benchmark(overhead overhead/calls.cpp overhead/frames.cpp overhead/growth.cpp
    overhead/helper.cpp overhead/main.cpp overhead/overlay.cpp overhead/sites.cpp overhead/table.cpp)
target_link_libraries(overhead PRIVATE perfring::overlay perfring::bench perfring::heap perfring_imgui)
target_compile_definitions(overhead PRIVATE
    OVERHEAD_TRACY="$<TARGET_FILE:tracy_peer>" OVERHEAD_HDR="$<TARGET_FILE:hdr_peer>"
    OVERHEAD_LONE="$<TARGET_FILE:lone_game>" OVERHEAD_COMPILER="${CMAKE_CXX_COMPILER}"
    OVERHEAD_EMPTY_GAME="$<TARGET_FILE:empty_game>"
    OVERHEAD_ATTACH="$<$<TARGET_EXISTS:perfring-attach>:$<TARGET_FILE:perfring-attach>>"
    OVERHEAD_PLAIN_GAME="$<$<TARGET_EXISTS:perfring_stacks>:$<TARGET_FILE:plain_malloc_game>>"
    OVERHEAD_COUNTED_GAME="$<$<TARGET_EXISTS:perfring_stacks>:$<TARGET_FILE:counted_malloc_game>>"
    OVERHEAD_INCLUDE="${perfring_SOURCE_DIR}/engine/include"
    OVERHEAD_TRACY_INCLUDE="${PERFRING_PEERS}/include/tracy")
add_dependencies(overhead empty_game lone_game tracy_peer hdr_peer)
if(TARGET perfring-attach)
    add_dependencies(overhead perfring-attach)
endif()
if(TARGET perfring_stacks)
    target_link_libraries(overhead PRIVATE perfring::stacks)
    add_dependencies(overhead plain_malloc_game counted_malloc_game)
endif()
