#pragma once

#include <perfring/capture.hpp>

#include "base/ids.hpp"
#include "model/frame_copy.hpp"
#include "model/function_profile.hpp"
#include "model/run_outline.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace perfring::detail {

/// What is behind a Capture. A running Profiler fills it in, or a reader does from a file.
struct CaptureData {
    RunDetails details{};
    RunSummary summary{};
    std::vector<FrameRecord> frames{};
    std::vector<Hitch> hitches{};
    std::vector<PathInfo> paths{};
    std::vector<std::string_view> threads{};
    std::vector<HeapSnapshot> heap_snapshots{};
    std::vector<LatencySummary> latencies{};
    std::optional<Hang> hang{};
    NameTable names{};
    /// Only in a full capture of a game that has stacks.
    std::shared_ptr<const FunctionProfile> profile{};
    /// Only in a full capture of a running game, or for a file whose first frames did not fit.
    std::unique_ptr<RunOutline> outline{};

    /// Owns all that the frames and hitches point to. Only whoever filled it in knows its type.
    std::shared_ptr<void> storage{};
    /// Of the Profiler that it was captured from, whose next capture reuses `storage`. None for a
    /// file.
    Generation generation{};
    CaptureDetail detail = CaptureDetail::full;
};

} // namespace perfring::detail
