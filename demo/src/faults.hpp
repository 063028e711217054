// The faults that need the operating system's help.
#pragma once

#include <chrono>
#include <cstdint>

namespace demo {

/// A scratch file that stands for the game's data on disk. It has no name, so it goes with the
/// process. Where there is no disk to put it on, reading it does nothing.
class PackFile {
public:
    PackFile();
    ~PackFile();
    PackFile(const PackFile&) = delete;
    PackFile& operator=(const PackFile&) = delete;

    /// Reads scattered pages that the system has been told to forget.
    void read_cold() noexcept;

private:
    int file_ = -1;
    std::uint32_t page_ = 0;
};

/// Writes to a few megabytes that the process has never touched.
void touch_fresh_memory() noexcept;
/// Polls, politely, for a thread that has been pinned to the same core and will not let it go.
void wait_out_a_rival(std::chrono::nanoseconds time);

} // namespace demo
