// Built optimised, with its debug information, stripped, and with that in a file beside it.
#include <unistd.h>

namespace {

[[gnu::always_inline]] inline void inlined_wait(int file) {
    char byte = 0;
    while (read(file, &byte, 1) < 0) {
    }
}

[[gnu::noinline]] int hidden_wait(int file) {
    inlined_wait(file);
    return file;
}

} // namespace

extern "C" int plug_in_wait(int file) {
    return hidden_wait(file) + 1;
}
