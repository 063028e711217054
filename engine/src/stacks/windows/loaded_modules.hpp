#pragma once

#include "stacks/windows/pdb_symbolizer.hpp"

#include <list>

namespace perfring::detail::stacks {

/// The modules that samples have been in. It finds them without the loader, and never keeps one
/// loaded.
class LoadedModules {
public:
    struct Module {
        os::ModuleImage image;
        PdbModule description{};
        std::unique_ptr<Symbolizer> made{};

        /// The first call reads its symbols, so it is not for dbghelp's callbacks.
        [[nodiscard]] Symbolizer* symbolizer() {
            made = made ? std::move(made) : make_pdb_symbolizer(description);
            return made.get();
        }
    };

    /// Forgets the modules that have been unloaded, and closes their files.
    void refresh();
    /// Null if the address is in no module.
    [[nodiscard]] Module* at(std::uint64_t address);

private:
    std::list<Module> modules_;
};

} // namespace perfring::detail::stacks
