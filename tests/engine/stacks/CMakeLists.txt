add_library(stacks_plug_in MODULE plug_in.cpp)
target_compile_options(stacks_plug_in PRIVATE -O2 -g -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(stacks_plug_in PRIVATE LINKER:--build-id=0x0123456789abcdef)
set(plug_in $<TARGET_FILE:stacks_plug_in>)
add_custom_command(TARGET stacks_plug_in POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --only-keep-debug ${plug_in} ${plug_in}.debug
    COMMAND ${CMAKE_OBJCOPY} --strip-all --add-gnu-debuglink=${plug_in}.debug ${plug_in} ${plug_in}.stripped)

add_cases(stacks_tests stacks
    explain_test.cpp late_names_test.cpp mechanism_test.cpp merge_test.cpp profile_test.cpp
    sampling_test.cpp sites_test.cpp text_test.cpp trend_test.cpp)
target_link_libraries(stacks_tests PRIVATE perfring::stacks perfring_libdw ${CMAKE_DL_LIBS})
target_compile_options(stacks_tests PRIVATE -g1)
target_compile_definitions(stacks_tests PRIVATE STACKS_PLUG_IN="${plug_in}")
add_dependencies(stacks_tests stacks_plug_in)

# Lua is linked statically, as games do, since Debian's shared library has no inner names.
find_package(PkgConfig QUIET)
pkg_check_modules(real QUIET IMPORTED_TARGET egl gl libudev zlib)
pkg_check_modules(lua QUIET lua5.4)
find_library(LUA_ARCHIVE liblua5.4.a)
if(real_FOUND AND LUA_ARCHIVE)
    add_cases(library_tests libraries library_test.cpp)
    target_include_directories(library_tests SYSTEM PRIVATE ${lua_INCLUDE_DIRS})
    target_link_libraries(library_tests PRIVATE perfring::stacks PkgConfig::real ${LUA_ARCHIVE})
    target_compile_definitions(library_tests PRIVATE GL_GLEXT_PROTOTYPES)
    target_compile_options(library_tests PRIVATE -g1)
else()
    perfring_turned_off("testing of stacks in real libraries" "EGL, udev, zlib or Lua 5.4")
endif()

add_executable(stack_stress stress.cpp)
target_include_directories(stack_stress PRIVATE ../../../engine/src)
target_link_libraries(stack_stress PRIVATE perfring::stacks perfring_libdw perfring::heap ${CMAKE_DL_LIBS})
target_compile_definitions(stack_stress PRIVATE STACKS_PLUG_IN="${plug_in}")
add_dependencies(stack_stress stacks_plug_in)
add_check("sampling disturbs nothing that a game does" e2e stack_stress 600)

if(TARGET perfring_cli)
    add_executable(stuck_game stuck_game.cpp)
    target_link_libraries(stuck_game PRIVATE perfring::stacks)
    # Binding a function at its first call would take more stack than its crash reporter has left.
    target_link_options(stuck_game PRIVATE LINKER:-z,now)
    add_check("a game that hangs and is killed leaves where it stood" e2e
        bash ${e2e}/hang.sh $<TARGET_FILE:stuck_game> $<TARGET_FILE:perfring_cli>)
endif()
