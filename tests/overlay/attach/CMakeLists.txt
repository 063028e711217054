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

add_library(staller MODULE staller.cpp)
target_link_libraries(staller PRIVATE ${CMAKE_DL_LIBS})
# check_any_game(<name> <panel|hud|none> <function that it calls once a frame> <command>...)
function(check_any_game name overlay function)
    string(MAKE_C_IDENTIFIER ${name} picture)
    add_check("perfring-attach counts the frames of ${name}, and explains a stall" e2e
        ${CMAKE_COMMAND} -E env ${settings} ${on_a_display} bash ${e2e}/any_game.sh ${attach} $<TARGET_FILE:staller>
        ${CMAKE_CURRENT_BINARY_DIR}/${picture}.png ${overlay} ${function} ${ARGN})
endfunction()

add_executable(surface_game surface_game.cpp)
target_link_libraries(surface_game PRIVATE SDL2::SDL2)
check_any_game("a window surface" panel SDL_UpdateWindowSurfaceRects $<TARGET_FILE:surface_game>)
check_any_game(glxgears hud glXSwapBuffers glxgears -geometry 640x480)
check_any_game(es2gears hud eglSwapBuffers es2gears_x11)
if(PERFRING_VULKAN_INCLUDE)
    check_any_game(vkcube none vkResetFences vkcube)
endif()
find_package(glfw3 QUIET CONFIG)
if(TARGET glfw)
    add_executable(glfw_game glfw_game.cpp)
    target_link_libraries(glfw_game PRIVATE glfw)
    set(settings EARLY_PRESENTS=1) # GLFW clears a new window
    check_any_game("GLFW on GLX" hud glfwSwapBuffers $<TARGET_FILE:glfw_game> glx)
    check_any_game("GLFW on EGL" hud glfwSwapBuffers $<TARGET_FILE:glfw_game> egl)
    unset(settings)
endif()
if(TARGET perfring_sdl3)
    add_executable(sdl3_game sdl3_game.cpp)
    target_link_libraries(sdl3_game PRIVATE SDL3::SDL3)
    # Its presents pass through GLX or Vulkan too.
    check_any_game("SDL3 on OpenGL" panel SDL_RenderPresent $<TARGET_FILE:sdl3_game> opengl)
    check_any_game("SDL3 on its GPU API" panel SDL_RenderPresent $<TARGET_FILE:sdl3_game> gpu)
endif()
set(settings HIDE=1)
check_any_game("a window that is hidden" hud glXSwapBuffers glxgears -geometry 640x480)
