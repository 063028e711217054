// A Helper that records the same times with HdrHistogram_c, over the same range and precision.
#include "work.hpp"

#if __has_include(<hdr/hdr_histogram.h>)
#include <hdr/hdr_histogram.h>

int main() {
    using namespace overhead;
    const std::vector<std::int64_t> times = latencies_ns();
    hdr_histogram* histogram = nullptr;
    if (hdr_init(1, std::int64_t{1} << 37, 2, &histogram) != 0) {
        return 1;
    }
    serve([&](char) {
        return time_ns([&] {
            for (const std::int64_t ns : times) {
                hdr_record_value(histogram, ns);
            }
        });
    });
    hdr_close(histogram);
}
#else
int main() {
    return 1;
}
#endif
