#pragma once

#include "stacks/snapshot.hpp"

namespace perfring::detail::stacks {

/// Finds the thread that holds the critical section that a blocked thread is trying to enter.
class CriticalSections {
public:
    /// It takes the loader's lock.
    CriticalSections() noexcept;

    /// 0 if the thread waits for something else, or if the section cannot be found.
    [[nodiscard]] SystemThreadId owner_awaited_by(const Snapshot& waiter) noexcept;

private:
    // The code of RtlEnterCriticalSection.
    std::uint64_t enter_start_ = 0;
    std::uint64_t enter_end_ = 0;
    std::uint64_t last_found_ = 0; // a section's address
};

} // namespace perfring::detail::stacks
