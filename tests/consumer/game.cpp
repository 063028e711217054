#include <perfring/perfring.hpp>

#include <SDL.h>

#include <cstdio>

int main() {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window* const window = SDL_CreateWindow("game", 0, 0, 640, 480, SDL_WINDOW_OPENGL);
    SDL_GL_CreateContext(window);

    perfring::Profiler profiler({.budget_ms = 16.67});
    perfring::SdlOverlay overlay(profiler, window, {.mode = perfring::OverlayMode::hud});
    int evaluated = 0;
    int called = 0;
    for (int frame = 0; frame < 5; ++frame) {
        profiler.begin_frame();
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            overlay.handle(event);
        }
        {
            PERFRING_PHASE("a phase of the game");
            PERFRING_COUNTER("count", ++evaluated);
            perfring::span("call", [&] { ++called; });
        }
        overlay.draw();
        profiler.end_frame();
    }
    std::printf("frames=%zu heap=%d evaluated=%d called=%d\n", profiler.ring().size(),
                profiler.heap_snapshot().empty() ? 0 : 1, evaluated, called);
}
