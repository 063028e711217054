// An SDL2 game that paints its window's surface once, and then shows only a corner of it. It ends
// with status 3 if its pixels are ever changed.
#include <SDL.h>

#include <algorithm>
#include <cstdio>

int main() {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window* const window = SDL_CreateWindow("game", 0, 0, 900, 600, 0);
    SDL_Surface* const surface = SDL_GetWindowSurface(window);
    const Uint32 sky = SDL_MapRGB(surface->format, 90, 140, 200);
    SDL_FillRect(surface, nullptr, sky);
    const auto* const pixels = static_cast<const Uint32*>(surface->pixels);
    const std::ptrdiff_t count = std::ptrdiff_t{surface->w} * surface->h;
    for (SDL_Rect part{0, 0, 900, 600}; std::count(pixels, pixels + count, sky) == count;
         part = {890, 590, 10, 10}) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_KEYDOWN) {
                std::fprintf(stderr, "the game got %s\n", SDL_GetKeyName(event.key.keysym.sym));
            }
        }
        SDL_UpdateWindowSurfaceRects(window, &part, 1);
    }
    return 3;
}
