// A program that does not link perfring::heap. Its exit status is the result.
#include <perfring/perfring.hpp>

int main() {
    perfring::Profiler profiler;
    profiler.begin_frame();
    profiler.end_frame();
    const bool no_figures = !profiler.ring()[0].heap && profiler.heap_snapshot().empty() &&
                            profiler.capture().heap_snapshots().empty();
    return profiler.ring().size() == 1 && no_figures ? 0 : 1;
}
