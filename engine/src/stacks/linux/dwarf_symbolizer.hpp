#pragma once

#include "stacks/symbolizer.hpp"

#include <elfutils/libdwfl.h>

#include <functional>

namespace perfring::detail::stacks {

/// A module, loaded or in an archive. What it points to must outlive its Symbolizer.
struct DwarfModule {
    std::string_view name{};       ///< without its folder
    Dwfl_Module* handle = nullptr; ///< null for code that has no file
    Elf* elf = nullptr;
    std::uint64_t bias = 0; ///< add it to an offset to get an address that `handle` knows
    bool is_library = false;
    bool wants_source_lines = true;
    /// The start of the function at such an address, or 0. It may be empty.
    std::function<std::uint64_t(std::uint64_t)> function_start{};
};

[[nodiscard]] std::unique_ptr<Symbolizer> make_dwarf_symbolizer(DwarfModule module);

} // namespace perfring::detail::stacks
