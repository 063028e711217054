// An SDL2 game that knows nothing of perfring. It prints the keys that reach it.
// plain_game poll|wait|timeout|peep [reopen|fork|forever|deadlock|doze|blind|hoard]
#include <SDL.h>

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

struct Screen {
    SDL_Window* window = SDL_CreateWindow("plain game", 0, 0, 640, 400, 0);
    SDL_Renderer* renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE);
};

/// Returns the next key that was pressed. Those that follow it stay in the queue.
SDL_Keycode next_key(std::string_view way) {
    for (SDL_Event event{};; event = {}) {
        if (way == "poll") {
            SDL_PollEvent(&event);
        } else if (way == "wait") {
            SDL_WaitEvent(&event);
        } else if (way == "timeout") {
            SDL_WaitEventTimeout(&event, 50);
        } else {
            SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
        }
        if (event.type == SDL_KEYDOWN) {
            return event.key.keysym.sym;
        }
    }
}

void type_and_print(std::string_view way) {
    for (const SDL_Keycode key : {SDLK_a, SDLK_F3, SDLK_F9, SDLK_z}) {
        for (const Uint32 type : {SDL_KEYDOWN, SDL_KEYUP}) {
            SDL_Event event{type};
            event.key.keysym.sym = key;
            SDL_PushEvent(&event);
        }
    }
    std::printf("keys:");
    for (SDL_Keycode key = 0; key != SDLK_z;) {
        key = next_key(way);
        std::printf(" %s", SDL_GetKeyName(key));
    }
    std::printf("\n");
    std::fflush(stdout);
}

/// Whether anything has been drawn over the game's white.
bool is_drawn_on(SDL_Window* window) {
    const SDL_Surface& surface = *SDL_GetWindowSurface(window);
    return static_cast<const Uint8*>(surface.pixels)[40 * surface.pitch + 14 * 4] < 128;
}

[[gnu::noinline]] void wait_for_the_loader() {
    SDL_SemWait(SDL_CreateSemaphore(0));
    std::abort();
}

void* volatile newest_record = nullptr;

[[gnu::noinline]] void hoard_a_record() {
    newest_record = std::malloc(100'000);
}

} // namespace

int main(int count, char** arguments) {
    const std::string_view twist = count > 2 ? arguments[2] : "";
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_Init(SDL_INIT_VIDEO);
    Screen screen;
    const bool is_endless = twist == "forever" || twist == "hoard";
    for (int frame = 1; twist != "blind" && (frame <= 40 || is_endless); ++frame) {
        if (frame <= 200 && twist == "hoard") {
            hoard_a_record();
        }
        if (frame == 10 && twist == "reopen") {
            SDL_DestroyRenderer(screen.renderer);
            SDL_DestroyWindow(screen.window);
            SDL_Quit();
            SDL_Init(SDL_INIT_VIDEO);
            screen = {};
        }
        if (frame == 10 && twist == "fork" && fork() == 0) {
            SDL_Delay(1);
            std::exit(0);
        }
        if (frame == 30) {
            std::printf("drawn on: %d\n", is_drawn_on(screen.window) ? 1 : 0);
            type_and_print(arguments[1]);
        }
        if (frame == 35 && twist == "deadlock") {
            wait_for_the_loader();
        }
        for (int round = 0; frame == 35 && twist == "doze" && round < 100; ++round) {
            SDL_PollEvent(nullptr);
            SDL_Delay(10);
        }
        if (frame > 30 && SDL_QuitRequested()) {
            return 9;
        }
        SDL_SetRenderDrawColor(screen.renderer, 255, 255, 255, 255);
        SDL_RenderClear(screen.renderer);
        SDL_RenderPresent(screen.renderer);
        SDL_Delay(2);
    }
    wait(nullptr);
    SDL_Quit();
    return 7;
}
