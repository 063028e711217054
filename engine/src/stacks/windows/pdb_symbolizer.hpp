#pragma once

#include "os/windows/module_image.hpp"
#include "stacks/symbolizer.hpp"

namespace perfring::detail::stacks {

struct PdbModule {
    StackNode blank{};   ///< has the fields that all of the module's nodes share
    std::wstring file{}; ///< the module's, or its PDB
    /// Where else its PDB is, besides the place that the linker put it. dbghelp searches
    /// subfolders.
    std::wstring pdb_folder{};
    os::ModuleImage* image = nullptr; ///< null if it is not loaded; it must outlast the symbolizer
};

/// It takes names, lines and inlined calls from the PDB, or else names from the module's exports.
/// With `needs_lines`, the result is null if there is no debug information.
[[nodiscard]] std::unique_ptr<Symbolizer> make_pdb_symbolizer(PdbModule module,
                                                              bool needs_lines = false);

} // namespace perfring::detail::stacks
