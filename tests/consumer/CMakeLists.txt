# A game that knows perfring only as its users do.
cmake_minimum_required(VERSION 3.21)
project(game CXX)
add_compile_options(-Wall -Wextra -Werror)

if(PERFRING_SOURCE)
    add_subdirectory(${PERFRING_SOURCE} perfring)
else()
    find_package(perfring REQUIRED)
    add_executable(shipped game.cpp)
endif()
find_package(SDL2 REQUIRED)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE perfring::sdl perfring::heap SDL2::SDL2)
if(TARGET shipped)
    target_link_libraries(shipped PRIVATE perfring::disabled SDL2::SDL2)
endif()
