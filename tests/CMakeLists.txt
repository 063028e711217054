find_package(Catch2 QUIET CONFIG)
find_package(nlohmann_json QUIET CONFIG)
if(NOT TARGET Catch2::Catch2 OR NOT TARGET nlohmann_json::nlohmann_json OR NOT TARGET perfring_report)
    perfring_turned_off("the test suite" "Catch2, nlohmann_json or stb")
    return()
endif()
include(Catch)

# Not an archive, which MinGW would take half a minute to index.
add_library(test_support OBJECT support/main.cpp)
target_link_libraries(test_support PUBLIC perfring::report perfring::heap
    $<IF:$<TARGET_EXISTS:Catch2::Catch2WithMain>,Catch2::Catch2WithMain,Catch2::Catch2>)
target_compile_definitions(test_support PRIVATE $<$<TARGET_EXISTS:Catch2::Catch2WithMain>:HAS_CATCH_MAIN>)
target_include_directories(test_support PUBLIC . ../engine/src ../overlay/src)
# An unexpected exception still fails its case, with no try block in every assertion to compile.
target_compile_definitions(test_support PUBLIC CATCH_CONFIG_FAST_COMPILE)
# Optimising a test costs more time than it saves.
target_compile_options(test_support PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang>:-O0 -fsized-deallocation>)

# matching.sh reads index.tsv to learn what to build for a pattern. A line has tabs between a name,
# a label, the targets that are needed and any Catch2 sources.
function(add_to_index name label targets sources)
    list(JOIN targets " " targets)
    set_property(GLOBAL APPEND_STRING PROPERTY perfring_tests "${name}\t${label}\t${targets}\t${sources}\n")
endfunction()
function(write_index)
    get_property(index GLOBAL PROPERTY perfring_tests)
    file(GENERATE OUTPUT index.tsv CONTENT "${index}")
endfunction()
cmake_language(DEFER CALL write_index)

# add_cases(<program> <label> <source>...) adds a Catch2 program, and each of its cases as a test.
# Names and tags last as long as a process, so each case has a process of its own.
function(add_cases name label)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE test_support)
    catch_discover_tests(${name} PROPERTIES LABELS ${label} ENVIRONMENT PERFRING_LAYOUT=none)

    file(RELATIVE_PATH folder ${perfring_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    set(sources "$<FILTER:$<TARGET_PROPERTY:${name},SOURCES>,EXCLUDE,^/>")
    add_to_index(${name} ${label} "${name};$<TARGET_PROPERTY:${name},TESTS_ALSO_NEED>"
        "${folder}/$<JOIN:${sources}, ${folder}/>")
endfunction()

# add_check(<name> <label> <command>... [NEEDS <target>...]) adds a command as one test. NEEDS is
# for targets that the command neither starts with nor names in a $<TARGET_FILE>.
function(add_check name label)
    cmake_parse_arguments(arg "" "" NEEDS ${ARGN})
    add_test(NAME ${name} COMMAND ${arg_UNPARSED_ARGUMENTS})
    set_tests_properties(${name} PROPERTIES
        LABELS ${label} ENVIRONMENT PERFRING_LAYOUT=none SKIP_RETURN_CODE 77)
    # These play in real time.
    if(label MATCHES "e2e|travels|wine")
        set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
    endif()

    if(TARGET "${ARGV2}")
        list(APPEND arg_NEEDS ${ARGV2})
    endif()
    list(FILTER ARGN INCLUDE REGEX "^\\$<TARGET_FILE:")
    list(TRANSFORM ARGN REPLACE ".*:(.*)>" "\\1")
    add_to_index(${name} ${label} "${arg_NEEDS};${ARGN}" "")
endfunction()

add_cases(engine_tests engine
    engine/budget/check_test.cpp
    engine/c/api_test.cpp
    engine/heap/counting_test.cpp
    engine/heap/snapshot_test.cpp
    engine/heap/tracking_test.cpp
    engine/analysis/catching_test.cpp
    engine/analysis/context_test.cpp
    engine/analysis/keeping_test.cpp
    engine/analysis/own_work_test.cpp
    engine/analysis/pacing_test.cpp
    engine/analysis/stutter_test.cpp
    engine/analysis/trend_test.cpp
    engine/analysis/stack_test.cpp
    engine/analysis/verdict_test.cpp
    engine/latency/stats_test.cpp
    engine/os/worker_test.cpp
    engine/recorder/capture_test.cpp
    engine/recorder/clock_test.cpp
    engine/recorder/frame_test.cpp
    engine/recorder/limits_test.cpp
    engine/recorder/nesting_test.cpp
    engine/recorder/ring_test.cpp
    engine/recorder/sink_test.cpp
    engine/recorder/thread_test.cpp
    engine/report/chart_test.cpp
    engine/report/picture_test.cpp
    engine/report/save_test.cpp
    engine/base/percentile_test.cpp
    engine/base/text_test.cpp
    engine/trace/folder_test.cpp
    engine/trace/hang_test.cpp
    engine/trace/stream_test.cpp)
set(fixtures ${CMAKE_CURRENT_SOURCE_DIR}/engine/trace/fixtures)
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
add_custom_command(OUTPUT ${locales}/de_DE.UTF-8/LC_NUMERIC
    COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
    COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8)
target_sources(engine_tests PRIVATE ${locales}/de_DE.UTF-8/LC_NUMERIC)
target_link_libraries(engine_tests PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(engine_tests PRIVATE TEST_LOCALES="${locales}" TRACE_FIXTURES="${fixtures}")

set(e2e ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
if(TARGET perfring_cli AND NOT CMAKE_CROSSCOMPILING)
    set(bench_fixtures ${CMAKE_CURRENT_SOURCE_DIR}/engine/bench/fixtures)
    add_cases(bench_tests read
        engine/bench/budget_file_test.cpp engine/bench/compare_test.cpp engine/bench/runner_test.cpp)
    target_link_libraries(bench_tests PRIVATE perfring::bench)
    target_compile_definitions(bench_tests PRIVATE BENCH_FIXTURES="${bench_fixtures}")
    add_executable(simulations engine/bench/simulations.cpp)
    target_include_directories(simulations PRIVATE ../engine/src)
    target_link_libraries(simulations PRIVATE perfring::bench)
    add_check("equals are seldom called different, and a slowdown is found" e2e simulations)
    add_check("the program checks, compares and benchmarks" read bash ${e2e}/judging.sh
        $<TARGET_FILE:perfring_cli> ${fixtures}/version-1.jsonl ${bench_fixtures})
    add_executable(kill_at e2e/kill_at.cpp)
    add_check("a killed recording leaves the old budget file or the new" e2e
        bash ${e2e}/killed_record.sh $<TARGET_FILE:kill_at> $<TARGET_FILE:perfring_cli>
        ${fixtures}/version-1.jsonl ${bench_fixtures}/budgets-1.json)

    find_package(ZLIB REQUIRED)
    add_cases(read_tests read
        engine/read/heap_test.cpp engine/read/import_test.cpp engine/read/layouts_test.cpp
        engine/read/samples_test.cpp engine/read/smoothness_test.cpp engine/read/trace_test.cpp
        engine/playtest/playtest_test.cpp)
    target_link_libraries(read_tests PRIVATE perfring_playtest ZLIB::ZLIB nlohmann_json::nlohmann_json)
    target_compile_definitions(read_tests PRIVATE TRACE_FIXTURES="${fixtures}"
        TRACE_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds/trace")
    add_check("the perfring program" read bash ${CMAKE_CURRENT_SOURCE_DIR}/e2e/program.sh
        $<TARGET_FILE:perfring_cli> ${fixtures}/version-1.jsonl)
    add_check("a browser, speedscope and DuckDB take the output" e2e
        bash ${CMAKE_CURRENT_SOURCE_DIR}/readers/check.sh $<TARGET_FILE:perfring_cli>
        ${CMAKE_CURRENT_BINARY_DIR}/readers)
    add_subdirectory(fuzz)
endif()

add_executable(outside_main engine/recorder/outside_main.cpp)
target_link_libraries(outside_main PRIVATE perfring::heap)
add_check("spans and allocations work outside main" engine outside_main)
add_executable(uncounted engine/heap/uncounted.cpp)
target_link_libraries(uncounted PRIVATE perfring::core)
add_check("with no heap counter there are no heap figures" engine uncounted)
add_executable(own_new engine/heap/own_new.cpp)
target_link_libraries(own_new PRIVATE perfring::core)
add_check("a game's own operator new reports to the same tags" engine own_new)
add_subdirectory(engine/modules)
# Its plug-ins link against it, so they cannot be its dependencies.
set_target_properties(module_tests PROPERTIES TESTS_ALSO_NEED modules)
# For the presets that run the tests whose labels start with "engine".
add_custom_target(engine_programs)
add_dependencies(engine_programs engine_tests outside_main uncounted own_new modules)
if(WIN32 AND TARGET perfring_stacks)
    add_subdirectory(windows)
elseif(TARGET perfring_stacks)
    add_subdirectory(engine/stacks)
    add_subdirectory(engine/malloc)
    add_subdirectory(hazards)
endif()

add_executable(real_game platforms/real_game.cpp)
target_include_directories(real_game PRIVATE ../engine/src)
target_link_libraries(real_game PRIVATE perfring::report perfring::heap)
if(CMAKE_CROSSCOMPILING)
    add_check("a trace and a report open on another platform" travels
        bash ${CMAKE_CURRENT_SOURCE_DIR}/platforms/travels.sh
        ${perfring_SOURCE_DIR}/build/default/bin/perfring ${CMAKE_SYSTEM_NAME}
        ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:real_game>)
    return()
endif()

add_check("a span that is compiled out leaves nothing" project
    bash ${e2e}/compiled_out.sh ${CMAKE_CXX_COMPILER})
add_check("includes follow the layers" project bash ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)
add_check("each header stands alone, and core needs no exceptions" source
    bash ${CMAKE_CURRENT_SOURCE_DIR}/headers.sh ${CMAKE_CXX_COMPILER})

if(NOT TARGET perfring_sdl)
    perfring_turned_off("testing of the overlay" "what perfring::sdl needs")
    return()
endif()
include(../overlay/cmake/find-imgui.cmake)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED)
find_package(SDL2 REQUIRED CONFIG)
find_library(STB_LIBRARY stb REQUIRED)

add_cases(overlay_tests overlay
    overlay/guest_test.cpp overlay/hud_test.cpp overlay/narrow_test.cpp overlay/panel_test.cpp)
target_link_libraries(overlay_tests PRIVATE perfring::overlay perfring_imgui)

function(add_sdl_tests name)
    add_executable(${name}
        overlay/layer_test.cpp overlay/old_gl_test.cpp overlay/renderer_test.cpp overlay/sdl_test.cpp)
    target_include_directories(${name} SYSTEM PRIVATE ${PERFRING_STB_INCLUDE})
    target_compile_definitions(${name} PRIVATE GL_GLEXT_PROTOTYPES)
    target_link_libraries(${name} PRIVATE test_support ${ARGN} perfring_imgui OpenGL::GL ${STB_LIBRARY})
endfunction()
add_sdl_tests(sdl_tests perfring::sdl SDL2::SDL2)

# Mesa does not free all that it holds before the process ends.
set(ignoring_leaks ${CMAKE_COMMAND} -E env LSAN_OPTIONS=detect_leaks=0)
set(on_a_display xvfb-run -a -s "-screen 0 1280x720x24 -nolisten tcp -noreset")
add_check("the SDL backend" overlay ${ignoring_leaks} ${on_a_display} $<TARGET_FILE:sdl_tests>)
# The overlay paints in another way on a GPU. This setting of Mesa's has it believe that it has one.
add_check("the SDL backend, as on a GPU" overlay
    ${ignoring_leaks} force_gl_renderer=pretend ${on_a_display} $<TARGET_FILE:sdl_tests>)
set(on_compat bash ${CMAKE_CURRENT_SOURCE_DIR}/platforms/compat.sh ${on_a_display})
add_check("the SDL backend, on sdl2-compat" e2e ${on_compat} $<TARGET_FILE:sdl_tests>)
find_package(SDL3 QUIET CONFIG)
if(TARGET perfring_sdl3)
    add_sdl_tests(sdl3_tests perfring::sdl3 SDL3::SDL3)
    target_compile_definitions(sdl3_tests PRIVATE PERFRING_SDL3)
    add_check("the SDL backend, on SDL3" e2e ${on_a_display} $<TARGET_FILE:sdl3_tests>)
    add_check("the SDL backend, on SDL3 as on a GPU" e2e
        ${ignoring_leaks} force_gl_renderer=pretend ${on_a_display} $<TARGET_FILE:sdl3_tests>)
endif()

function(add_consumer name label way)
    add_check(${name} ${label} ${on_a_display} bash ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.sh
        ${perfring_BINARY_DIR} ${way} NEEDS ${ARGN})
endfunction()
if(PERFRING_INSTALL)
    foreach(target IN ITEMS perfring_disabled perfring_heap perfring_malloc perfring_stacks perfring_bench
            perfring_sdl perfring_sdl3 perfring_read perfring_cli perfring-view perfring-attach perfring-demo)
        list(APPEND installed $<TARGET_NAME_IF_EXISTS:${target}>)
    endforeach()
    add_consumer("games build against an install that has been moved" installed installed ${installed})
    add_consumer("games build against an archive, and through pkg-config" installed-archive archive ${installed})
endif()
add_consumer("the guide's game fetches perfring and finds its stutter" source guide)
add_consumer("a strict game with Dear ImGui 1.92 builds perfring shared" source subdirectory)
add_consumer("games build with perfring compiled out" source compiled_out)

add_subdirectory(promises)

if(NOT TARGET perfring-demo)
    return()
endif()
set(demo $<TARGET_FILE:perfring-demo>)
add_check("the demo plays the same with tools on, off and compiled out" demo ${ignoring_leaks}
    bash ${e2e}/same_game.sh ${demo} $<TARGET_FILE:perfring-demo-compiled-out>)
add_check("the demo names the cause when it cannot run" demo ${ignoring_leaks}
    bash ${e2e}/errors.sh ${demo})
add_check("with no display the demo leaves a picture of the panel" e2e bash ${e2e}/headless.sh ${demo})
add_check("a killed game loses at most its last 250 ms" e2e bash ${e2e}/killed.sh ${demo})
add_check("keys and clicks work the overlay" e2e ${on_a_display} bash ${e2e}/keys.sh ${demo})
add_check("a stall is still explained after the ring has turned over" e2e ${on_a_display}
    bash ${e2e}/stutter_hunt.sh ${demo})
if(TARGET perfring-view)
    add_check("a regression fails its budget, and compare names it" e2e
        bash ${e2e}/regression.sh ${demo} $<TARGET_FILE:perfring_cli>)
    add_check("the demo keeps to its budgets" e2e
        bash ${e2e}/own_budgets.sh ${demo} $<TARGET_FILE:perfring_cli> --skip-times)
    add_check("F4 saves a report that the program and the viewer open" e2e ${on_a_display}
        bash ${e2e}/save.sh ${demo} $<TARGET_FILE:perfring_cli> $<TARGET_FILE:perfring-view>)
    if(TARGET perfring_stacks)
        add_check("a playtest of stripped builds ranks a new fault first" e2e
            bash ${e2e}/playtest.sh ${demo} $<TARGET_FILE:perfring_cli>)
    endif()
    target_sources(overlay_tests PRIVATE overlay/viewer_test.cpp ../overlay/viewer/viewer.cpp)
    target_include_directories(overlay_tests PRIVATE ../overlay/viewer)
    target_compile_definitions(overlay_tests PRIVATE TRACE_FIXTURES="${fixtures}")
    target_link_libraries(overlay_tests PRIVATE perfring::read)
endif()

if(TARGET perfring-attach)
    add_subdirectory(overlay/attach)
endif()

# Built by other tests, and listed here so that clang-tidy has their flags.
find_package(PkgConfig QUIET)
pkg_check_modules(lua QUIET lua5.4)
add_library(lint_only OBJECT EXCLUDE_FROM_ALL consumer/c_game.c consumer/game.cpp
    consumer/imgui_game.cpp consumer/old_game.cpp consumer/vulkan_game.cpp
    ../engine/src/os/other_unix/system.cpp)
set_target_properties(lint_only PROPERTIES UNITY_BUILD OFF)
target_include_directories(lint_only SYSTEM PRIVATE ${lua_INCLUDE_DIRS})
target_include_directories(lint_only PRIVATE ../engine/src)
target_link_libraries(lint_only PRIVATE perfring::sdl perfring_imgui SDL2::SDL2)

add_subdirectory(bench)
