// Which suspects came or went with the latest build.
#pragma once

#include "playtest/playtest.hpp"

namespace perfring::detail {

/// Whether a function is known only by its offset, which means another in the next build.
[[nodiscard]] bool is_offset(std::string_view function) noexcept;
/// Sets each suspect's change. Runs with no date belong to neither side.
void mark_changes(std::span<RankedSuspect> suspects, std::span<const PlaytestRun> runs,
                  const std::string& latest_build);

} // namespace perfring::detail
