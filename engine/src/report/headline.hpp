// The phrases that every report of a run starts with: how bad it was, and where it was run.
#pragma once

#include <perfring/capture.hpp>

#include "base/utc_text.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace perfring::detail {

/// "Stutter 4.2 ms/s (smooth): 3 hitches in 30.0 s; worst 71.2 ms at 1:20"
std::string finding(const Capture& capture);
/// "game · build · CPU, GPU, OS · 1280 × 720 · 2026-01-31 18:05 UTC", without what is not known.
/// `source` goes first.
std::string details_text(const RunDetails& details, const std::string& source = {});
/// "24 of 1,790 over budget (16.7 ms)"
std::string over_budget_text(const Capture& capture);
/// Up to `most` hitches, the slowest first. Those at start-up come after the others, and then
/// pauses.
std::vector<const Hitch*> worst_hitches(const Capture& capture, std::size_t most);

} // namespace perfring::detail
