// Looks things up in a module's own tables, which even a stripped one has.
#pragma once

#include "os/windows/module_image.hpp"

namespace perfring::detail::stacks {

/// How to unwind the code at an offset. None for a function that has no frame and makes no call.
[[nodiscard]] std::optional<RUNTIME_FUNCTION> unwind_entry_at(os::ModuleImage& image,
                                                              std::uint64_t offset);
/// The offset at which that code's function starts, or 0 for such a function.
[[nodiscard]] std::uint64_t function_start_at(os::ModuleImage& image, std::uint64_t offset);
/// The function that the loader stores at an offset. Empty if it stores none, or one with no name.
[[nodiscard]] std::string import_at(os::ModuleImage& image, std::uint64_t pointer_offset);

} // namespace perfring::detail::stacks
