// The trace format's lines: one table of fields for each kind. trace/schema_records.hpp says how a
// table works, and has those of the records inside lines.
#pragma once

#include "trace/schema_records.hpp"

namespace perfring::detail::schema {

// clang-format off
enum class LineKind : std::uint8_t {
    frame, header, display, path, thread, section, hitch, verdict, hang, resumed, snapshot, diff,
    stats, summary, trends, note, outline, unknown};
inline constexpr std::array<std::string_view, 17> LINE_KINDS = {
    "frame", "header", "display", "path", "thread", "section", "hitch", "verdict", "hang",
    "resumed", "snapshot", "diff", "stats", "summary", "trends", "note", "outline"};
// clang-format on

// Each line starts with KIND_KEY, and the tables below have the rest.

inline constexpr std::string_view KIND_KEY = "kind";
inline constexpr std::string_view VERSION_KEY = "version";
inline constexpr std::string_view PATHS_KEY = "paths"; ///< an error message names it too

/// These follow VERSION_KEY, which a reader checks first.
void header_line(auto& io, Is<RunDetails> auto& details, Is<std::string_view> auto& source) {
    io.field("program", details.program);
    io.field("build", details.build);
    io.field("workload", details.workload);
    io.object("compiled", [&](auto& compiled) {
        compiled.field("compiler", details.compiler);
        compiled.field("type", details.build_type);
        compiled.field("flags", details.flags);
    });
    io.field("no_busy_time", details.measures_busy, NEGATED | OMIT_ZERO);
    io.field("sampled", details.sampled, OMIT_ZERO);
    io.object("machine", [&](auto& machine) {
        machine.field("cpu", details.cpu);
        machine.field("cores", details.cores);
        machine.field("os", details.os);
    });
    io.field("started_unix_s", details.started_unix_s);
    io.field("budget_ns", details.budget_ns);
    io.field("hitch_factor", details.hitch_factor, OMIT_ZERO);
    io.field("detail", details.trace_detail);
    io.field("source", source, FREE_TEXT);
    io.field("build_id", details.build_id, OMIT_ZERO);
}

void display_line(auto& io, auto& gpu, auto& width, auto& height) {
    io.field("gpu", gpu);
    io.field("width", width);
    io.field("height", height);
}

void path_line(auto& io, auto& id, Is<PathInfo> auto& path) {
    io.field("id", id, REQUIRED);
    io.field("parent", path.parent, PATH_ID);
    io.field("name", path.name, REQUIRED);
    io.field("class", path.kind);
    io.field("file", path.file, OMIT_ZERO);
    io.field("line", path.line, OMIT_ZERO);
    io.field("other_thread", path.frame_thread, NEGATED | OMIT_ZERO);
}

void thread_line(auto& io, auto& id, auto& name) {
    io.field("id", id);
    io.field("name", name);
}

void section_line(auto& io, auto& id, auto& name, auto& expect_slow) {
    io.field("id", id);
    io.field("name", name);
    io.field("expect_slow", expect_slow);
}

void frame_line(auto& io, Is<FrameRecord> auto& frame, auto& is_context) {
    io.field("frame", frame.frame, REQUIRED);
    io.field("start_ns", frame.start_ns);
    io.field("context", is_context, OMIT_ZERO);
    io.field("times", frame.times, REQUIRED);
    io.field_if("spans", frame.spans, frame.has_detail);
    if (frame.has_detail) {
        io.field(PATHS_KEY, frame.paths);
    }
    io.field("spans_dropped", frame.spans_dropped);
    io.field("heap", frame.heap);
    io.field("status", frame.status);
    io.field("budget_ns", frame.budget_ns);
    io.field("budget_inferred", frame.budget_inferred, OMIT_ZERO);
    io.field("typical_ns", frame.typical_ns, OMIT_ZERO);
    io.field("section", frame.section, OMIT_ZERO | SECTION_ID);
    io.field("profiler_ns", frame.profiler_ns, OMIT_ZERO);
    io.by_name("counters", frame.counters, &CounterValue::value, OMIT_ZERO);
    io.field("marks", frame.marks, OMIT_ZERO);
    io.field("gpu_passes", frame.gpu_passes, OMIT_ZERO);
    io.field("animation_error_ns", frame.animation_error_ns);
}

/// The part of a hitch that `perfring report --json` has too.
void hitch_finding_fields(auto& io, Is<Hitch> auto& hitch) {
    io.field("function", hitch.function, OMIT_ZERO);
    io.field("stack", hitch.stack, OMIT_ZERO);
    io.field("file", hitch.file, OMIT_ZERO);
    io.field("line", hitch.line, OMIT_ZERO);
    io.field("mechanism", hitch.mechanism, OMIT_ZERO);
    io.field("origin", hitch.origin, OMIT_ZERO);
    io.field("confidence", hitch.confidence, OMIT_ZERO);
    io.field("culprit", hitch.culprit);
    io.field("detail", hitch.detail, OMIT_ZERO | FREE_TEXT);
    io.by_name("state", hitch.state, &StateValue::value, OMIT_ZERO);
    io.field("site", hitch.site);
}

/// A `verdict` line has the same fields.
void hitch_line(auto& io, Is<Hitch> auto& hitch) {
    io.field("frame", hitch.frame, REQUIRED);
    io.field("class", hitch.kind);
    io.field("start_ns", hitch.start_ns);
    io.field("frame_ns", hitch.frame_ns);
    io.field("typical_ns", hitch.typical_ns);
    io.field_or("first_frame", hitch.first_frame, hitch.frame);
    io.field("frame_count", hitch.frame_count);
    io.field("lost_ns", hitch.lost_ns);
    bool has_suspect = hitch.suspect_path != 0;
    io.field_if("suspect", hitch.suspect, has_suspect, FREE_TEXT);
    io.field("suspect_path", hitch.suspect_path, OMIT_ZERO | PATH_ID);
    io.field("cause", hitch.cause, FREE_TEXT);
    io.field("text", hitch.text, FREE_TEXT);
    io.field("changes", hitch.changes);
    io.field("counters_moved", hitch.counters);
    io.field("marks", hitch.marks, OMIT_ZERO);
    io.field("activity", hitch.activity);
    io.field("typical_activity", hitch.typical_activity);
    bool is_later_frame = hitch.explained_frame > hitch.first_frame;
    io.field_if("explained_frame", hitch.explained_frame, is_later_frame);
    io.field("function_ns", hitch.function_ns, OMIT_ZERO);
    hitch_finding_fields(io, hitch);
    io.field("section", hitch.section, OMIT_ZERO | SECTION_ID);
}

/// The part of a hang that `perfring report --json` has too.
void hang_thread_fields(auto& io, Is<Hang> auto& hang) {
    io.field("threads", hang.threads);
}

void hang_line(auto& io, Is<Hang> auto& hang) {
    io.field("frame", hang.frame, REQUIRED);
    io.field("ns", hang.ns);
    io.field("text", hang.text, FREE_TEXT);
    hang_thread_fields(io, hang);
}

void resumed_line(auto& io, auto& frame) {
    io.field("frame", frame);
}

void snapshot_line(auto& io, Is<HeapSnapshot> auto& snapshot) {
    io.field("frame", snapshot.frame);
    io.field("live_bytes", snapshot.live_bytes);
    io.field("peak_bytes", snapshot.peak_bytes);
    io.field("tags", snapshot.tags);
    io.field("resident_bytes", snapshot.resident_bytes, OMIT_ZERO);
    io.field("sites_frame", snapshot.sites_frame, OMIT_ZERO);
    io.field("sites", snapshot.sites, OMIT_ZERO);
}

void diff_line(auto& io, Is<HeapDiff> auto& diff) {
    io.field("from_frame", diff.from_frame);
    io.field("to_frame", diff.to_frame);
    io.field("bytes", diff.bytes);
    io.field("tags", diff.tags);
}

void stats_line(auto& io, auto& latencies) {
    io.field("stats", latencies);
}

void trends_line(auto& io, auto& trends) {
    io.field("trends", trends);
}

void outline_line(auto& io, auto& points) {
    io.field("stretches", points);
}

void note_line(auto& io, Is<std::string_view> auto& text) {
    io.field("text", text, FREE_TEXT);
}

void summary_line(auto& io, Is<RunSummary> auto& summary, Is<RunEnding> auto& ended) {
    io.field("frames", summary.frames);
    io.field("ended", ended, OMIT_ZERO);
    io.field("frame_time", summary.frame);
    io.field("busy_time", summary.busy);
    io.field("gpu_time", summary.gpu);
    io.field("over_budget", summary.over_budget);
    io.field("hitches", summary.hitches);
    io.field("slowdowns", summary.slowdowns);
    io.field("pauses", summary.pauses);
    io.field("startup_hitches", summary.startup_hitches, OMIT_ZERO);
    io.field("groups", summary.hitch_groups);
    io.field("heap_growth", summary.heap_growth);
    io.field("sections", summary.sections);
    io.field("path_totals", summary.paths);
    io.field("losses", summary.losses);
    io.field_or("duration_ns", summary.duration_ns, summary.frame.total_ns);
    io.field("stutter", summary.stutter);
    io.field("trends", summary.trends, OMIT_ZERO);
    io.field("beat", summary.beat);
    io.field("judder", summary.judder);
    io.field("functions", summary.functions, OMIT_ZERO);
    io.field("resident_growth", summary.resident_growth);
}

} // namespace perfring::detail::schema
