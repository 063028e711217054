#pragma once

#include "base/non_copyable.hpp"
#include "stacks/linux/module_file.hpp"
#include "stacks/symbolizer.hpp"

#include <elfutils/libdwfl.h>

namespace perfring::detail::stacks {

struct Module {
    ModuleFile file;
    Dwfl_Module* handle = nullptr; ///< libdw's handle for it; null if it has no file
    std::unique_ptr<Symbolizer> symbolizer{};
};

/// The list of loaded modules, and libdw's copy of it. It reads /proc and never asks the loader,
/// whose lock the game may hold. A module's file is opened when an address first falls in it.
class Modules : NonCopyable {
public:
    Modules();
    ~Modules();

    [[nodiscard]] Dwfl* dwfl() const noexcept { return dwfl_; }
    /// True once the game has closed its descriptors. libdw would close their numbers again, so
    /// this must then be destroyed without being used.
    [[nodiscard]] bool have_lost_their_files() const noexcept { return sentinel_.is_lost(); }
    /// Catches up with what has been loaded and unloaded.
    void refresh();
    [[nodiscard]] bool is_code(std::uint64_t address) const noexcept {
        return mapping_at(address) != nullptr;
    }
    /// Null outside all code. It lasts until the next refresh().
    [[nodiscard]] Module* at(std::uint64_t address);

private:
    [[nodiscard]] const CodeMapping* mapping_at(std::uint64_t address) const noexcept;
    void tell_libdw(Module& module) noexcept;

    /// libdw's descriptors cannot be checked. If the game has closed this one, it closed those too.
    os::OwnedFile sentinel_{"/", os::OwnedFile::Mode::read};
    Dwfl* dwfl_;
    std::vector<CodeMapping> mappings_;
    std::vector<std::unique_ptr<Module>> modules_;
};

} // namespace perfring::detail::stacks
