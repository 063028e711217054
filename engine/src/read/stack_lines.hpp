// A trace's stacks and hangs.
#pragma once

#include <perfring/stack.hpp>

#include "read/json_fields.hpp"

#include <vector>

namespace perfring::detail {

/// The "stack" of a hitch or of a hung thread. `run` keeps its names.
[[nodiscard]] std::vector<StackNode> read_stack(const Fields& owner, RunBuilder& run);
[[nodiscard]] Hang read_hang(const Fields& line, RunBuilder& run);

} // namespace perfring::detail
