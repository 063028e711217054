// Registers the sampler at start-up, so that a game only has to link perfring::stacks.
#include "heap/site_sampling.hpp"
#include "stacks/sampled_stack_source.hpp"

/// The linker is told to look for this, which brings the library in.
extern "C" const int perfring_stacks_are_linked = 1;

// It runs before the game's static constructors, one of which may make the Profiler.
[[gnu::constructor(101)]] static void plug_in_sampler() noexcept {
    perfring::detail::set_stack_maker(perfring::detail::stacks::SampledStackSource::make);
    // Much of the heap is allocated before there is a Profiler.
    perfring::detail::start_site_sampling();
}
