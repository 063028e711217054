// For a game with its own operator new or allocator, in place of linking perfring::heap. Its blocks
// get the same tags and figures. Call these from any thread, at any time, with or without a
// Profiler. Neither uses new or malloc, or waits for another thread.
#pragma once

#include <cstddef>

namespace perfring {

#ifndef PERFRING_DISABLED

/// Call after allocating. The block is counted under the thread's innermost tag. It is never read,
/// so any address will do. If the address is already tracked, the old block counts as freed. Null
/// is ignored. Each live block takes about 80 bytes of a table, under the tag "perfring".
void track_allocation(const void* block, std::size_t size) noexcept;
/// Call before freeing. A block that is not being tracked is ignored.
void track_free(const void* block) noexcept;

#else

inline void track_allocation(const void*, std::size_t) noexcept {}
inline void track_free(const void*) noexcept {}

#endif

} // namespace perfring
