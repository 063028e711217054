add_executable(plain_game plain_game.cpp)
target_link_libraries(plain_game PRIVATE SDL2::SDL2)
add_library(injector MODULE injector.cpp)
target_link_libraries(injector PRIVATE SDL2::SDL2)

set(attach $<TARGET_FILE:perfring-attach>)
function(add_attach_checks suffix)
    add_check("perfring-attach runs a game as it would run alone${suffix}" e2e ${ARGN}
        bash ${e2e}/attach.sh $<TARGET_FILE:plain_game> ${attach} ${demo} ${CMAKE_C_COMPILER})
    foreach(game IN ITEMS chocolate-doom neverball)
        add_check("perfring-attach explains the stutters of ${game}${suffix}" e2e ${ARGN}
            bash ${e2e}/real_games.sh ${attach} $<TARGET_FILE:perfring_cli> $<TARGET_FILE:injector> ${game}
            ${CMAKE_CURRENT_BINARY_DIR})
    endforeach()
endfunction()
add_attach_checks("" ${on_a_display})
add_attach_checks(", on sdl2-compat" ${on_compat})
add_check("perfring-attach --heap names the line that allocates" e2e ${on_a_display}
    bash ${e2e}/attach_heap.sh $<TARGET_FILE:plain_game> ${attach} $<TARGET_FILE:perfring_cli> ${demo})
