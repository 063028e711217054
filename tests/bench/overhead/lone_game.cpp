// lone_game spans|threads|paths|tags COUNT: a Helper that has only core and heap in its process. It
// answers 'm' with its resident MiB, and anything else with the CPU time of a frame.
#include <perfring/perfring.hpp>

#include "work.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <latch>
#include <string>
#include <thread>

namespace {

using namespace overhead;

double resident_mib() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

/// The threads are all alive at once, and only their spans are timed.
double record_on_threads(int count) {
    std::latch all_done(count);
    std::atomic<double> ns = 0;
    std::vector<std::jthread> threads(static_cast<std::size_t>(count));
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            OVERHEAD_SPANS(PERFRING_SPAN, 10)
            ns += time_ns([] { OVERHEAD_SPANS(PERFRING_SPAN, 90) }, CLOCK_THREAD_CPUTIME_ID);
            all_done.arrive_and_wait();
        });
    }
    threads.clear();
    return ns;
}

/// A path for each of the 2,046 ways down a tree, until there are `left` of them.
void record_paths(int& left, int depth) {
    if (left > 0 && depth < 10) {
        PERFRING_SPAN("left");
        record_paths(--left, depth + 1);
    }
    if (left > 0 && depth < 10) {
        PERFRING_SPAN("right");
        record_paths(--left, depth + 1);
    }
}

void record_tags(const perfring::Profiler& profiler, int count) {
    for (int tag = 0; tag < count; ++tag) {
        PERFRING_SPAN_DYNAMIC(std::to_string(tag));
        ::operator delete(::operator new(64));
    }
    if (std::ssize(profiler.heap_snapshot().tags) < count) {
        std::abort();
    }
}

} // namespace

int main(int, char** arguments) { // NOLINT(bugprone-exception-escape): that fails the benchmark
    const std::string_view what = arguments[1];
    const int count = std::stoi(arguments[2]);
    perfring::Profiler profiler;
    profiler.begin_frame();
    const auto frame_ns = [&] {
        const double threads_ns = what == "threads" ? record_on_threads(count) : 0;
        return threads_ns + time_ns(
                                [&] {
                                    if (int left = count; what == "paths") {
                                        record_paths(left, 0);
                                    } else if (what == "tags") {
                                        record_tags(profiler, count);
                                    } else if (what == "spans") {
                                        OVERHEAD_SPANS(PERFRING_SPAN, count)
                                    }
                                    profiler.end_frame();
                                },
                                CLOCK_THREAD_CPUTIME_ID);
    };
    serve([&](char letter) {
        const double answer = letter == 'm' ? resident_mib() : frame_ns();
        const perfring::FrameRecord& frame = profiler.ring()[profiler.ring().size() - 1];
        if (std::ssize(frame.spans) < count || frame.spans_dropped != 0) {
            std::abort();
        }
        return answer;
    });
}
