// Writes the lines of a trace. Each function appends one line to `out`, with the fields that
// trace/schema.hpp lists for it.
#pragma once

#include <perfring/hitch.hpp>
#include <perfring/run_details.hpp>
#include <perfring/summary.hpp>

#include "model/run_outline.hpp"
#include "trace/json.hpp"
#include "trace/vocabulary.hpp"

namespace perfring::detail {

void write_header(std::string& out, const RunDetails& details, TraceSource source);
void write_display(std::string& out, std::string_view gpu, std::uint32_t width,
                   std::uint32_t height);
void write_path(std::string& out, std::uint32_t id, const PathInfo& path);
void write_thread(std::string& out, std::uint32_t id, std::string_view name);
void write_section(std::string& out, std::uint32_t id, std::string_view name, bool expect_slow);
/// Reads only the clock rate from the frame's NameTable. A `context` frame is in the trace only as
/// a hitch's neighbour.
void write_frame(std::string& out, const FrameRecord& frame, bool context = false);
/// If it `amends`, it is a `verdict` line, which replaces the one that has the same `first_frame`.
void write_hitch(std::string& out, const Hitch& hitch, bool amends = false);
void write_hang(std::string& out, const Hang& hang);
void write_resumed(std::string& out, std::uint64_t frame);
void write_snapshot(std::string& out, const HeapSnapshot& snapshot);
void write_diff(std::string& out, const HeapDiff& diff);
void write_latencies(std::string& out, std::span<const LatencySummary> latencies);
/// It replaces any earlier such line.
void write_trends(std::string& out, std::span<const Trend> trends);
void write_outline(std::string& out, const RunOutline& outline);
void write_note(std::string& out, std::string_view text);
/// Pass `ended` when saving a loaded trace again, to keep how the original run ended.
void write_summary(std::string& out, const RunSummary& summary, RunEnding ended = {});

/// These add to an open object the fields that `perfring report --json` shares with the trace.
void write_finding_fields(Json& json, const Hitch& hitch);
void write_hung_threads(Json& json, const Hang& hang);

} // namespace perfring::detail
