#include "report/page/tables.hpp"

#include "analysis/stack_question.hpp"
#include "analysis/stack_text.hpp"
#include "base/arithmetic.hpp"
#include "base/tags.hpp"
#include "report/figures.hpp"
#include "report/games_heap.hpp"
#include "report/smoothness.hpp"

#include <ranges>

namespace perfring::detail {
namespace {

/// A table cell: what it shows, and the number that it is sorted by.
struct Figure {
    std::string text;
    double order = 0;
};

Figure time_figure(std::optional<std::uint64_t> ns, int decimals = 1) {
    return {std::string(ms_text(ns, decimals)), ns ? to_ms(*ns) : -1};
}

Figure count_figure(std::uint64_t count) {
    return {std::string(Word(Grouped{count})), static_cast<double>(count)};
}

Figure bytes_figure(std::uint64_t bytes) {
    return {std::string(Word(Bytes{bytes})), static_cast<double>(bytes)};
}

/// Writes one table as a JSON object. Construct it, add() each row, and then close() it.
class TableWriter {
public:
    TableWriter(Json& json, std::string_view title,
                std::initializer_list<std::string_view> headings,
                const std::vector<std::string>& notes = {})
        : json_(json) {
        const auto text = [&](std::string_view item) { json.value(item); };
        json.open('{').field("title", title).list("headings", headings, text);
        json.list("notes", notes, text).key("rows").open('[');
    }

    void add(std::string_view name, std::initializer_list<Figure> figures) {
        json_.open('[').value(Line(Printable{name}));
        for (const Figure& figure : figures) {
            json_.row(std::string_view(figure.text), figure.order);
        }
        json_.close(']');
    }
    void close() { json_.close(']').close('}'); }

private:
    Json& json_;
};

void write_suspects(Json& json, const Capture& capture) {
    TableWriter table(json, "Suspects, by time lost", {"suspect", "count", "worst ms", "pattern"});
    for (const HitchGroup& group : capture.summary().hitch_groups) {
        Line pattern;
        write_pattern(pattern, group);
        const Figure lost{pattern.c_str(), to_ms(group.lost_ns)};
        table.add(group_text(capture, group),
                  {count_figure(group.count), time_figure(group.worst_ns), lost});
    }
    table.close();
}

void write_sections(Json& json, const RunSummary& run) {
    TableWriter table(json, "Stutter by section", {"section", "ms/s", "lost ms", "played"});
    for (const SectionSummary& section : run.sections) {
        const Stutter& stutter = section.stutter;
        if (const std::optional<double> figure = stutter.ms_per_s();
            figure && run.sections.size() > 1) {
            table.add(section_name(section),
                      {{stutter_number(stutter).c_str(), *figure},
                       time_figure(stutter.lost_ns),
                       {duration_text(stutter.play_ns).c_str(), to_ms(stutter.play_ns)}});
        }
    }
    table.close();
}

void write_times(Json& json, const Capture& capture) {
    TableWriter table(json, "Times", {"ms", "count", "p50", "p95", "p99", "max"});
    for (const auto& [prefix, name, stats, decimals] : time_rows(capture)) {
        table.add(Line(prefix, name, stats.exact ? "" : ", within 0.8%"),
                  {count_figure(stats.count), time_figure(stats.p50_ns, decimals),
                   time_figure(stats.p95_ns, decimals), time_figure(stats.p99_ns, decimals),
                   time_figure(stats.max_ns, decimals)});
    }
    table.close();
}

void write_spans(Json& json, const Capture& capture) {
    const std::vector<PathSummary>& paths = capture.summary().paths;
    TableWriter table(
        json, "Spans, over the whole run",
        {"path", "self ms", "total ms", "max ms a frame", "frames", "calls", "allocations"});
    for (const std::uint32_t id : paths_by_self_time(capture)) {
        const PathInfo& info = capture.paths()[id];
        table.add(capture.path_text(id) + (info.idle ? " (waiting)" : "") +
                      (info.frame_thread ? "" : " (other threads)"),
                  {time_figure(paths[id].self_ns), time_figure(paths[id].total_ns),
                   time_figure(paths[id].max_ns), count_figure(paths[id].frames),
                   count_figure(paths[id].calls), count_figure(paths[id].allocs)});
    }
    table.close();
}

void write_heap(Json& json, const Capture& capture) {
    const HeapSnapshot last = games_heap(capture.heap_snapshots().back());
    std::vector<std::string> notes;
    for (const HeapGrowth& growth : capture.summary().heap_growth) {
        Line note("Possible leak: ");
        write_growth(note, growth);
        notes.emplace_back(note);
    }
    const Line title("Heap at frame ", last.frame, ": ", Bytes{last.live_bytes}, ". ",
                     own_memory_text(capture.heap_snapshots().back()));
    TableWriter table(json, title, {"tag", "class", "live", "blocks", "peak", "allocations"},
                      notes);
    for (const TagRow& row : last.tags) {
        const Figure kind{std::string(class_name(row.tag_class)),
                          static_cast<double>(row.tag_class)};
        table.add(row.name, {kind, bytes_figure(row.live_bytes), count_figure(row.live_blocks),
                             bytes_figure(row.peak_bytes), count_figure(row.allocs)});
    }
    table.close();
}

} // namespace

void write_run_tables(Json& json, const Capture& capture) {
    json.key("tables").open('[');
    write_suspects(json, capture);
    write_sections(json, capture.summary());
    write_times(json, capture);
    write_spans(json, capture);
    if (!capture.heap_snapshots().empty()) {
        write_heap(json, capture);
    }
    json.close(']');
}

void write_hitch_tables(Json& json, const Capture& capture, const Hitch& hitch) {
    TableWriter table(
        json.key("changes"), "",
        {"span", "self ms", "typical", "change", "calls", "typical", "allocations", "typical"});
    for (const PathChange& path : hitch.changes) {
        const double change_ms = to_ms(path.self_ns) - to_ms(path.typical_self_ns);
        const Figure change{join_text(Fixed{change_ms, 1, true}), change_ms};
        table.add(capture.path_text(path.path),
                  {time_figure(path.self_ns), time_figure(path.typical_self_ns), change,
                   count_figure(path.calls), count_figure(path.typical_calls),
                   count_figure(path.allocs), count_figure(path.typical_allocs)});
    }
    table.close();
    json.list("stack", std::views::take(hitch.stack, MAX_STACK_NODES), [&](const StackNode& node) {
        json.row(node.depth, node.blamed, node_address(node), node_name(node), node_place(node),
                 ms_text(node.ns), Word(Grouped{node.samples}));
    });
}

} // namespace perfring::detail
