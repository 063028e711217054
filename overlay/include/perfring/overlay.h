// perfring::overlay for C99: a game that has an ImGui of its own. See perfring.h.
#pragma once

#include <perfring/input.h>
#include <perfring/perfring.h>

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming, performance-enum-size): it is C
#ifdef __cplusplus
extern "C" {
#endif

typedef struct perfring_overlay perfring_overlay;

enum { PERFRING_MODE_OFF, PERFRING_MODE_HUD, PERFRING_MODE_PANEL };
enum { PERFRING_TOP_LEFT, PERFRING_TOP_RIGHT, PERFRING_BOTTOM_LEFT, PERFRING_BOTTOM_RIGHT };
enum { PERFRING_PART_GRAPH, PERFRING_PART_HITCHES, PERFRING_PART_SPANS, PERFRING_PART_HEAP };

/// A mode or a corner that is none of the above is treated as the first one.
typedef struct perfring_overlay_config {
    size_t size; ///< sizeof(perfring_overlay_config)
    int mode;
    int corner;
    const char* keys;
    const char* layout_path;
} perfring_overlay_config;

/// `config` may be null. Returns null if there is no memory, or `profiler` is null.
perfring_overlay* perfring_overlay_create(perfring_profiler* profiler,
                                          const perfring_overlay_config* config);
void perfring_overlay_destroy(perfring_overlay* overlay);
/// These take the numbers in input.h, which are also SDL's. True if the game should ignore it.
bool perfring_overlay_handle_key(perfring_overlay* overlay, int32_t key, uint16_t modifiers,
                                 bool down, bool repeat);
bool perfring_overlay_handle_button(perfring_overlay* overlay, int32_t controller, uint8_t button,
                                    bool down);
void perfring_overlay_draw(perfring_overlay* overlay);
void perfring_overlay_draw_part(perfring_overlay* overlay, int part, float height);
int perfring_overlay_mode(const perfring_overlay* overlay);
void perfring_overlay_set_mode(perfring_overlay* overlay, int mode);
void perfring_overlay_next_mode(perfring_overlay* overlay);
void perfring_overlay_toggle_debug_tools(perfring_overlay* overlay);
void perfring_overlay_save(perfring_overlay* overlay);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-use-using, readability-identifier-naming, performance-enum-size)
