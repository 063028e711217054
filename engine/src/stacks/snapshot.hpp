// A thread's registers and a copy of its stack, to be unwound elsewhere and later.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace perfring::detail {

/// DWARF's numbers, on x86-64.
inline constexpr std::size_t FRAME_POINTER = 6;
inline constexpr std::size_t STACK_POINTER = 7;
inline constexpr std::size_t PROGRAM_COUNTER = 16;

/// Callers that lie further up the stack are not seen.
inline constexpr std::size_t MAX_STACK_BYTES = std::size_t{256} << 10U;
using StackBytes = std::array<char, MAX_STACK_BYTES>;

struct Snapshot {
    std::array<std::uint64_t, PROGRAM_COUNTER + 1> registers{};
    std::uint64_t stack_address = 0;
    std::span<const char> stack{};
    /// Empty unless the thread was blocked. Only its stack pointer and program counter are then
    /// known.
    std::string_view call{};
    std::string_view file{};

    std::uint64_t frame_start_ns = 0;
    std::uint64_t at_ns = 0;
    std::uint64_t ns = 0; ///< the time that it stands for
};

/// Reads this process's memory, as far as there is any, and returns how much that was. It cannot
/// fault, and is safe in a signal handler.
std::size_t read_memory(std::uint64_t address, std::span<char> into) noexcept;
/// From the snapshot's stack pointer up to `top`, if that is near. It is safe in a signal handler.
void copy_stack(Snapshot& snapshot, std::uint64_t top, StackBytes& into) noexcept;

} // namespace perfring::detail
