// Says which of the calls that led to an allocation is its site.
#pragma once

#include "heap/site_table.hpp"
#include "stacks/unwinder.hpp"

#include <span>

namespace perfring::detail::stacks {

/// The index of the innermost function that is the game's own and is no allocator, or the number of
/// `locations` if there is none. They are outermost first.
[[nodiscard]] std::size_t find_site(std::span<const Location> locations) noexcept;
/// Its names last as long as those of the node, or as the program.
[[nodiscard]] AllocationSite site_at(const StackNode& node);

/// Names a stack that was sampled by `at_ns`, and marks its site in the table, so that later walks
/// stop there. The names last as long as the program.
[[nodiscard]] AllocationSite name_site(const AllocationStack& stack, std::uint64_t at_ns,
                                       Unwinder& unwinder, SiteTable& table);

} // namespace perfring::detail::stacks
