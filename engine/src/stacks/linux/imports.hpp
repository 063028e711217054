// Which function each of a module's function pointers is meant for.
#pragma once

#include <libelf.h>

#include <cstdint>
#include <map>

namespace perfring::detail::stacks {

/// The symbols that the loader looks up for a module, by the offset that it stores each one at.
/// The names point into `elf`.
[[nodiscard]] std::map<std::uint64_t, const char*> read_imports(Elf* elf);

} // namespace perfring::detail::stacks
