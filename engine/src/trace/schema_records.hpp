// The trace format's records: one table of fields for each. trace/schema.hpp has those of the
// lines. Every key is spelled in these two files and nowhere else. docs/trace-format.md describes
// them.
//
// A table is a function that names each key and its member, in the order in which they are written.
// Its `io` is either the FieldWriter of trace/lines.cpp or the FieldReader of read/, so a field is
// added to both by one line:
//
//     io.field("ns", pass.ns);
//
// The member's type decides its form. An enum is written by name, an empty optional is left out, a
// span or vector is an array, and a record uses its own fields() or columns() table. When reading,
// a missing key, a null or an unknown enum name leaves the member as it was.
//
// The other calls on `io` are:
//
//     field_or(key, member, fallback)   A missing key is read as `fallback`.
//     field_if(key, member, present)    Written only if `present`. Reading sets `present`.
//     object(key, table)                A nested object, for members of the same record.
//     by_name(key, items, member)       An object that maps each item's name to its `member`.
//     array_of(key, items, member, fallback)
//                                       An array of another `member` of the same items. An item
//                                       that the array does not reach gets its own `fallback`.
#pragma once

#include <perfring/hitch.hpp>
#include <perfring/run_details.hpp>
#include <perfring/summary.hpp>

#include "base/tags.hpp"
#include "model/run_outline.hpp"
#include "os/activity.hpp"
#include "trace/vocabulary.hpp"

#include <concepts>
#include <tuple>

namespace perfring::detail::schema {

/// How a field is treated. Combine rules with `|`, and pass them as the last argument.
using Rules = unsigned;
inline constexpr Rules OMIT_ZERO = 1;   ///< not written when it is 0, false or empty
inline constexpr Rules REQUIRED = 2;    ///< a line without it is damaged
inline constexpr Rules NEGATED = 4;     ///< the key says the opposite of its bool
inline constexpr Rules PATH_ID = 8;     ///< refers to an earlier `path` line
inline constexpr Rules SECTION_ID = 16; ///< refers to an earlier `section` line
inline constexpr Rules THREAD_ID = 32;  ///< refers to a thread, which needs no line
inline constexpr Rules FREE_TEXT = 64;  ///< not a name, so the reader neither interns nor limits it

/// Matches a const Record, for the writer, and a mutable one, for the reader.
template <class Type, class Record>
concept Is = std::same_as<const Type, const Record>;

// clang-format off
/// The names that an enum's values are written as.
constexpr const auto& names_of(TraceDetail) { return DETAILS; }
constexpr const auto& names_of(RunEnding) { return ENDINGS; }
constexpr const auto& names_of(SpanKind) { return SPAN_KINDS; }
constexpr const auto& names_of(FrameStatus) { return STATUSES; }
constexpr const auto& names_of(HitchKind) { return HITCH_KINDS; }
constexpr const auto& names_of(StackKind) { return STACK_KINDS; }
constexpr const auto& names_of(TagClass) { return TAG_CLASSES; }
// clang-format on

// Rows: records that are written as arrays of numbers. The first column is always a path id.

/// A span as the trace has it. A StoredSpan has its times in ticks instead.
struct SpanRow {
    std::uint32_t path = 0;
    std::uint32_t thread = 0;
    std::uint64_t start_ns = 0;
    std::uint64_t ns = 0;
    std::uint64_t flags = 0;
};

auto columns(Is<SpanRow> auto& span) {
    return std::tie(span.path, span.thread, span.start_ns, span.ns, span.flags);
}

auto columns(Is<PathTime> auto& time) {
    return std::tie(time.path, time.calls, time.total_ns, time.self_ns, time.allocs);
}

auto columns(Is<PathChange> auto& change) {
    return std::tie(change.path, change.self_ns, change.typical_self_ns, change.calls,
                    change.typical_calls, change.allocs, change.typical_allocs);
}

// Records inside lines.

void fields(auto& io, Is<FrameTimes> auto& times) {
    io.field("frame_ns", times.frame_ns, REQUIRED);
    io.field_or("busy_ns", times.busy_ns, times.frame_ns);
    io.field("gpu_ns", times.gpu_ns);
    io.by_name("phases", times.phases, &PhaseTime::ns);
    io.array_of("phases_busy_ns", times.phases, &PhaseTime::busy_ns, &PhaseTime::ns);
}

void fields(auto& io, Is<HeapCounts> auto& heap) {
    io.field("live_bytes", heap.live_bytes);
    io.field("peak_bytes", heap.peak_bytes);
    io.field("allocs", heap.allocs);
    io.field("frame_thread_allocs", heap.frame_thread_allocs);
    io.field("profiler_bytes", heap.profiler_bytes, OMIT_ZERO);
    io.field("driver_bytes", heap.driver_bytes, OMIT_ZERO);
    io.field("resident_bytes", heap.resident_bytes, OMIT_ZERO);
}

void fields(auto& io, Is<Mark> auto& mark) {
    io.field("name", mark.name);
    io.field("at_ns", mark.at_ns);
    io.field("thread", mark.thread, THREAD_ID);
}

void fields(auto& io, Is<GpuPass> auto& pass) {
    io.field("name", pass.name);
    io.field("start_ns", pass.start_ns);
    io.field("ns", pass.ns);
    io.field("depth", pass.depth);
}

void fields(auto& io, Is<CounterChange> auto& counter) {
    io.field("name", counter.name);
    io.field("value", counter.value);
    io.field("typical", counter.typical);
}

void fields(auto& io, Is<ThreadActivity> auto& activity) {
    for (const ActivityField& field : ACTIVITY_FIELDS) {
        io.field(field.key, activity.*field.member);
    }
}

void fields(auto& io, Is<StackNode> auto& node) {
    io.field("depth", node.depth);
    io.field("class", node.kind);
    io.field("function", node.function, OMIT_ZERO);
    io.field("file", node.file, OMIT_ZERO);
    io.field("line", node.line, OMIT_ZERO);
    io.field("module", node.module, OMIT_ZERO);
    io.field("build_id", node.build_id, OMIT_ZERO);
    io.field("offset", node.offset, OMIT_ZERO);
    io.field("ns", node.ns);
    io.field("samples", node.samples);
    io.field("blamed", node.blamed, OMIT_ZERO);
    io.field("typical_ns", node.typical_ns, OMIT_ZERO);
}

void fields(auto& io, Is<Culprit> auto& culprit) {
    io.field("thread", culprit.thread, OMIT_ZERO);
    io.field("process", culprit.process, OMIT_ZERO);
    io.field("function", culprit.function, OMIT_ZERO);
    io.field("file", culprit.file, OMIT_ZERO);
    io.field("line", culprit.line, OMIT_ZERO);
}

void fields(auto& io, Is<HungThread> auto& thread) {
    io.field("name", thread.name);
    io.field("id", thread.id, OMIT_ZERO);
    io.field("spans", thread.spans);
    io.field("where", thread.where, OMIT_ZERO | FREE_TEXT);
    io.field("stack", thread.stack, OMIT_ZERO);
}

void tag_fields(auto& io, auto& tag) {
    io.field("class", tag.tag_class);
    io.field("name", tag.name);
}

void fields(auto& io, Is<TagRow> auto& row) {
    tag_fields(io, row);
    io.field("live_bytes", row.live_bytes);
    io.field("live_blocks", row.live_blocks);
    io.field("allocated_bytes", row.allocated_bytes);
    io.field("peak_bytes", row.peak_bytes);
    io.field("allocs", row.allocs);
}

void fields(auto& io, Is<TagDelta> auto& delta) {
    tag_fields(io, delta);
    io.field("bytes", delta.bytes);
    io.field("blocks", delta.blocks);
}

void site_fields(auto& io, auto& site) {
    io.field("function", site.function);
    io.field("file", site.file, OMIT_ZERO);
    io.field("line", site.line, OMIT_ZERO);
}

void fields(auto& io, Is<AllocationSite> auto& site) {
    site_fields(io, site);
}

void fields(auto& io, Is<SiteRow> auto& row) {
    io.field("class", row.tag_class);
    io.field("tag", row.tag);
    site_fields(io, row);
    io.field("live_bytes", row.live_bytes, OMIT_ZERO);
    io.field("live_error_bytes", row.live_error_bytes, OMIT_ZERO);
    io.field("live_blocks", row.live_blocks, OMIT_ZERO);
    io.field("allocs", row.allocs, OMIT_ZERO);
    io.field("allocs_per_frame", row.allocs_per_frame, OMIT_ZERO);
}

void fields(auto& io, Is<HeapGrowth> auto& growth) {
    tag_fields(io, growth);
    io.field("bytes_per_second", growth.bytes_per_second);
    io.field("over_ns", growth.over_ns);
    io.field("site", growth.site);
}

void fields(auto& io, Is<Stutter> auto& stutter) {
    io.field("lost_ns", stutter.lost_ns);
    io.field("play_ns", stutter.play_ns);
}

void fields(auto& io, Is<Trend> auto& trend) {
    io.field("path", trend.path, OMIT_ZERO | PATH_ID);
    io.field("function", trend.function, OMIT_ZERO);
    io.field("file", trend.file, OMIT_ZERO);
    io.field("line", trend.line, OMIT_ZERO);
    io.field("from_ns", trend.from_ns);
    io.field("to_ns", trend.to_ns);
    io.field("over_ns", trend.over_ns);
    io.field("heap_growth", trend.heap);
}

void fields(auto& io, Is<RunOutline::Point> auto& point) {
    io.field("start_ns", point.start_ns);
    io.field("frame", point.frame);
    io.field("frame_ns", point.frame_ns);
    io.field("status", point.status);
}

void fields(auto& io, Is<Beat> auto& beat) {
    io.field("cap_fps", beat.cap_fps);
    io.field("refresh_hz", beat.refresh_hz);
    io.field("certain", beat.is_certain);
}

void fields(auto& io, Is<Judder> auto& judder) {
    io.field("frames", judder.frames);
    io.field("of_frames", judder.of_frames);
}

void fields(auto& io, Is<FunctionTime> auto& time) {
    io.field("function", time.function);
    io.field("ns_per_frame", time.ns_per_frame);
}

void fields(auto& io, Is<TimeStats> auto& stats) {
    io.field("count", stats.count);
    io.field("total_ns", stats.total_ns);
    io.field("p50_ns", stats.p50_ns);
    io.field("p95_ns", stats.p95_ns);
    io.field("p99_ns", stats.p99_ns);
    io.field("max_ns", stats.max_ns);
    io.field_or("exact", stats.exact, false);
    io.field("slowest_mean_ns", stats.slowest_mean_ns);
}

void fields(auto& io, Is<LatencySummary> auto& latency) {
    io.field("name", latency.name);
    io.field("min_ns", latency.min_ns);
    io.field("time", latency.time);
}

void fields(auto& io, Is<HitchGroup> auto& group) {
    io.field("path", group.path, PATH_ID);
    io.field("count", group.count);
    io.field("function", group.function, OMIT_ZERO);
    io.field("lost_ns", group.lost_ns);
    io.field("worst_ns", group.worst_ns);
    io.field("worst_frame", group.worst_frame);
    io.field("cause", group.cause);
    io.field("period_ns", group.period_ns);
    io.field("first_run_only", group.first_run_only);
    io.field("mechanism", group.mechanism, OMIT_ZERO);
    io.field("origin", group.origin, OMIT_ZERO);
}

void fields(auto& io, Is<SectionSummary> auto& section) {
    io.field("name", section.name);
    io.field("expect_slow", section.expect_slow);
    io.field("frame_time", section.frame);
    io.field("over_budget", section.over_budget);
    io.field("stutter", section.stutter);
}

/// `path` is the index of `total` in RunSummary::paths. Paths that never ran are not written.
void path_total_fields(auto& io, auto& path, Is<PathSummary> auto& total) {
    io.field("path", path, PATH_ID);
    io.field("frames", total.frames);
    io.field("calls", total.calls);
    io.field("total_ns", total.total_ns);
    io.field("self_ns", total.self_ns);
    io.field("max_ns", total.max_ns);
    io.field("allocs", total.allocs);
    io.field("max_self_ns", total.max_self_ns);
}

void fields(auto& io, Is<Losses> auto& losses) {
    io.field("spans", losses.spans);
    io.field("values", losses.values);
    io.field("names", losses.names);
    io.field("clock_faults", losses.clock_faults);
    io.field("misuses", losses.misuses);
    io.field("frame_details", losses.frame_details);
    io.field("trace_records", losses.trace_records);
    io.field("stacks", losses.stacks);
    io.field("heap_blocks", losses.heap_blocks, OMIT_ZERO);
    io.field("site_samples", losses.site_samples, OMIT_ZERO);
}

} // namespace perfring::detail::schema
