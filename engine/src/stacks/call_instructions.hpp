// Reads the x86-64 instruction before a return address, to see what it called.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace perfring::detail::stacks {

/// Reads as much as there is at an address, and returns how many bytes that was.
using ReadCode = std::function<std::size_t(std::uint64_t address, std::span<char> into)>;

/// The function that it called. It is 0 if the target cannot be told, and none if the instruction
/// is not a call.
[[nodiscard]] std::optional<std::uint64_t> callee_before(std::uint64_t return_address,
                                                         const ReadCode& read);
/// The address of the global pointer that it called through, directly or by an import's stub, or 0.
[[nodiscard]] std::uint64_t pointer_called_before(std::uint64_t return_address,
                                                  const ReadCode& read);

} // namespace perfring::detail::stacks
