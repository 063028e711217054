// The lines of a trace, as docs/trace-format.md has them. Each function appends one to `out`.
#pragma once

#include <perfring/config.hpp>
#include <perfring/hitch.hpp>
#include <perfring/summary.hpp>

#include "os/system.hpp"

#include <cstdint>
#include <string>

namespace perfring::detail {

struct TraceHeader {
    std::string program{};
    std::string build{};
    os::Machine machine{};
    std::uint64_t started_unix_s = 0;
    std::uint64_t budget_ns = 0; ///< 0 is inferred
    double hitch_factor = 0;
    TraceDetail detail = TraceDetail::hitches;
};

void write_header(std::string& out, const TraceHeader& header);
void write_path(std::string& out, std::uint32_t id, const PathInfo& path);
void write_thread(std::string& out, std::uint32_t id, std::string_view name);
void write_section(std::string& out, std::uint32_t id, std::string_view name, bool expect_slow);
/// It needs no names from the frame's NameTable, only the rate.
void write_frame(std::string& out, const FrameRecord& frame);
void write_hitch(std::string& out, const Hitch& hitch);
void write_snapshot(std::string& out, const HeapSnapshot& snapshot);
void write_diff(std::string& out, const HeapDiff& diff);
void write_summary(std::string& out, const RunSummary& summary);

} // namespace perfring::detail
