#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace perfring::detail::stacks {

/// A thread's number, as the system's own tools show it.
enum class SystemThreadId : std::uint64_t {};

/// The short name of a thread or a process, null-terminated. It is empty if there is none.
using ShortName = std::array<char, 16>;

/// The thread that a blocked one is waiting for.
struct AwaitedThread {
    SystemThreadId id{};     ///< 0 if it is not known
    bool is_certain = false; ///< it owns the lock or is being joined; otherwise it was only busy
    ShortName name{};
};

/// Indexes into Snapshot::registers. They are DWARF's register numbers for x86-64.
inline constexpr std::size_t FRAME_POINTER = 6;
inline constexpr std::size_t STACK_POINTER = 7;
inline constexpr std::size_t PROGRAM_COUNTER = 16;

/// A thread's registers and a copy of its stack. It is quick to take, and is unwound later on
/// another thread. It does not own the memory that it refers to.
struct Snapshot {
    SystemThreadId thread{};
    /// Of a blocked thread, Linux shows only the stack pointer and the program counter.
    std::array<std::uint64_t, PROGRAM_COUNTER + 1> registers{};
    std::uint64_t stack_address = 0;
    std::span<const char> stack{};
    std::string_view call{}; ///< the system call that the thread was blocked in; empty if it ran
    std::string_view file{}; ///< the file that the call was waiting for, if any

    std::uint64_t frame_start_ns = 0;
    std::uint64_t at_ns = 0;
    std::uint64_t weight_ns = 0; ///< how much of the frame's time it stands for
    bool is_frame_thread = true;
    bool in_wait = false; ///< inside a PERFRING_WAIT
    /// Blocked where healthy frames are too, as in a wait for vsync that the game has not marked.
    bool is_usual_wait = false;
    AwaitedThread awaited{};
    ShortName peer{}; ///< the process at the other end of the socket that it was blocked on
};

} // namespace perfring::detail::stacks
