// A Helper that times churn(). It answers 'b' through glibc's own functions, and 'm' and 'n'
// through whatever has the names malloc and new. With COUNTS_SITES it is a game that has perfring,
// and 's' is how many allocations its leading site is thought to have made.
#if defined(COUNTS_SITES)
#include <perfring/perfring.hpp>
#endif

#include "work.hpp"

#include <algorithm>
#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* __libc_malloc(std::size_t size) noexcept;
extern "C" void __libc_free(void* block) noexcept;
// NOLINTEND(readability-identifier-naming)

namespace {

using namespace overhead;

double time_churn(char letter) {
    return time_ns([letter] {
        if (letter == 'b') {
            churn([](std::size_t size) { return __libc_malloc(size); },
                  [](void* block) { __libc_free(block); });
        } else if (letter == 'm') {
            churn([](std::size_t size) { return std::malloc(size); },
                  [](void* block) { std::free(block); });
        } else {
            churn([](std::size_t size) { return ::operator new(size); },
                  [](void* block) { ::operator delete(block); });
        }
    });
}

} // namespace

int main() {
#if defined(COUNTS_SITES)
    perfring::Profiler profiler({.budget_ms = 60'000, .hang_ms = 0});
    serve([&](char letter) {
        profiler.begin_frame();
        const double ns = time_churn(letter);
        profiler.end_frame();
        std::uint64_t most = 0;
        for (const perfring::SiteRow& site :
             letter == 's' ? profiler.heap_snapshot().sites : std::vector<perfring::SiteRow>()) {
            most = std::max(most, site.allocs);
        }
        return letter == 's' ? static_cast<double>(most) : ns;
    });
#else
    serve(time_churn);
#endif
}
