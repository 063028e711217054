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
        std::unique_ptr<Symbolizer> symbolizer{};
    };

    /// Forgets the modules that have been unloaded, and closes their files.
    void refresh();
    /// Null if the address is in no module.
    [[nodiscard]] Module* at(std::uint64_t address);

private:
    std::list<Module> modules_;
};

} // namespace perfring::detail::stacks
