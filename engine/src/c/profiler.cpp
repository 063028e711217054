// The C API's Profiler. It uses only the public C++ class, so perfring::disabled builds it too.
#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "c/handles.hpp"
#include "os/system.hpp"

#include <new>

namespace perfring::detail {
namespace {

Config config_from_c(const perfring_config& given, perfring_profiler& handle) {
    Config config{.debug_tools = !given.debug_tools_off,
                  .budget_ms = given.budget_ms,
                  .trace_path = or_empty(given.trace_path),
                  .trace_detail = given.trace_in_full ? TraceDetail::full : TraceDetail::hitches,
                  .build = or_empty(given.build),
                  .workload = or_empty(given.workload)};
    const auto unless_zero = [](auto& setting, auto value) {
        setting = value != 0 ? value : setting;
    };
    unless_zero(config.frames, given.frames);
    unless_zero(config.max_spans, given.max_spans);
    unless_zero(config.memory_bytes, given.memory_bytes);
    unless_zero(config.thread_buffer_bytes, given.thread_buffer_bytes);
    unless_zero(config.max_paths, given.max_paths);
    unless_zero(config.hitch_factor, given.hitch_factor);
    unless_zero(config.hang_ms, given.hang_ms);
    config.hang_ms = given.hang_ms < 0 ? 0 : config.hang_ms;
    config.stacks = !given.stacks_off;
    config.process_names = given.process_names_off == 0;
    if (given.diagnostic != nullptr) {
        config.diagnostics = {[](void* user, const Diagnostic& diagnostic) {
                                  const auto& to = *static_cast<const perfring_profiler*>(user);
                                  to.diagnostic(to.user, Line(diagnostic.id).c_str(),
                                                Line(diagnostic.text).c_str());
                              },
                              &handle};
    }
    return config;
}

/// Calls a member function of the Profiler, unless the handle is null.
template <class Function, class... Arguments>
void call_unless_null(perfring_profiler* handle, Function function, Arguments... arguments) {
    if (handle != nullptr) {
        (handle->inner.*function)(arguments...);
    }
}

} // namespace
} // namespace perfring::detail

using perfring::Profiler;
using perfring::detail::call_unless_null;

perfring_profiler::perfring_profiler(const perfring_config& config)
    : diagnostic(config.diagnostic), user(config.user),
      inner(perfring::detail::config_from_c(config, *this)) {}

perfring_profiler* perfring_create(const perfring_config* config) {
    using namespace perfring::detail;
    const perfring_config given = whole_struct(config);
#ifndef PERFRING_DISABLED
    if (config != nullptr && given.size == 0) {
        Diagnostics(os::or_standard_error())
            .say("bad-config", "perfring_config's size is 0, so the defaults are used; "
                               "set it to sizeof(perfring_config)");
    }
#endif
    return new (std::nothrow) perfring_profiler(given);
}

void perfring_destroy(perfring_profiler* profiler) {
    delete profiler;
}

void perfring_begin_frame(perfring_profiler* profiler) {
    call_unless_null(profiler, &Profiler::begin_frame);
}

void perfring_end_frame(perfring_profiler* profiler) {
    call_unless_null(profiler, &Profiler::end_frame);
}

void perfring_discard_frame(perfring_profiler* profiler) {
    call_unless_null(profiler, &Profiler::discard_frame);
}

void perfring_begin_section(perfring_profiler* profiler, const char* name, bool expect_slow) {
    call_unless_null(profiler, &Profiler::begin_section, perfring::detail::or_empty(name),
                     expect_slow);
}

void perfring_set_debug_tools(perfring_profiler* profiler, bool on) {
    call_unless_null(profiler, &Profiler::set_debug_tools, on);
}

void perfring_set_budget_ms(perfring_profiler* profiler, double budget_ms) {
    call_unless_null(profiler, &Profiler::set_budget_ms, budget_ms);
}

void perfring_set_gpu_time(perfring_profiler* profiler, uint64_t frame, uint64_t gpu_ns) {
    call_unless_null(profiler, &Profiler::set_gpu_time, frame, gpu_ns,
                     std::span<const perfring::GpuPass>{});
}

void perfring_set_state(perfring_profiler* profiler, const char* key, const char* value) {
    using perfring::detail::or_empty;
    call_unless_null(profiler, &Profiler::set_state, or_empty(key), or_empty(value));
}

void perfring_set_game_time(perfring_profiler* profiler, double seconds) {
    call_unless_null(profiler, &Profiler::set_game_time, seconds);
}

void perfring_flush(perfring_profiler* profiler) {
    call_unless_null(profiler, &Profiler::flush);
}

bool perfring_debug_tools(const perfring_profiler* profiler) {
    return profiler != nullptr && profiler->inner.debug_tools();
}

uint64_t perfring_current_frame(const perfring_profiler* profiler) {
    return profiler != nullptr ? profiler->inner.current_frame() : 1;
}

void perfring_on_hitch(perfring_profiler* profiler,
                       void (*callback)(void* user, const perfring_hitch* hitch), void* user) {
    using perfring::detail::Line;
    call_unless_null(profiler, &Profiler::on_hitch, [callback, user](const perfring::Hitch& hitch) {
        using Short = perfring::detail::TextBuffer<256>;
        const Line suspect(hitch.suspect);
        const Line text(hitch.text);
        const Line headline(hitch.headline);
        const std::array<Short, 5> words = {Short(hitch.cause), Short(hitch.advice),
                                            Short(hitch.function), Short(hitch.mechanism),
                                            Short(hitch.origin)};
        const perfring_hitch told{.size = sizeof told,
                                  .frame = hitch.frame,
                                  .frame_ns = hitch.frame_ns,
                                  .typical_ns = hitch.typical_ns,
                                  .suspect = suspect.c_str(),
                                  .cause = words[0].c_str(),
                                  .text = text.c_str(),
                                  .headline = headline.c_str(),
                                  .advice = words[1].c_str(),
                                  .function = words[2].c_str(),
                                  .mechanism = words[3].c_str(),
                                  .origin = words[4].c_str()};
        if (callback != nullptr) {
            callback(user, &told);
        }
    });
}
