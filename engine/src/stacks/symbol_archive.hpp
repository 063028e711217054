#pragma once

#include "stacks/symbolizer.hpp"

#include <string>

namespace perfring::detail::stacks {

/// The binaries and debug files that were kept from a game's builds, found by their build ids.
/// Any thread may use it.
class SymbolArchive {
public:
    /// Looks through these folders and all that are in them. Throws std::runtime_error if one
    /// cannot be read.
    [[nodiscard]] static std::unique_ptr<SymbolArchive>
    open(const std::vector<std::string>& folders);

    virtual ~SymbolArchive() = default;
    /// What is at a node's offset in its module. Null if the archive lacks that very build.
    [[nodiscard]] virtual Locations locations_of(const StackNode& node) = 0;
    /// A printable line for each build of the game's that was asked for and was not there.
    [[nodiscard]] virtual std::vector<std::string> misses() = 0;
};

} // namespace perfring::detail::stacks
