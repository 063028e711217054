// What core needs from the operating system. Each system implements it in files of its own.
#pragma once

#include <perfring/diagnostic.hpp>
#include <perfring/hitch.hpp>

#include "os/owned_file.hpp"

#include <atomic>
#include <cstdint>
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

/// Neither result contains the name of the user, the host or a folder.
Machine describe_machine();
std::string program_name();
/// The linker's id for the executable, in hexadecimal. Empty where there is none.
std::string program_build_id();

/// An environment variable's value, in UTF-8. Empty if it is not set.
std::string environment(const char* name);
/// Where this user's programs keep their settings. Empty if there is no such place.
std::string settings_folder();
/// The name that the game gave the calling thread through the system, kept in `storage`. Always
/// empty on systems such as Linux, where an unnamed thread inherits its creator's name.
std::string_view thread_name(std::span<char> storage) noexcept;

/// The calling thread's number, as the system's own tools show it, or 0.
std::uint64_t thread_id() noexcept;
std::optional<std::uint64_t> thread_cpu_ns() noexcept;
/// Gives the calling thread a lower priority than the game's, where the system allows.
void lower_thread_priority() noexcept;

/// Writes to standard error. It raises no signal, and leaves errno as it was.
void print_error(const char* text) noexcept;
/// The game's sink, or one that prints to standard error if the game gave none.
DiagnosticSink or_standard_error(const DiagnosticSink& sink = {}) noexcept;
/// The lower-case form of a letter in any script. Any other character is returned unchanged.
char32_t lower_case(char32_t letter) noexcept;

/// Calls a function when a thread ends, after the destructors of its thread-local objects. Make it
/// a constinit static, which works outside main, and call arm() on each thread that needs it.
class ThreadExitHook {
public:
    using Function = void (*)(void* value);

    constexpr explicit ThreadExitHook(Function function) noexcept : function_(function) {}
    /// The function will be called with `value`, which must not be null, when this thread ends.
    void arm(void* value) noexcept;

private:
    Function function_;
    std::atomic<std::uint64_t> key_ = 0; // the system's key, plus 1
};

/// Reads the system's running totals for one thread: the first to call read(). Only that thread may
/// call it again, so each measured thread needs its own. A reading makes two to five system calls.
class ActivityReader {
public:
    [[nodiscard]] ThreadActivity read() noexcept;

private:
    // Only Linux needs these: the thread's schedstat file, and what it last said.
    OwnedFile file_;
    [[maybe_unused]] bool opened_ = false;
    [[maybe_unused]] std::uint64_t switches_ = 0;
    std::optional<std::uint64_t> queue_ns_;
};

} // namespace perfring::detail::os
