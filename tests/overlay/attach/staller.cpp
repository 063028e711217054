// Preloaded into a game, it acts at each call of the function that STALL_IN names, which the game
// calls once a frame. Files tell it what to do: "throttle" slows every frame, "sleep" stops it,
// and "inject" stalls one frame and then ends the game. It prints how many frames it let through.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

[[gnu::noinline]] void injected_stall() {
    usleep(700'000);
    std::fputs("injected\n", stderr);
}

void before_frame() {
    static int frames = 0;
    static int last_frame = -1;
    if (frames == last_frame) {
        std::fprintf(stderr, "let through %d\n", frames);
        std::exit(0);
    }
    for (; access("sleep", F_OK) == 0; usleep(100'000)) {
        std::fputs("asleep\n", stderr);
    }
    const bool throttles = access("throttle", F_OK) == 0;
    usleep(throttles ? 300'000 : 10'000);
    std::fputs(throttles ? "throttled\n" : "", stderr);
    if (++frames > 60 && last_frame < 0 && access("inject", F_OK) == 0) {
        injected_stall();
        last_frame = frames + 30;
    }
}

/// Each of them has only integers and pointers, and no more than three.
long pass_on(const char* name, long a, long b, long c) {
    if (std::string_view(name) == std::getenv("STALL_IN")) {
        before_frame();
    }
    return reinterpret_cast<long (*)(long, long, long)>(dlsym(RTLD_NEXT, name))(a, b, c);
}

} // namespace

#define STAND_IN(name)                                                                             \
    extern "C" long name(long a, long b, long c) {                                                 \
        return pass_on(#name, a, b, c);                                                            \
    }
// NOLINTBEGIN(readability-identifier-naming)
STAND_IN(glXSwapBuffers)
STAND_IN(eglSwapBuffers)
STAND_IN(vkResetFences)
STAND_IN(SDL_RenderPresent)
STAND_IN(SDL_UpdateWindowSurfaceRects)
STAND_IN(glfwSwapBuffers)
STAND_IN(_ZN2sf6Window7displayEv) // SFML's
// NOLINTEND(readability-identifier-naming)
