add_library(mock_dri MODULE driver.cpp)
set_target_properties(mock_dri PROPERTIES PREFIX "")
target_compile_options(mock_dri PRIVATE -O0)

add_cases(malloc_tests malloc malloc_test.cpp)
target_link_libraries(malloc_tests PRIVATE perfring::malloc perfring::stacks ${CMAKE_DL_LIBS})
target_compile_options(malloc_tests PRIVATE -fno-builtin)
target_compile_definitions(malloc_tests PRIVATE MOCK_DRIVER="$<TARGET_FILE:mock_dri>")
add_dependencies(malloc_tests mock_dri)
foreach(allocator IN ITEMS libjemalloc.so.2 libmimalloc.so.2 libtcmalloc_minimal.so.4)
    add_check("malloc is counted exactly over ${allocator}" malloc
        bash ${perfring_SOURCE_DIR}/tests/hazards/allocators.sh preloaded $<TARGET_FILE:malloc_tests>
        ${allocator} "[#malloc_test]" 7)
endforeach()

add_executable(malloc_outside_main ../recorder/outside_main.cpp)
target_link_libraries(malloc_outside_main PRIVATE perfring::malloc perfring::stacks)
add_check("spans and malloc work outside main" malloc malloc_outside_main)

if(NOT BUILD_SHARED_LIBS)
    add_library(malloc_game OBJECT c_game.cpp)
    target_link_libraries(malloc_game PRIVATE perfring::core)
    target_compile_options(malloc_game PRIVATE -fno-builtin)
    add_check("a game whose malloc cannot be counted runs, and is told why" malloc
        bash ${CMAKE_CURRENT_SOURCE_DIR}/linking.sh $<TARGET_OBJECTS:malloc_game>
        $<TARGET_FILE:perfring_malloc> $<TARGET_FILE:perfring_core> ${CMAKE_CXX_COMPILER}
        NEEDS malloc_game)
endif()
