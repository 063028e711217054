// Preloaded into a game, it plants faults before the present call once there is a file "inject".
// It prints a line for each.
#include <SDL.h>

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <vector>

namespace {

constexpr Uint32 FAULT_MS = 400;

[[gnu::noinline]] void injected_spin() {
    for (const Uint32 end = SDL_GetTicks() + FAULT_MS; SDL_GetTicks() < end;) {
    }
    std::fputs("injected spin\n", stderr);
}

[[gnu::noinline]] void injected_sleep() {
    std::fputs(usleep(FAULT_MS * 1000) == 0 ? "injected sleep\n" : "cut short\n", stderr);
}

[[gnu::noinline]] void injected_delay() {
    SDL_Delay(FAULT_MS);
    std::fputs("injected delay\n", stderr);
}

/// A fault straight after a slow frame of the game's own would be part of that one's hitch.
bool is_calm() {
    static std::deque<Uint32> times;
    static Uint32 last = SDL_GetTicks();
    times.push_front(SDL_GetTicks() - last);
    last += times.front();
    times.resize(std::min<std::size_t>(times.size(), 120));
    std::vector<Uint32> sorted(times.begin(), times.end());
    std::sort(sorted.begin(), sorted.end());
    return times.size() >= 40 && *std::max_element(times.begin(), times.begin() + 5) <=
                                     sorted[sorted.size() / 2] * 23 / 20 + 1;
}

void present(const char* name, void* target) {
    static constexpr std::array<void (*)(), 3> FAULTS = {injected_spin, injected_sleep,
                                                         injected_delay};
    static std::size_t planted = 0;
    static bool is_due = false;
    if (is_due) {
        FAULTS[planted++ % FAULTS.size()]();
    }
    reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, name))(target);
    is_due = is_calm() && planted < 3 * FAULTS.size() && access("inject", F_OK) == 0;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): they are SDL's
void SDL_GL_SwapWindow(SDL_Window* window) {
    present("SDL_GL_SwapWindow", window);
}

void SDL_RenderPresent(SDL_Renderer* renderer) {
    present("SDL_RenderPresent", renderer);
}
// NOLINTEND(readability-identifier-naming)
