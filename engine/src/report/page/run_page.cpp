// The page for one run. It writes the data that run.js and frame_graph.js draw.
#include <perfring/report.hpp>

#include "analysis/hitch_groups.hpp"
#include "base/arithmetic.hpp"
#include "report/figures.hpp"
#include "report/graph_bars.hpp"
#include "report/headline.hpp"
#include "report/notes.hpp"
#include "report/page/page.hpp"
#include "report/page/tables.hpp"
#include "report/page/verdict.hpp"
#include "report/smoothness.hpp"
#include "report/text_report.hpp"

#include <algorithm>
#include <set>

namespace perfring {
namespace detail {
namespace {

constexpr char RUN_BODY[] = {
#include "run.html.inc"
};
constexpr char RUN_SCRIPT[] = {
#include "frame_graph.js.inc"

#include "run.js.inc"
};

/// These keep a page to a few megabytes.
constexpr std::size_t MOST_LISTED = 2000;
constexpr std::size_t MOST_WITH_EVIDENCE = 100;
constexpr std::size_t MOST_SPANS = 1500;

Word page_ms(std::uint64_t ns) noexcept {
    return Word(Ms{ns, 3});
}

void write_figures(Json& json, const Capture& capture) {
    const TimeStats& stats = capture.summary().frame;
    json.key("figures").open('[').row("p50", ms_text(stats.p50_ns));
    json.row("p95", ms_text(stats.p95_ns)).row("p99", ms_text(stats.p99_ns));
    json.row("max", Line(ms_text(stats.max_ns), stats.exact ? " ms" : " ms, within 0.8%"));
    json.row("", over_budget_text(capture));
    if (const std::optional<double> fps = fps_of(stats)) {
        json.row("", Word(Fixed{*fps}, " fps"));
    }
    json.close(']')
        .key("budgetMs")
        .word(page_ms(capture.frames().empty() ? 0 : capture.frames().back().budget_ns));
    const GraphLimits limits = graph_limits(capture);
    json.key("axis").open('{').field("headroom", limits.headroom);
    json.field("lowestMs", limits.lowest_ms).field("highestMs", limits.highest_ms).close('}');
}

char status_letter(FrameStatus status) noexcept {
    if (status == FrameStatus::pause || status == FrameStatus::hitch) {
        return status == FrameStatus::pause ? 'p' : 'h';
    }
    return status == FrameStatus::over_budget ? 'o' : 'i';
}

/// "ms" and "status" have an entry for each bar. A bar is the next frame, starts where the last one
/// ended and is as wide as its time, unless "breaks" has [index, frame, start, width] for it.
void write_bars(Json& json, const Capture& capture) {
    std::vector<GraphBar> bars = earlier_bars(capture);
    json.key("bars").open('{').field("earlier", std::uint64_t{bars.size()});
    add_frame_bars(bars, capture.frames(), capture.details().sampled);
    std::string letters;
    json.list("ms", bars, [&](const GraphBar& bar) {
        json.word(page_ms(bar.frame_ns));
        letters += status_letter(bar.status);
    });
    json.field("status", letters).key("breaks").open('[');
    std::uint64_t next_ns = 0; // as the script works it out, from the rounded times
    for (std::size_t index = 0; index < bars.size(); ++index) {
        const GraphBar& bar = bars[index];
        if (index == 0 || bar.frame != bars[index - 1].frame + 1 || bar.width_ns != bar.frame_ns ||
            abs_difference(bar.start_ns, next_ns) > NS_PER_MS) {
            json.open('[').value(std::uint64_t{index}).value(bar.frame);
            json.word(page_ms(bar.start_ns)).word(page_ms(bar.width_ns)).close(']');
            next_ns = bar.start_ns;
        }
        next_ns += (bar.width_ns + 500) / 1000 * 1000;
    }
    json.close(']').close('}');
}

void write_hitches(Json& json, const Capture& capture) {
    const RunSummary& run = capture.summary();
    const std::vector<const Hitch*> listed = worst_hitches(capture, MOST_LISTED);
    json.field("allHitches", run.hitches + run.slowdowns + run.pauses + run.startup_hitches);
    std::size_t with_evidence = 0;
    std::set<std::size_t> groups_met;
    json.list("hitches", listed, [&](const Hitch* hitch) {
        write_verdict_words(json.open('{'), *hitch);
        json.field("time", exact_duration_text(hitch->frame_ns));
        json.key("ms").word(page_ms(hitch->frame_ns)).key("startMs").word(page_ms(hitch->start_ns));
        json.field("isPause", hitch->kind == HitchKind::pause);
        const Line suspect(Printable{suspect_name(capture, *hitch)});
        json.field("suspect", hitch->kind == HitchKind::pause ? "pause" : suspect.view());
        json.field("where", Line("at ", clock_text(hitch->start_ns), ", frame ", hitch->frame, ", ",
                                 Printable{reason_word(hitch->cause, hitch->mechanism)}));
        const auto group = std::ranges::find_if(run.hitch_groups, [&](const HitchGroup& each) {
            return is_in_group(*hitch, each, run);
        });
        const std::uint64_t row = to_unsigned(group - run.hitch_groups.begin());
        json.key("group").value_or_null(group != run.hitch_groups.end() ? std::optional(row)
                                                                        : std::nullopt);
        // The worst have it, and so has the worst of each group, up to as many again.
        if (with_evidence < MOST_WITH_EVIDENCE * (groups_met.insert(row).second ? 2 : 1)) {
            ++with_evidence;
            write_verdict_evidence(json, capture, *hitch, MOST_SPANS);
        }
        json.close('}');
    });
}

std::string run_data(const Capture& capture) {
    std::string text;
    Json json(text);
    write_figures(json.open('{'), capture);
    write_bars(json, capture);
    json.field("hang", capture.hang() != nullptr ? hang_report(*capture.hang()) : "");
    json.list("problems", run_problems(capture), [&](const RunProblem& problem) {
        json.row(problem.title, std::string_view(problem.text),
                 std::string_view(advice_text(problem.advice)));
    });
    write_hitches(json, capture);
    suspects_table(capture).write(json.key("suspects"));
    json.list("tables", run_tables(capture), [&](const ReportTable& table) { table.write(json); });
    json.close('}');
    return text;
}

} // namespace

std::string run_page(const Capture& capture, const ReportStyle& style) {
    std::string page = page_of({finding(capture),
                                details_text(capture.details(), style.source),
                                {RUN_BODY, sizeof(RUN_BODY)},
                                run_data(capture),
                                {RUN_SCRIPT, sizeof(RUN_SCRIPT)}},
                               style);
    for (const std::string& note : capture.details().notes) {
        page += note_html(note);
    }
    return page;
}

} // namespace detail

std::string html_of(const Capture& capture) {
    return detail::run_page(capture, {});
}

} // namespace perfring
