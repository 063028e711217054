// Registers the sampler at start-up, so that a game only has to link perfring::stacks.
#include "stacks/sampled_stack_source.hpp"

/// The linker is told to look for this, which brings the library in.
extern "C" const int perfring_stacks_are_linked = 1;

namespace {

void plug_in_sampler() {
    perfring::detail::set_stack_maker(perfring::detail::stacks::SampledStackSource::make);
}

} // namespace

// It runs before the game's static constructors, one of which may make the Profiler.
#if defined(_MSC_VER)
// The runtime calls these in the order of their sections' names. The game's are in XCU.
#pragma section(".CRT$XCL", read)
#pragma comment(linker, "/INCLUDE:perfring_stacks_start")
extern "C" __declspec(allocate(".CRT$XCL")) void (*const perfring_stacks_start)() = plug_in_sampler;
#else
[[gnu::constructor(101)]] static void plug_in_first() {
    plug_in_sampler();
}
#endif
