#pragma once

#include <cstdint>

namespace perfring::detail {

struct Lane;
struct HeapShard;
struct GpuSinkSlot;

/// Everything that perfring keeps per thread; get it with this_thread(). It is plain data, so it is
/// valid before the thread's first constructor and after its last destructor.
struct ThreadState {
    Lane* lane = nullptr;
    HeapShard* shard = nullptr;
    GpuSinkSlot* gpu = nullptr;
    std::uint32_t allocs = 0;       ///< a running total of allocations, which wraps
    std::uint16_t tag = 0;          ///< the TagId that allocations are counted under
    std::uint16_t name = 0;         ///< the LabelId of the thread's name, or 0
    std::uint8_t lanes_retired = 0; ///< how often the thread's exit has released a lane
    std::uint8_t latency_shard = 0; ///< its index + 1, or 0 before it has one
    bool shard_retired = false;     ///< it gave up its heap shard, or could not get one
    std::uint8_t early_frees = 0;   ///< blocks that it freed before it had a heap shard
};

#if defined(_WIN32)

/// A function, since a DLL cannot export a thread_local and MinGW destroys them too early.
ThreadState& this_thread() noexcept;

#else

/// The heap counter's variables are all in this namespace. `perfring-attach --heap` loads two
/// copies of core, and exports the namespace from both so that they share one counter.
inline namespace process_wide {

// initial-exec: a shared build would otherwise make a call for every span and allocation.
#if defined(__ELF__)
[[gnu::tls_model("initial-exec"), gnu::visibility("default")]]
#endif
inline constinit thread_local ThreadState thread_state;

} // namespace process_wide

inline ThreadState& this_thread() noexcept {
    return thread_state;
}

#endif

} // namespace perfring::detail
