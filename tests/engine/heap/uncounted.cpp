// A program that does not link perfring::heap. Its exit status is the result.
#include <perfring/perfring.hpp>

int main() {
    perfring::Profiler profiler;
    profiler.begin_frame();
    profiler.end_frame();
    const bool no_figures = !profiler.ring()[0].heap && profiler.heap_snapshot().empty() &&
                            profiler.capture().heap_snapshots().empty();

    // Until its allocator reports a block.
    perfring::track_allocation(&profiler, 10);
    profiler.end_frame();
    return no_figures && profiler.ring()[1].heap ? 0 : 1;
}
