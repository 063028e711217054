#pragma once

#include <perfring/capture.hpp>

#include "stacks/symbol_archive.hpp"

namespace perfring::detail::stacks {

/// Names the stacks in a run that was read from a stripped build's trace, and redoes the verdicts,
/// the groups and the hang that rest on them. What the archive lacks stays as it was.
void add_late_names(Capture& capture, SymbolArchive& archive);

} // namespace perfring::detail::stacks
