// The work that perfring and its peers are all given, and the clocks that time it.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <vector>

namespace overhead {

inline constexpr int SPANS = 10'000;

/// `count` spans, three deep, each opened by SPAN(name).
#define OVERHEAD_SPANS(SPAN, count)                                                                \
    for (int entity = 0; entity < (count) / 10; ++entity) {                                        \
        SPAN("entity");                                                                            \
        for (int part = 0; part < 3; ++part) {                                                     \
            SPAN("component");                                                                     \
            {                                                                                      \
                SPAN("think");                                                                     \
            }                                                                                      \
            {                                                                                      \
                SPAN("move");                                                                      \
            }                                                                                      \
        }                                                                                          \
    }

inline double clock_ns(clockid_t clock) noexcept {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

template <class Work>
double time_ns(const Work& work, clockid_t clock = CLOCK_MONOTONIC) {
    const double start_ns = clock_ns(clock);
    work();
    return clock_ns(clock) - start_ns;
}

/// Times of up to a millisecond, in no order, for a histogram.
inline std::vector<std::int64_t> latencies_ns() {
    std::vector<std::int64_t> times(100'000);
    std::uint64_t state = 1;
    for (std::int64_t& ns : times) {
        state = state * 6'364'136'223'846'793'005U + 1;
        ns = static_cast<std::int64_t>(state >> 44U) + 1;
    }
    return times;
}

/// Blocks of 16 to 512 bytes, of which 64 are live at a time.
template <class Allocate, class Release>
[[gnu::noinline]] void churn(Allocate allocate, Release release) {
    std::array<void*, 64> blocks{};
    for (std::size_t index = 0; index < 20'000; ++index) {
        void*& block = blocks[index % blocks.size()];
        release(block);
        block = allocate(16 + index * 211 % 497);
        asm volatile("" : : "r"(block));
    }
    for (void* const block : blocks) {
        release(block);
    }
}

/// A Helper's side: for each letter that comes in, a figure goes out.
template <class Answer>
void serve(Answer answer) {
    for (int letter = std::getchar(); letter != EOF; letter = std::getchar()) {
        std::printf("%f\n", answer(static_cast<char>(letter)));
        std::fflush(stdout);
    }
}

} // namespace overhead
