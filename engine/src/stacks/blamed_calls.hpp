// Says which of a stack's calls a verdict names.
#pragma once

#include "stacks/symbolizer.hpp"

#include <optional>
#include <span>
#include <string>

namespace perfring::detail::stacks {

/// Whether it is a lambda or a destructor, or is in a header and so is probably called from many
/// places.
[[nodiscard]] bool is_helper(const StackNode& node) noexcept;
/// Makes it a library's if it is part of one that is compiled into the game, and returns whether.
[[nodiscard]] bool mark_if_bundled(Location& location, bool caller_is_bundled) noexcept;

struct BlamedCalls {
    /// Printable: the system call, the library function and then the game's innermost function.
    /// That one's caller is added if the phrase would say little without it.
    std::string where{};
    std::optional<StackNode> function{}; ///< the one to go and fix; none if no call is blamed
};
[[nodiscard]] BlamedCalls describe_blamed_calls(std::span<const StackNode> nodes);

} // namespace perfring::detail::stacks
