// What a span costs, as a multiple of the two counter reads that it cannot do without. Rounds are
// interleaved, so both sides see the same machine. Exit status 2 if a target is missed.
#include <perfring/perfring.hpp>

#include "os/counter.hpp"

#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

namespace os = perfring::detail::os;

constexpr std::size_t SPANS = 10'000;
constexpr int ROUNDS = 1500;

[[gnu::noinline]] void read_counter_twice_a_span() {
    for (std::size_t span = 0; span < SPANS; ++span) {
        const std::uint64_t begin = os::read_counter();
        const std::uint64_t end = os::read_counter();
        asm volatile("" : : "r"(begin), "r"(end));
    }
}

[[gnu::noinline]] void record_spans() {
    for (std::size_t outer = 0; outer < SPANS / 10; ++outer) {
        PERFRING_SPAN("entity");
        for (int inner = 0; inner < 3; ++inner) {
            PERFRING_SPAN("component");
            {
                PERFRING_SPAN("think");
            }
            {
                PERFRING_SPAN("move");
            }
        }
    }
}

template <class Work>
double ns_a_span(Work work) {
    const std::uint64_t start = os::steady_ns();
    work();
    return static_cast<double>(os::steady_ns() - start) / SPANS;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

bool report(const char* what, const std::vector<double>& ratios, double target) {
    const bool met = median(ratios) <= target;
    std::printf("%-26s %5.2f x   target %.1f   %s\n", what, median(ratios), target,
                met ? "ok" : "MISSED");
    return met;
}

} // namespace

int main() {
    perfring::Profiler profiler;
    std::vector<double> reads;
    std::vector<double> on_thread;
    std::vector<double> collected;
    for (int round = 0; round < ROUNDS; ++round) {
        profiler.begin_frame();
        reads.push_back(ns_a_span(read_counter_twice_a_span));
        const double recording = ns_a_span(record_spans);
        const double collecting = ns_a_span([&] { profiler.end_frame(); });
        on_thread.push_back(recording / reads.back());
        collected.push_back((recording + collecting) / reads.back());
        if (profiler.ring()[profiler.ring().size() - 1].spans.size() != SPANS) {
            std::fputs("spans were not recorded, so their cost means nothing\n", stderr);
            return 1;
        }
    }
    std::printf("%-26s %5.1f ns\n", "two counter reads", median(reads));
    const bool thread_met = report("a span on its thread", on_thread, 1.3);
    const bool collection_met = report("a span with collection", collected, 2.0);
    return thread_met && collection_met ? 0 : 2;
}
