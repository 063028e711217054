#include "report/page/tables.hpp"

#include "base/arithmetic.hpp"
#include "base/tags.hpp"
#include "report/figures.hpp"
#include "report/games_heap.hpp"
#include "report/heap_report.hpp"
#include "report/smoothness.hpp"

#include <algorithm>
#include <map>

namespace perfring::detail {
namespace {

bool counts_allocations(const Capture& capture) {
    return !capture.heap_snapshots().empty() ||
           (!capture.frames().empty() && capture.frames().back().heap) ||
           std::ranges::any_of(capture.summary().paths,
                               [](const PathSummary& path) { return path.allocs != 0; });
}

ReportTable sections_table(const RunSummary& run) {
    ReportTable table{"Stutter by section", {"section", "ms/s", "lost", "played"}};
    for (const SectionSummary& section : run.sections) {
        const Stutter& stutter = section.stutter;
        if (run.sections.size() > 1 && stutter.ms_per_s()) {
            table.rows.push_back({ReportCell::name(section_name(section)),
                                  {stutter_number(stutter).c_str(), stutter.ms_per_s()},
                                  ReportCell::duration(stutter.lost_ns),
                                  ReportCell::duration(stutter.play_ns)});
        }
    }
    return table;
}

ReportTable times_table(const Capture& capture) {
    ReportTable table{"Times", {"ms", "count", "p50", "p95", "p99", "max"}};
    for (const auto& [prefix, name, stats, decimals] : time_rows(capture)) {
        table.rows.push_back(
            {ReportCell::name(Line(prefix, name, stats.exact ? "" : ", within 0.8%")),
             ReportCell::count(stats.count), ReportCell::ms(stats.p50_ns, decimals),
             ReportCell::ms(stats.p95_ns, decimals), ReportCell::ms(stats.p99_ns, decimals),
             ReportCell::ms(stats.max_ns, decimals)});
    }
    return table;
}

ReportTable spans_table(const Capture& capture) {
    const std::vector<PathSummary>& paths = capture.summary().paths;
    ReportTable table{
        "Spans, over the whole run",
        {"path", "self ms", "total ms", "max ms a frame", "frames", "calls", "allocations"}};
    for (const std::uint32_t id : paths_by_self_time(capture)) {
        const PathInfo& info = capture.paths()[id];
        table.rows.push_back(
            {ReportCell::name(capture.path_text(id) + (info.idle ? " (waiting)" : "") +
                              (info.frame_thread ? "" : " (other threads)")),
             ReportCell::ms(paths[id].self_ns), ReportCell::ms(paths[id].total_ns),
             ReportCell::ms(paths[id].max_ns), ReportCell::count(paths[id].frames),
             ReportCell::count(paths[id].calls), ReportCell::count(paths[id].allocs)});
    }
    table.drop_columns(counts_allocations(capture) ? 0 : 1);
    return table;
}

std::string growth_note(const HeapSnapshot& first, const HeapDiff& diff) {
    const auto most = std::ranges::max_element(diff.tags, {}, &TagDelta::bytes);
    if (most == diff.tags.end() || most->bytes <= 0) {
        return join_text("Nothing grew after frame ", first.frame, '.');
    }
    return join_text("Since frame ", first.frame, " the heap changed by ", ByteChange{diff.bytes},
                     ". \"", Printable{most->name}, "\" grew most, by ",
                     Bytes{to_unsigned(most->bytes)}, '.');
}

ReportTable heap_table(const Capture& capture) {
    const HeapSnapshot first = games_heap(capture.heap_snapshots().front());
    const HeapSnapshot last = games_heap(capture.heap_snapshots().back());
    const HeapDiff diff = first.diff(last);
    const bool has_two = first.frame != last.frame;
    ReportTable table{join_text("Heap at frame ", last.frame, ": ", Bytes{last.live_bytes}),
                      {"tag", "class", "live", "blocks", "peak", "allocations", "change"}};
    for (const std::string& line : leak_lines(capture.summary())) {
        table.notes.push_back(line + '.');
    }
    if (has_two || table.notes.empty()) {
        table.notes.push_back(has_two ? growth_note(first, diff)
                                      : "No tag has been growing steadily.");
    }
    table.notes.push_back(own_memory_text(capture.heap_snapshots().back()));
    std::map<std::pair<TagClass, std::string_view>, std::int64_t> changes;
    for (const TagDelta& delta : diff.tags) {
        changes[{delta.tag_class, delta.name}] = delta.bytes;
    }
    for (const TagRow& row : last.tags) {
        const std::int64_t change = changes[{row.tag_class, row.name}];
        table.rows.push_back(
            {ReportCell::name(row.name),
             {std::string(class_name(row.tag_class)), static_cast<double>(row.tag_class)},
             ReportCell::bytes(row.live_bytes),
             ReportCell::count(row.live_blocks),
             ReportCell::bytes(row.peak_bytes),
             ReportCell::count(row.allocs),
             {join_text(ByteChange{change}), static_cast<double>(change)}});
    }
    std::ranges::stable_sort(table.rows, std::greater{},
                             [](const std::vector<ReportCell>& row) { return row.back().order; });
    table.drop_columns(has_two ? 0 : 1);
    return table;
}

} // namespace

ReportTable suspects_table(const Capture& capture) {
    ReportTable table{"Suspects, by time lost",
                      {"suspect", "lost", "count", "worst ms", "pattern"}};
    for (const HitchGroup& group : capture.summary().hitch_groups) {
        Line pattern(Printable{reason_word(group.cause, group.mechanism)});
        write_traits(pattern, group);
        table.rows.push_back({ReportCell::name(group_text(capture, group)),
                              ReportCell::duration(group.lost_ns),
                              ReportCell::count(group.count),
                              ReportCell::ms(group.worst_ns),
                              {pattern.c_str()}});
    }
    return table;
}

std::vector<ReportTable> run_tables(const Capture& capture) {
    std::vector<ReportTable> tables = {sections_table(capture.summary()), times_table(capture),
                                       spans_table(capture)};
    if (!capture.heap_snapshots().empty()) {
        tables.push_back(heap_table(capture));
        tables.push_back(sites_table(HeapStretch(capture)));
    }
    return tables;
}

ReportTable changes_table(const Capture& capture, const Hitch& hitch) {
    ReportTable table{
        "", {"span", "self ms", "typical", "change", "calls", "typical", "allocations", "typical"}};
    for (const PathChange& path : hitch.changes) {
        const double change_ms = to_ms(path.self_ns) - to_ms(path.typical_self_ns);
        table.rows.push_back({ReportCell::name(capture.path_text(path.path)),
                              ReportCell::ms(path.self_ns),
                              ReportCell::ms(path.typical_self_ns),
                              {join_text(Fixed{change_ms, 1, true}), change_ms},
                              ReportCell::count(path.calls),
                              ReportCell::count(path.typical_calls),
                              ReportCell::count(path.allocs),
                              ReportCell::count(path.typical_allocs)});
    }
    table.drop_columns(counts_allocations(capture) ? 0 : 2);
    return table;
}

} // namespace perfring::detail
