// perfring::sdl for C99. See perfring.h.
#pragma once

#include <perfring/overlay.h>

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming, performance-enum-size): it is C
#ifdef __cplusplus
extern "C" {
#endif

struct SDL_Window;
union SDL_Event;
typedef struct perfring_sdl perfring_sdl;

/// `config` may be null. Returns null if there is no memory, or `profiler` is null.
perfring_sdl* perfring_sdl_create(perfring_profiler* profiler, struct SDL_Window* window,
                                  const perfring_overlay_config* config);
void perfring_sdl_destroy(perfring_sdl* overlay);
/// True if the game should ignore the event.
bool perfring_sdl_handle(perfring_sdl* overlay, const union SDL_Event* event);
void perfring_sdl_draw(perfring_sdl* overlay);
int perfring_sdl_mode(const perfring_sdl* overlay);
void perfring_sdl_set_mode(perfring_sdl* overlay, int mode);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-use-using, readability-identifier-naming, performance-enum-size)
