// Linking perfring::stacks is all that a game does.
#include "stacks/sampler.hpp"

/// The linker is told to look for this, which brings the library in.
extern "C" const int perfring_stacks_are_linked = 1;

namespace {

// Before the game's static constructors, one of which may make the Profiler.
[[gnu::constructor(101)]] void plug_in_sampler() noexcept {
    perfring::detail::set_stack_maker(perfring::detail::Sampler::make);
}

} // namespace
