#include "lanes/cost_estimator.hpp"

#include "base/arithmetic.hpp"
#include "heap/counted_malloc.hpp"
#include "os/own_allocations.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

/// Times one call of `work`. The quickest of several tries is the one that nothing interrupted.
template <class Work>
double time_per_call_ns(Work work) noexcept {
    constexpr int CALLS = 128;
    std::uint64_t least_ns = UINT64_MAX;
    for (int attempt = 0; attempt < 6; ++attempt) {
        const std::uint64_t start_ns = os::steady_ns();
        for (int call = 0; call < CALLS; ++call) {
            work();
        }
        least_ns = std::min(least_ns, os::steady_ns() - start_ns);
    }
    return static_cast<double>(least_ns) / CALLS;
}

double allocation_time_ns(void* (*allocate)(std::size_t), void (*release)(void*)) noexcept {
    return time_per_call_ns([&] {
        // volatile: the compiler would leave out an allocation that nothing uses
        void* volatile const block = allocate(64);
        release(block);
    });
}

} // namespace

CostEstimator::CostEstimator(const SharedState& shared) noexcept
    : span_ns_(2 * time_per_call_ns([&] {
                   static_cast<void>(shared.uses_counter() ? os::read_counter() : os::steady_ns());
               })) {
    if (shared.heap.counts() && shared.heap.is_ledger()) {
        const OwnAllocations own;
        allocation_ns_ = std::max(
            allocation_time_ns(counted_malloc, counted_free) -
                allocation_time_ns([](std::size_t size) { return os::allocator.malloc(size); },
                                   [](void* block) { os::allocator.free(block); }),
            0.0);
    }
}

std::uint64_t CostEstimator::cost_ns(const FrameRecord& frame,
                                     std::uint64_t background_ns) noexcept {
    std::uint64_t spans = 0;
    for (const PathTime& time : frame.paths) {
        spans += time.calls;
    }
    // The trace is written every few frames, and a median would miss it unless it is spread out.
    const std::uint64_t share_ns = excess(background_ns, background_charged_ns_) / 8;
    background_charged_ns_ += share_ns;
    const auto allocs = static_cast<double>(frame.heap ? frame.heap->allocs : 0);
    return share_ns + static_cast<std::uint64_t>(static_cast<double>(spans) * span_ns_ +
                                                 allocs * allocation_ns_);
}

} // namespace perfring::detail
