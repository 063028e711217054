// What core needs from the operating system. Each system implements it in files of its own.
#pragma once

#include <perfring/hitch.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail::os {

/// Whether the CPU's counter runs at one rate and agrees between cores.
bool counter_is_trustworthy() noexcept;

struct Machine {
    std::string cpu{}; ///< empty where it is unknown
    std::uint32_t cores = 0;
    std::string system{};
    std::uint64_t memory_bytes = 0;      ///< 0 where it is unknown
    std::vector<double> load_averages{}; ///< three, or none
};

/// Neither names the user, the host or a folder.
Machine describe_machine();
std::string program_name();

/// In UTF-8. Empty if it is not set.
std::string environment(const char* name);
/// Where this user's programs keep their settings. Empty if there is no such place.
std::string settings_folder();
/// What the game has told the system to call this thread, in `storage`. Empty where a thread that
/// has not been named would seem to have been, as on Linux, where it has its creator's name.
std::string_view thread_name(std::span<char> storage) noexcept;

/// The calling thread's number, as the system's own tools show it, or 0.
std::uint64_t thread_id() noexcept;
std::optional<std::uint64_t> thread_cpu_ns() noexcept;
/// The calling thread yields to the game from now on, where the system allows.
void lower_thread_priority() noexcept;

/// As fopen, with a UTF-8 path. A program that the game starts does not inherit it.
std::FILE* open_file(const std::string& path, const char* mode) noexcept;
/// Returns when what was written would survive a power cut. False on failure, with errno set.
bool sync_file(std::FILE* file) noexcept;

/// Calls a function when a thread ends, after the destructors of its thread-local objects. It needs
/// no construction or destruction, so it works outside main.
class ThreadExitHook {
public:
    using Function = void (*)(void* value);

    constexpr explicit ThreadExitHook(Function function) noexcept : function_(function) {}
    /// For the calling thread. `value` must not be null.
    void arm(void* value) noexcept;

private:
    Function function_;
    std::atomic<std::uint64_t> key_ = 0; // the system's key, plus 1
};

/// A thread that takes none of the game's signals, and whose failure to start is not fatal.
class Thread {
public:
    /// What Linux calls each of them.
    static constexpr std::string_view NAME = "perfring";

    Thread() = default;
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;

    [[nodiscard]] bool start(void* (*run)(void*), void* user) noexcept;
    /// False in the child of a fork, which has the object without the thread.
    [[nodiscard]] bool running() const noexcept;
    void join() noexcept;
    /// Leaves it to end by itself, or with the process.
    void detach() noexcept;

private:
    std::uintptr_t handle_ = 0;
    [[maybe_unused]] long process_ = 0;
};

/// Running totals for the calling thread. A reading makes two or three system calls.
class ActivityReader {
public:
    ActivityReader() = default;
    ~ActivityReader() { forget_thread(); }
    ActivityReader(const ActivityReader&) = delete;
    ActivityReader& operator=(const ActivityReader&) = delete;

    [[nodiscard]] ThreadActivity read() noexcept;
    /// Call it before reading on another thread.
    void forget_thread() noexcept;

private:
    // Only Linux needs these.
    [[maybe_unused]] int file_ = -1;
    [[maybe_unused]] bool opened_ = false;
    [[maybe_unused]] std::uint64_t switches_ = 0;
    std::optional<std::uint64_t> queue_ns_;
};

} // namespace perfring::detail::os
