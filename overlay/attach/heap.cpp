// With perfring::malloc, the library that `perfring-attach --heap` preloads. It counts from the
// game's first allocation. The overlay is loaded later, and shares its counter.
#include "heap/site_sampling.hpp"

[[gnu::constructor]] static void start_sampling() noexcept {
    perfring::detail::start_site_sampling();
}
