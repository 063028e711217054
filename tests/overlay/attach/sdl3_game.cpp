// sdl3_game RENDERER: an SDL3 game that knows nothing of perfring, and has no loop of its own.
#define SDL_MAIN_USE_CALLBACKS
#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>

#include <cstdio>

SDL_AppResult SDL_AppInit(void** appstate, int, char** argv) {
    SDL_Init(SDL_INIT_VIDEO);
    *appstate = SDL_CreateRenderer(SDL_CreateWindow("game", 900, 600, 0), argv[1]);
    return *appstate != nullptr ? SDL_APP_CONTINUE : SDL_APP_FAILURE;
}

SDL_AppResult SDL_AppIterate(void* appstate) {
    auto* const renderer = static_cast<SDL_Renderer*>(appstate);
    SDL_SetRenderDrawColor(renderer, 90, 140, 200, 255);
    SDL_RenderClear(renderer);
    SDL_RenderPresent(renderer);
    return SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppEvent(void*, SDL_Event* event) {
    if (event->type == SDL_EVENT_KEY_DOWN) {
        std::fprintf(stderr, "the game got %s\n", SDL_GetKeyName(event->key.key));
    }
    return SDL_APP_CONTINUE;
}

void SDL_AppQuit(void*, SDL_AppResult) {}
