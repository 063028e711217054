// A Helper that records the same spans with Tracy's client and no viewer. It answers 'r' with the
// time on its thread, and 'c' with all threads' CPU time. Run it only where there is no network.
#include "work.hpp"

#if __has_include(<tracy/Tracy.hpp>)
#include <tracy/Tracy.hpp>

#include <cstdlib>

int main() {
    using namespace overhead;
    serve([](char letter) {
        return time_ns(
            [] {
                OVERHEAD_SPANS(ZoneScopedN, SPANS)
                FrameMark;
            },
            letter == 'c' ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC);
    });
    // It would wait for a viewer.
    std::_Exit(0);
}
#else
int main() {
    return 1;
}
#endif
