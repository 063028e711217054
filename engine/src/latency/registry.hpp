// The program's named LatencyStats, for the panel and the trace. Any thread, at any time.
#pragma once

#include <perfring/summary.hpp>

#include <vector>

namespace perfring::detail {

struct LatencyShards;

/// `name` must last as long as the program. With no room left, it is counted as a lost name.
void enlist(std::string_view name, const LatencyShards* shards) noexcept;
/// Its last figures stay, until another takes its name or needs its place.
void retire(const LatencyShards* shards) noexcept;
/// Reuses what `into` holds.
void read_latencies(std::vector<LatencySummary>& into);

} // namespace perfring::detail
