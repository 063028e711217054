// A game with an operator new of its own, and no perfring::heap. Its exit status is the result.
#include <perfring/perfring.hpp>

#include <cstdlib>
#include <new>
#include <vector>

void* operator new(std::size_t size) {
    void* const block = std::malloc(size + 1);
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    perfring::track_allocation(block, size);
    return block;
}

void operator delete(void* block) noexcept {
    perfring::track_free(block);
    std::free(block);
}

void operator delete(void* block, std::size_t) noexcept {
    operator delete(block);
}

int main() {
    perfring::Profiler profiler;
    profiler.begin_frame();
    const auto level = perfring::span("load", [] { return std::vector<char>(12'345); });
    profiler.end_frame();
    for (const perfring::TagRow& tag : profiler.heap_snapshot().tags) {
        if (tag.name == "load" && tag.live_bytes == level.size()) {
            return profiler.ring()[0].heap.value_or(perfring::HeapCounts{}).allocs == 1 ? 0 : 1;
        }
    }
    return 1;
}
