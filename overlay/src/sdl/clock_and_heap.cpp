// SDL's clock and allocator, which need no window.
#include <perfring/sdl.hpp>

#include "heap/counted_malloc.hpp"
#include "sdl/version.hpp"

namespace perfring {

PerfClock sdl_clock() noexcept {
    return {[](void*) -> std::uint64_t { return SDL_GetPerformanceCounter(); }, nullptr,
            SDL_GetPerformanceFrequency()};
}

Outcome count_sdl_allocations() {
    SDL_malloc_func current = nullptr;
    SDL_GetMemoryFunctions(&current, nullptr, nullptr, nullptr);
    if (current == detail::counted_malloc) {
        return {};
    }
    // What it holds may come from an allocator of its own, which free() would not take.
    if (detail::sdl::holds_memory()) {
        return {"SDL already holds memory; call count_sdl_allocations before SDL_Init"};
    }
    if (!detail::sdl::succeeded(
            SDL_SetMemoryFunctions(detail::counted_malloc, detail::counted_calloc,
                                   detail::counted_realloc, detail::counted_free))) {
        return {SDL_GetError()};
    }
    return {};
}

} // namespace perfring
