#pragma once

#include "stacks/symbol_archive.hpp"

#include <span>

namespace perfring::detail::stacks {

/// A call tree from a stripped build, with the names and lines that an archive has for it. The
/// blamed calls gain the functions that were inlined into them.
struct NamedStack {
    NamedStack(std::span<const StackNode> stripped, SymbolArchive& archive);

    std::vector<StackNode> nodes;
    bool has_new_names = false;
    /// From this depth on, the blamed calls were inlined at a single sampled address, which most of
    /// the other samples may not share.
    std::uint32_t unsure_depth = UINT32_MAX;
};

} // namespace perfring::detail::stacks
