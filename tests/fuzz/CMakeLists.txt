# Only the "fuzz" preset links these. In any other they are listed so that clang-tidy has flags.
function(add_fuzzer name)
    if(CMAKE_CXX_FLAGS MATCHES fuzzer)
        add_executable(fuzz_${name} ${name}.cpp ${ARGN})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
    endif()
    target_include_directories(fuzz_${name} PRIVATE ../../engine/src ../../overlay/src)
    target_link_libraries(fuzz_${name} PRIVATE perfring::read)
endfunction()

add_fuzzer(file)
add_fuzzer(keys ../../overlay/src/keys.cpp)
