// A game in C++11, which owns its profiler through the C API. It prints what was recorded.
#include <perfring/perfring.h>
#include <perfring/span.hpp>
#include <perfring/tracking.hpp>

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>

namespace {

int load(const std::string& name, int ms) {
    PERFRING_FUNCTION();
    PERFRING_TEXT(name);
    PERFRING_COUNTER("loads", 1);
    PERFRING_MARK("loading");
    return perfring::span(name, [ms] {
        std::this_thread::sleep_for(std::chrono::milliseconds(ms));
        return ms;
    });
}

} // namespace

int main() {
    std::printf("standard=%ld\n", __cplusplus);
    perfring_profiler* const profiler = perfring_create(nullptr);
    perfring_on_hitch(
        profiler, [](void*, const perfring_hitch* hitch) { std::printf("%s\n", hitch->suspect); },
        nullptr);
    for (int frame = 1; frame <= 60; ++frame) {
        perfring_begin_frame(profiler);
        const perfring::SpanToken update = perfring::begin_span("update");
        load("level", frame == 40 ? 500 : 5);
        perfring::end_span(update);
        perfring_end_frame(profiler);
    }
    perfring_flush(profiler);
    perfring_destroy(profiler);
}
