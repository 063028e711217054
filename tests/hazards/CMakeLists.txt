# Ways in which a profiler could harm a game, lose evidence or mislead. Those of the graphics are
# with the overlay's tests.
add_executable(soak soak.cpp)
target_link_libraries(soak PRIVATE perfring::report perfring::heap perfring::stacks)
add_check("hitches, saves, forks, threads and toggling mix safely" stacks soak 6)

if(NOT TARGET perfring_cli)
    return()
endif()
add_cases(hazard_tests hazards
    ending_test.cpp files_test.cpp memory_test.cpp threads_test.cpp words_test.cpp)
target_link_libraries(hazard_tests PRIVATE perfring::read perfring::stacks)
target_compile_options(hazard_tests PRIVATE -g1)
target_link_options(hazard_tests PRIVATE -Wl,--wrap=__cxa_atexit)

function(add_script name script)
    add_check(${name} hazards bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
endfunction()
set(program program.sh $<TARGET_FILE:perfring_cli>)
add_script("a run that was cut short says so and fails its check" ${program} cut_short)
add_script("workloads match in any letter case" ${program} letter_case)
add_script("an export's work grows in step with its hitches" ${program} many_hitches)
add_script("characters that turn or break a line reach no terminal" ${program} unicode_controls)

foreach(allocator IN ITEMS libjemalloc.so.2 libmimalloc.so.2 libtcmalloc_minimal.so.4)
    add_script("the heap is counted exactly over ${allocator}" allocators.sh
        preloaded $<TARGET_FILE:engine_tests> ${allocator}
        "[#counting_test],[#tracking_test],[#snapshot_test]" 12)
endforeach()
add_script("new works in a fortified build" allocators.sh fortified $<TARGET_FILE:perfring_core>)
add_script("the address sanitizer sees one byte past a counted block" allocators.sh
    sanitized $<TARGET_FILE:perfring_core>)
