# perfring::stacks under Wine, whose dbghelp reads DWARF 4 as well as PDBs.
function(add_windows_program name source)
    add_executable(${name} ${source})
    target_include_directories(${name} PRIVATE ../../engine/src)
    target_compile_options(${name} PRIVATE -O1 -gdwarf-4)
    target_link_libraries(${name} PRIVATE perfring::stacks ${ARGN})
    add_dependencies(windows_programs ${name})
endfunction()
add_custom_target(windows_programs)

add_windows_program(windows_accuracy accuracy.cpp)
target_sources(windows_accuracy PRIVATE ../bench/vsync_game.cpp)
add_check("under Wine, a game with no spans gets its functions and causes" wine windows_accuracy)

add_library(windows_plug_in MODULE plug_in.cpp)
add_windows_program(windows_stress stress.cpp perfring::heap dbghelp)
target_compile_definitions(windows_stress PRIVATE WINDOWS_PLUG_IN="$<TARGET_FILE_NAME:windows_plug_in>")
add_dependencies(windows_stress windows_plug_in)
add_check("suspending disturbs nothing that a game does" wine windows_stress 2000)

set(perfring_here ${perfring_SOURCE_DIR}/build/default/bin/perfring)
add_windows_program(stuck_game stuck_game.cpp)
add_windows_program(name_offset name_offset.cpp)
add_check("a Windows game that hangs and is killed leaves where it stood" wine
    bash ${CMAKE_CURRENT_SOURCE_DIR}/hang.sh $<TARGET_FILE:stuck_game> ${perfring_here})
add_check("DWARF and a PDB give lines, while the game runs and later" wine
    bash ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh $<TARGET_FILE:stuck_game> ${perfring_here}
    $<TARGET_FILE:name_offset> $<TARGET_FILE:perfring_stacks> $<TARGET_LINKER_FILE:perfring_core>)

add_library(windows_headers OBJECT headers.cpp)
target_link_libraries(windows_headers PRIVATE perfring::overlay)
add_dependencies(windows_programs windows_headers)
