// The few lines that go into a bug report's text.
#include <perfring/report.hpp>

#include "report/games_heap.hpp"
#include "report/headline.hpp"
#include "report/markup.hpp"
#include "report/notes.hpp"
#include "report/smoothness.hpp"

namespace perfring {

std::string markdown_of(const Capture& capture) {
    using namespace detail;
    const RunSummary& run = capture.summary();
    std::string text = "**" + finding(capture) + "**\n\n";
    if (const std::string details = details_text(capture.details()); !details.empty()) {
        text += markdown_text(details) + "\n\n";
    }
    text += Line("| p50 | p95 | p99 | max | Frames |\n|--:|--:|--:|--:|---|\n| ",
                 ms_text(run.frame.p50_ns), " | ", ms_text(run.frame.p95_ns), " | ",
                 ms_text(run.frame.p99_ns), " | ", ms_text(run.frame.max_ns), " ms | ",
                 over_budget_text(capture), run.frame.exact ? "" : "; percentiles within 0.8%",
                 " |\n\n");
    if (const Hang* const hang = capture.hang()) {
        text += "- " + markdown_text(hang->text) + "\n";
    }
    for (const RunProblem& problem : run_problems(capture)) {
        text += join_text("- ", problem.title, ": ") + markdown_text(problem.text) + ". " +
                advice_text(problem.advice) + "\n";
    }
    for (const Hitch* const hitch : worst_hitches(capture, 3)) {
        text += join_text("- ", size_and_time(*hitch), ": ") + markdown_text(hitch->headline) +
                (hitch->advice.empty() ? "" : ". " + advice_text(hitch->advice)) + "\n";
        text += "  - " + markdown_text(hitch->text) + "\n";
    }
    if (const std::vector<std::string> leaks = leak_lines(run); !leaks.empty()) {
        text += "- " + markdown_text(leaks.front()) + "\n";
    }
    for (const std::string& note : capture.details().notes) {
        text += note_markdown(note);
    }
    return text;
}

} // namespace perfring
