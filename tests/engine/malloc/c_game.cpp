// It prints how many of its bytes were counted. The tests link it in many ways.
#include <perfring/perfring.hpp>

#include <malloc.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <thread>

int main() {
    perfring::Profiler profiler;
    std::array<void*, 4> blocks{};
    profiler.begin_frame();
    {
        PERFRING_SPAN("c");
        blocks = {std::malloc(1), std::calloc(2, 10), aligned_alloc(64, 320),
                  reallocarray(nullptr, 4, 1000)};
    }
    profiler.end_frame();
    unsigned long long counted = 0;
    for (const perfring::TagRow& tag : profiler.heap_snapshot().tags) {
        counted += tag.name == "c" ? tag.live_bytes : 0;
    }
    // It tells whose block it is: glibc's smallest has 24 bytes.
    std::printf("counted %llu, smallest %zu\n", counted, malloc_usable_size(blocks[0]));
    std::thread([&] {
        for (void* const block : blocks) {
            std::free(block);
        }
    }).join();
}
