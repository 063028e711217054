// perfring::core for C99, and for scripting languages to bind to. Each function does what the C++
// function of the same name does, and has its contract. Text is UTF-8, null-terminated and copied;
// null means empty. A call with a null handle does nothing. Each struct starts with its own size,
// so that it can gain fields. In a struct that you fill in, zero selects the default.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming, performance-enum-size): it is C
#ifdef __cplusplus
extern "C" {
#endif

typedef struct perfring_profiler perfring_profiler;

typedef struct perfring_config {
    size_t size; ///< sizeof(perfring_config)
    double budget_ms;
    bool debug_tools_off;
    bool trace_in_full; ///< every frame's spans, and not only the hitches'
    const char* trace_path;
    const char* build;
    const char* workload;
    size_t frames;
    size_t max_spans;
    size_t memory_bytes;
    size_t thread_buffer_bytes;
    size_t max_paths;
    double hitch_factor;
    /// Receives diagnostics in place of standard error. The texts are valid only during the call.
    void (*diagnostic)(void* user, const char* id, const char* text);
    void* user;
    double hang_ms; ///< negative turns hang detection off
    bool stacks_off;
    size_t process_names_off; ///< not a bool, which would lie in the padding of an older caller
} perfring_config;

/// The struct and its texts are valid only during the callback that receives it.
typedef struct perfring_hitch {
    size_t size;
    uint64_t frame;
    uint64_t frame_ns;
    uint64_t typical_ns;
    const char* suspect;
    const char* cause;
    const char* text;
    const char* headline;
    const char* advice;
    const char* function;
    const char* mechanism;
    const char* origin;
} perfring_hitch;

/// `config` may be null. Returns null if there is no memory.
perfring_profiler* perfring_create(const perfring_config* config);
void perfring_destroy(perfring_profiler* profiler);

void perfring_begin_frame(perfring_profiler* profiler);
void perfring_end_frame(perfring_profiler* profiler);
void perfring_discard_frame(perfring_profiler* profiler);
void perfring_begin_section(perfring_profiler* profiler, const char* name, bool expect_slow);
void perfring_set_debug_tools(perfring_profiler* profiler, bool on);
bool perfring_debug_tools(const perfring_profiler* profiler);
void perfring_set_budget_ms(perfring_profiler* profiler, double budget_ms);
uint64_t perfring_current_frame(const perfring_profiler* profiler);
void perfring_set_gpu_time(perfring_profiler* profiler, uint64_t frame, uint64_t gpu_ns);
void perfring_on_hitch(perfring_profiler* profiler,
                       void (*callback)(void* user, const perfring_hitch* hitch), void* user);
void perfring_set_state(perfring_profiler* profiler, const char* key, const char* value);
void perfring_set_game_time(perfring_profiler* profiler, double seconds);
void perfring_flush(perfring_profiler* profiler);

// The functions below may be called from any thread, and need no handle.

/// These match the macros PERFRING_SPAN, PERFRING_PHASE and so on. Any other value is a plain span.
enum {
    PERFRING_KIND_SPAN,
    PERFRING_KIND_PHASE,
    PERFRING_KIND_WAIT,
    PERFRING_KIND_JOIN,
    PERFRING_KIND_ASSET
};
/// An open span. It fits a signed 64-bit integer, but not a double. Ending 0 does nothing.
typedef uint64_t perfring_span;

/// Opens a span. End it on the same thread, before the span around it ends. Any other use is
/// repaired, counted and reported once. A span that a failed script leaves open ends with the span
/// around the script's call or, on the frame thread, with the frame.
perfring_span perfring_begin(const char* name);
perfring_span perfring_begin_kind(int kind, const char* name);
void perfring_end(perfring_span span);
void perfring_counter(const char* name, double value);
void perfring_mark(const char* name);
void perfring_text(const char* text);
void perfring_name_thread(const char* name);

void perfring_track_allocation(const void* block, size_t size);
void perfring_track_free(const void* block);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-use-using, readability-identifier-naming, performance-enum-size)
