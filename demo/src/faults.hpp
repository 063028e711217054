// The faults that need the operating system's help. Each system's folder implements them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace demo {

inline constexpr std::size_t PAGE_BYTES = 4096;
inline constexpr std::uint32_t PACK_PAGES = 1021; // a prime, so that any stride visits them all

/// A scratch file that stands for the game's data on disk. It goes with the process. Where there is
/// no disk to put it on, reading it does nothing.
class PackFile {
public:
    PackFile();
    ~PackFile();
    PackFile(const PackFile&) = delete;
    PackFile& operator=(const PackFile&) = delete;

    /// Reads scattered pages that the system has been told to forget.
    void read_cold() noexcept;

private:
    struct File;

    std::uint32_t next_page() noexcept { return page_ = (page_ + 389) % PACK_PAGES; }

    std::unique_ptr<File> file_;
    std::uint32_t page_ = 0;
};

/// Writes to a few megabytes that the process has never touched.
void touch_fresh_memory() noexcept;
/// Polls, politely, for a thread that has been pinned to the same core and will not let it go.
void wait_out_a_rival(std::chrono::nanoseconds time);

} // namespace demo
