// Built twice, with a name of its own each time.
#include <perfring/span.hpp>

extern "C" void play() {
    PERFRING_SPAN(PLUG_IN_NAME);
    PERFRING_COUNTER(PLUG_IN_NAME, 1);
}
