// One function of a stack, in words. Each text is safe to print on one line.
#pragma once

#include <perfring/heap.hpp>
#include <perfring/stack.hpp>

#include "base/text.hpp"

namespace perfring::detail {

using NodeText = TextBuffer<320>;

/// `load_texture`, `doom+0x4a3c1` or `read "level3.pak"`
[[nodiscard]] NodeText node_name(const StackNode& node) noexcept;
/// "texture.cpp:88", or failing that "libz.so.1", or for a function with no name "build 1a2b3c4d"
[[nodiscard]] NodeText node_place(const StackNode& node) noexcept;
/// "libz.so.1+0x4a3c1, build id 1a2b...", for addr2line. Empty for what is not code.
[[nodiscard]] NodeText node_address(const StackNode& node) noexcept;
/// "spawn_debris (debris.cpp:41)"
[[nodiscard]] NodeText site_text(const AllocationSite& site) noexcept;

} // namespace perfring::detail
