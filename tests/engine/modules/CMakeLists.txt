add_cases(module_tests engine-modules modules_test.cpp)
target_compile_definitions(module_tests PRIVATE MODULES="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(module_tests PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(module_tests PROPERTIES ENABLE_EXPORTS ON)

add_custom_target(modules)
add_dependencies(modules module_tests)
add_dependencies(engine_tests modules)

function(add_module name source)
    add_library(${name} MODULE ${source})
    set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .module)
    add_dependencies(modules ${name})
endfunction()

foreach(name IN ITEMS before after)
    add_module(${name} plug_in.cpp)
    target_compile_definitions(${name} PRIVATE PLUG_IN_NAME="${name}")
    if(BUILD_SHARED_LIBS)
        target_link_libraries(${name} PRIVATE perfring::core)
    else()
        # It uses the game's own copy.
        target_link_options(module_tests PRIVATE $<$<PLATFORM_ID:Windows>:LINKER:--export-all-symbols>)
        target_link_libraries(${name} PRIVATE module_tests)
        target_include_directories(${name} PRIVATE ${perfring_SOURCE_DIR}/engine/include)
        target_compile_features(${name} PRIVATE cxx_std_20)
    endif()
endforeach()

add_module(private_runtime private_runtime.cpp)
target_compile_features(private_runtime PRIVATE cxx_std_20)
target_link_options(private_runtime PRIVATE -static-libstdc++
    $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic,--exclude-libs,ALL,-z,nodelete>)
