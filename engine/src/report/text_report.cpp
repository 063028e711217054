#include "report/text_report.hpp"

#include "report/figures.hpp"
#include "report/games_heap.hpp"
#include "report/headline.hpp"
#include "report/smoothness.hpp"
#include "report/text_table.hpp"

#include <ranges>

namespace perfring::detail {
namespace {

constexpr std::size_t MOST_ROWS = 10;

std::string problems_section(const Capture& capture) {
    std::string text;
    for (const RunProblem& problem : run_problems(capture)) {
        text += join_text("\n", problem.title, ": ", problem.text, "\n    ",
                          advice_text(problem.advice), '\n');
    }
    return text;
}

std::string stutter_by_section(const RunSummary& run) {
    TextTable table("rrrl", {"ms/s", "lost", "played", "section"});
    for (const SectionSummary& section : run.sections) {
        if (run.sections.size() > 1 && section.stutter.ms_per_s()) {
            table.add(stutter_number(section.stutter), duration_text(section.stutter.lost_ns),
                      duration_text(section.stutter.play_ns),
                      Line(Printable{section_name(section)}));
        }
    }
    return table.text_under("\nStutter by section\n");
}

std::string times_section(const Capture& capture) {
    TextTable table("lrrrrrl", {"ms", "count", "p50", "p95", "p99", "max"});
    for (const auto& [prefix, name, stats, decimals] : time_rows(capture)) {
        table.add(Line(prefix, Printable{name}), Word(Grouped{stats.count}),
                  ms_text(stats.p50_ns, decimals), ms_text(stats.p95_ns, decimals),
                  ms_text(stats.p99_ns, decimals), ms_text(stats.max_ns, decimals),
                  stats.exact ? "" : "within 0.8%");
    }
    Line rates("  ", over_budget_text(capture));
    if (!capture.details().sampled) {
        write_rates(rates << "\n  ", capture.summary().frame);
    }
    return "\n" + table.text() + "\n" + rates.c_str() + "\n";
}

std::string hitch_sections(const Capture& capture) {
    TextTable table("rrll", {"count", "worst ms", "pattern", "suspect"});
    for (const HitchGroup& group : std::views::take(capture.summary().hitch_groups, MOST_ROWS)) {
        Line pattern;
        write_pattern(pattern, group);
        table.add(Word(Grouped{group.count}), ms_text(group.worst_ns), pattern,
                  Line(Printable{group_text(capture, group)}));
    }
    std::string text = table.text_under("\nSuspects, by time lost\n");
    if (!capture.hitches().empty()) {
        text += capture.hitches().size() > MOST_ROWS ? "\nThe ten worst\n" : "\nWorst first\n";
    }
    for (const Hitch* const hitch : worst_hitches(capture, MOST_ROWS)) {
        text += verdict_lines(*hitch, "  ");
    }
    return text;
}

std::string paths_section(const Capture& capture) {
    const std::vector<PathSummary>& paths = capture.summary().paths;
    std::vector<std::uint32_t> order = paths_by_self_time(capture);
    std::erase_if(order, [&](std::uint32_t path) { return capture.paths()[path].idle; });
    TextTable table("rrrrl", {"self", "frames", "calls", "max self ms", "path"});
    for (const std::uint32_t path : std::views::take(order, MOST_ROWS)) {
        table.add(duration_text(paths[path].self_ns), Word(Grouped{paths[path].frames}),
                  Word(Grouped{paths[path].calls}), ms_text(paths[path].max_self_ns),
                  Line(Printable{capture.path_text(path)}));
    }
    return table.text_under("\nMost self time\n");
}

std::string heap_section(const Capture& capture) {
    Line text;
    if (!capture.heap_snapshots().empty()) {
        const HeapSnapshot& last = capture.heap_snapshots().back();
        text << "\nHeap at frame " << last.frame << ": " << Bytes{games_heap(last).live_bytes}
             << "\n  " << own_memory_text(last) << '\n';
    }
    for (const std::string& line : leak_lines(capture.summary())) {
        text << "  " << line << '\n';
    }
    return text.c_str();
}

} // namespace

std::string text_report(const Capture& capture) {
    std::string text = finding(capture) + "\n";
    if (capture.details().ended == RunEnding::clean) {
        text += "The run ended cleanly.\n";
    } else if (capture.details().ended == RunEnding::cut_short) {
        text +=
            "The game crashed, was killed or is still running. Its last 250 ms may be missing.\n";
    }
    for (const std::string& note : capture.details().notes) {
        text += join_text("Note: ", Printable{note}, '\n');
    }
    if (const Hang* const hang = capture.hang()) {
        text += '\n' + hang_report(*hang);
    }
    if (capture.summary().frame.count != 0) {
        text += problems_section(capture) + stutter_by_section(capture.summary()) +
                times_section(capture) + hitch_sections(capture) + paths_section(capture) +
                heap_section(capture);
    }
    if (const std::uint64_t lost = total_lost(capture.summary().losses); lost != 0) {
        text += Line("\nThe recording lost or repaired ", Count{lost, "thing", "things"},
                     "; the trace's summary says what.\n");
    }
    return text;
}

} // namespace perfring::detail
