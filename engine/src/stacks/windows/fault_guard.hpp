#pragma once

#include <functional>

namespace perfring::detail::stacks {

/// Calls `work`, and returns false if it touched memory that is not there. It is for dbghelp, which
/// can crash on debug information that it does not expect. No destructor inside `work` runs then.
/// Only one thread at a time may call it.
[[nodiscard]] bool survives(const std::function<void()>& work);

} // namespace perfring::detail::stacks
