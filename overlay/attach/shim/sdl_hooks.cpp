// Stands in for a few of SDL's functions.
//
// SDL 1.2 and 3 have the same names with other return types. So it declares them itself, and hands
// back whatever the real one left in the register.
#include "hooks.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>

namespace perfring::attach {
namespace {

constexpr int GET_EVENTS = 2;
constexpr int MOST_RECTANGLES = 1024;

/// SDL3 returns a bool, which leaves the rest of the register undefined.
bool is_true(int result) noexcept {
    return (result & 0xFF) != 0;
}

std::int64_t now_ms() noexcept {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

bool is_taken(const SDL_Event* event) {
    bool taken = false;
    through(
        [&](const Hooks& active, Call) {
            taken = event != nullptr && active.event_bytes != 0 && active.take_event(event);
        },
        [] { return 0; });
    return taken;
}

void note_poll() {
    if (const Hooks* const known = loaded_hooks()) {
        known->note_poll();
    }
}

template <class Make>
int wait_for_event(int timeout_ms, Make make) {
    return through([&](const Hooks& active, Call call) { active.wait_for_event(timeout_ms, call); },
                   make);
}

template <class Make>
int delay(std::uint64_t ms, Make make) {
    return through(
        [&](const Hooks& active, Call call) { active.delay(static_cast<std::uint32_t>(ms), call); },
        make);
}

void before_quit() {
    through([](const Hooks& active, Call) { active.before_quit(); }, [] { return 0; });
}

Present surface_frame(std::uintptr_t window) noexcept {
    return {Way::sdl_surface, window, recall(window)};
}

constinit Real<int(std::uintptr_t)> real_update_surface("SDL_UpdateWindowSurface");

/// The callbacks of an SDL3 game that has no loop of its own.
using EventCallback = int (*)(void* state, SDL_Event* event);
using QuitCallback = void (*)(void* state, int result);
constinit EventCallback games_event_callback = nullptr;
constinit QuitCallback games_quit_callback = nullptr;

} // namespace
} // namespace perfring::attach

using namespace perfring::attach;

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming): they are SDL's
extern "C" {

int SDL_GL_SwapWindow(std::uintptr_t window) {
    static constinit Real<int(std::uintptr_t)> real("SDL_GL_SwapWindow");
    Present frame{Way::sdl_opengl, window};
    return present(frame, [&] { return real(window); });
}

int SDL_RenderPresent(std::uintptr_t renderer) {
    static constinit Real<int(std::uintptr_t)> real("SDL_RenderPresent");
    Present frame{Way::sdl_renderer, renderer};
    return present(frame, [&] { return real(renderer); });
}

/// If the overlay asked for the surface itself, that could free the one that the game has.
std::uintptr_t SDL_GetWindowSurface(std::uintptr_t window) {
    static constinit Real<std::uintptr_t(std::uintptr_t)> real("SDL_GetWindowSurface");
    const std::uintptr_t surface = real(window);
    remember(window, surface);
    return surface;
}

int SDL_DestroyWindowSurface(std::uintptr_t window) {
    static constinit Real<int(std::uintptr_t)> real("SDL_DestroyWindowSurface");
    remember(window, 0);
    return real(window);
}

int SDL_DestroyWindow(std::uintptr_t window) {
    static constinit Real<int(std::uintptr_t)> real("SDL_DestroyWindow");
    remember(window, 0);
    return real(window);
}

int SDL_UpdateWindowSurface(std::uintptr_t window) {
    Present frame = surface_frame(window);
    return present(frame, [&] { return real_update_surface(window); });
}

int SDL_UpdateWindowSurfaceRects(std::uintptr_t window, const Present::Rectangle* parts,
                                 int count) {
    static constinit Real<int(std::uintptr_t, const Present::Rectangle*, int)> real(
        "SDL_UpdateWindowSurfaceRects");
    Present frame = surface_frame(window);
    return present(frame, [&] {
        if (frame.also_changed == Present::Rectangle{} || count < 0) {
            return real(window, parts, count);
        }
        if (count >= MOST_RECTANGLES) {
            return real_update_surface(window);
        }
        std::array<Present::Rectangle, MOST_RECTANGLES> all;
        *std::copy_n(parts, count, all.begin()) = frame.also_changed;
        return real(window, all.data(), count + 1);
    });
}

int SDL_DelayNS(std::uint64_t ns) {
    static constinit Real<int(std::uint64_t)> real("SDL_DelayNS");
    return delay(ns / 1'000'000, [&] { return real(ns); });
}

int SDL_DelayPrecise(std::uint64_t ns) {
    static constinit Real<int(std::uint64_t)> real("SDL_DelayPrecise");
    return delay(ns / 1'000'000, [&] { return real(ns); });
}

int SDL_Delay(std::uint32_t ms) {
    static constinit Real<int(std::uint32_t)> real("SDL_Delay");
    return delay(ms, [&] { return real(ms); });
}

int SDL_PollEvent(SDL_Event* event) {
    static constinit Real<int(SDL_Event*)> real("SDL_PollEvent");
    note_poll();
    int result = 0;
    while (is_true(result = real(event)) && is_taken(event)) {
    }
    return result;
}

int SDL_WaitEvent(SDL_Event* event) {
    static constinit Real<int(SDL_Event*)> real("SDL_WaitEvent");
    int result = 0;
    while (is_true(result = wait_for_event(-1, [&] { return real(event); })) && is_taken(event)) {
    }
    return result;
}

int SDL_WaitEventTimeout(SDL_Event* event, int timeout_ms) {
    static constinit Real<int(SDL_Event*, int)> real("SDL_WaitEventTimeout");
    const std::int64_t end_ms = now_ms() + timeout_ms;
    int result = 0;
    while (is_true(result = wait_for_event(timeout_ms, [&] { return real(event, timeout_ms); })) &&
           is_taken(event)) {
        timeout_ms = timeout_ms < 0
                         ? timeout_ms
                         : static_cast<int>(std::max<std::int64_t>(end_ms - now_ms(), 0));
    }
    return result;
}

int SDL_PeepEvents(char* events, int room, int action, std::uint32_t least, std::uint32_t most) {
    static constinit Real<int(char*, int, int, std::uint32_t, std::uint32_t)> real(
        "SDL_PeepEvents");
    note_poll();
    for (;;) {
        const int count = real(events, room, action, least, most);
        if (count <= 0 || action != GET_EVENTS || events == nullptr || active_hooks() == nullptr) {
            return count;
        }
        const std::size_t bytes = active_hooks()->event_bytes;
        std::size_t kept = 0;
        for (std::size_t index = 0; index < static_cast<std::size_t>(count); ++index) {
            if (const char* const event = events + index * bytes;
                !is_taken(reinterpret_cast<const SDL_Event*>(event))) {
                std::memmove(events + kept++ * bytes, event, bytes);
            }
        }
        // Returning 0 would tell the game that the queue is empty, so then it asks again.
        if (kept != 0) {
            return static_cast<int>(kept);
        }
    }
}

int SDL_EnterAppMainCallbacks(int count, char** words, void* start, void* step,
                              EventCallback on_event, QuitCallback on_quit) {
    static constinit Real<int(int, char**, void*, void*, EventCallback, QuitCallback)> real(
        "SDL_EnterAppMainCallbacks");
    games_event_callback = on_event;
    games_quit_callback = on_quit;
    constexpr int GO_ON = 0;
    return real(
        count, words, start, step,
        [](void* state, SDL_Event* event) {
            return is_taken(event) ? GO_ON : games_event_callback(state, event);
        },
        [](void* state, int result) {
            before_quit();
            games_quit_callback(state, result);
        });
}

int SDL_Quit() {
    static constinit Real<int()> real("SDL_Quit");
    before_quit();
    return real();
}
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
