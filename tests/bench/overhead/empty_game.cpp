// An OpenGL game that only clears its window, at 60 fps. It knows nothing of perfring.
// empty_game WARM-UP-FRAMES FRAMES [F3]
// It prints the mean CPU time of a frame in nanoseconds, on its own thread and on all threads, and
// then how many pixels something else has drawn on.
#include "work.hpp"

#include <SDL.h>
#include <SDL_opengl.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int WIDTH = 1280;
constexpr int HEIGHT = 720;

void play(SDL_Window* window, int frames) {
    auto next = std::chrono::steady_clock::now();
    for (int frame = 0; frame < frames; ++frame) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        }
        glClear(GL_COLOR_BUFFER_BIT);
        SDL_GL_SwapWindow(window);
        next =
            std::max(next + std::chrono::nanoseconds(16'666'667), std::chrono::steady_clock::now());
        std::this_thread::sleep_until(next);
    }
}

void press_f3() {
    for (const Uint32 type : {SDL_KEYDOWN, SDL_KEYUP}) {
        SDL_Event event{};
        event.type = type;
        event.key.keysym.sym = SDLK_F3;
        SDL_PushEvent(&event);
    }
}

std::ptrdiff_t pixels_drawn_on() {
    std::vector<std::uint32_t> pixels(std::size_t{WIDTH} * HEIGHT);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    return std::ssize(pixels) - std::ranges::count(pixels, pixels.front());
}

} // namespace

int main(int count, char** arguments) {
    SDL_Window* const window =
        SDL_Init(SDL_INIT_VIDEO) == 0
            ? SDL_CreateWindow("empty game", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL)
            : nullptr;
    if (count < 3 || window == nullptr || SDL_GL_CreateContext(window) == nullptr) {
        std::fprintf(stderr, "empty_game: %s\n", count < 3 ? "too few arguments" : SDL_GetError());
        return 1;
    }
    glClearColor(0, 0, 1, 1);
    play(window, std::stoi(arguments[1]));
    if (count > 3) {
        press_f3();
    }
    play(window, 60);
    const int frames = std::stoi(arguments[2]);
    double own_ns = 0;
    const double all_ns = overhead::time_ns(
        [&] { own_ns = overhead::time_ns([&] { play(window, frames); }, CLOCK_THREAD_CPUTIME_ID); },
        CLOCK_PROCESS_CPUTIME_ID);
    std::printf("%.0f %.0f %td\n", own_ns / frames, all_ns / frames, pixels_drawn_on());
    SDL_Quit();
    return 0;
}
