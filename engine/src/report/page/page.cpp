// Builds the HTML report: page.html, with page.js and the run's data put into its {{slots}}.
#include <perfring/report.hpp>

#include "base/arithmetic.hpp"
#include "report/figures.hpp"
#include "report/headline.hpp"
#include "report/markup.hpp"
#include "report/page/tables.hpp"
#include "report/smoothness.hpp"
#include "report/text_report.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace perfring {
namespace detail {
namespace {

constexpr char PAGE[] = {
#include "page.html.inc"
};
constexpr char SCRIPT[] = {
#include "page.js.inc"
};

/// These keep a page to a few megabytes.
constexpr std::size_t MOST_HITCHES = 100;
constexpr std::size_t MOST_SPANS = 1500;
constexpr std::uint32_t MOST_LANE_ROWS = 200;

Json& write_ms(Json& json, std::uint64_t ns, int decimals) {
    return json.word(Word(Ms{ns, decimals}));
}

/// The palette, as CSS variables.
std::string palette_style() {
    return join_text("--surface:", colour_text(SURFACE), ";--raised:", colour_text(RAISED),
                     ";--text:", colour_text(TEXT), ";--label:", colour_text(LABEL),
                     ";--grid:", colour_text(GRID), ";--selected:", colour_text(SELECTED),
                     ";--hitch:", colour_text(HITCH), ";--accent:", colour_text(ACCENT));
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
    json.close(']').key("budgetMs");
    write_ms(json, capture.frames().empty() ? 0 : capture.frames().back().budget_ns, 3);
    const GraphLimits limits = graph_limits(capture);
    json.key("axis").open('{').field("headroom", limits.headroom);
    json.field("lowestMs", limits.lowest_ms).field("highestMs", limits.highest_ms).close('}');
}

/// "status" has one letter for each frame, and "styles" tells the script how to draw each letter.
void write_frames(Json& json, std::span<const FrameRecord> frames) {
    const std::uint64_t first = frames.empty() ? 1 : frames.front().frame;
    std::string letters;
    std::map<char, FrameStatus> used;
    json.key("frames").open('{').field("first", first);
    json.list("ms", frames, [&](const FrameRecord& frame) {
        write_ms(json, frame.times.frame_ns, 3);
        letters += static_cast<char>('a' + static_cast<int>(frame.status));
        used[letters.back()] = frame.status;
    });
    if (!frames.empty() && frames.back().frame - first != frames.size() - 1) {
        json.list("numbers", frames, [&](const FrameRecord& frame) { json.value(frame.frame); });
    }
    json.field("status", letters).key("styles").open('{');
    for (const auto& [letter, status] : used) {
        const bool is_pause = status == FrameStatus::pause;
        json.key(Word(letter)).open('{').field("isHitch", status == FrameStatus::hitch);
        json.field("isPause", is_pause);
        json.field("colour", colour_text(is_pause ? GRID : status_colour(status))).close('}');
    }
    json.close('}').close('}');
}

/// Adds the paths that it uses to `paths`. "note" says what it had to leave out.
void write_timeline(Json& json, const Capture& capture, const FrameRecord* frame,
                    std::set<std::uint32_t>& paths) {
    std::vector<SpanEvent> spans;
    if (frame != nullptr) {
        spans.assign(frame->spans.begin(), frame->spans.end());
    }
    const std::size_t all = spans.size();
    std::ranges::stable_sort(spans, std::greater{}, &SpanEvent::ns);
    spans.resize(std::min(all, MOST_SPANS));
    std::ranges::stable_sort(spans, {}, [](const SpanEvent& span) {
        return std::tuple(span.thread, span.depth, span.start_ns);
    });

    std::map<std::uint32_t, std::uint32_t> rows; // by thread: first its row count, then its top row
    for (const SpanEvent& span : spans) {
        rows[span.thread] = std::max(rows[span.thread], span.depth + 1);
    }
    std::uint32_t row_count = 0;
    json.key("threads").open('[');
    for (auto& [thread, row] : rows) {
        row_count += std::exchange(row, row_count);
        json.row(Line(Printable{capture.threads()[thread]}), row);
    }
    std::erase_if(spans, [&](const SpanEvent& span) {
        return rows[span.thread] + span.depth >= MOST_LANE_ROWS;
    });
    json.close(']').field("rows", std::min(row_count, MOST_LANE_ROWS));
    write_ms(json.key("ms"), frame != nullptr ? frame->times.frame_ns : 0, 4);
    json.list("spans", spans, [&](const SpanEvent& span) {
        paths.insert(span.path);
        write_ms(json.open('[').value(span.path).value(rows[span.thread] + span.depth),
                 span.start_ns, 4);
        write_ms(json, span.ns, 4).close(']');
    });
    const Line some("The longest ", Grouped{spans.size()}, " of ", Grouped{all},
                    " spans; the trace has all.");
    const std::string_view note = spans.size() == all ? "" : some.view();
    json.field("note", all == 0 ? "There are no spans for this frame." : note);
}

void write_paths(Json& json, const Capture& capture, const std::set<std::uint32_t>& ids) {
    NameColours colours;
    colours.update(capture.paths());
    json.key("paths").open('{');
    for (const std::uint32_t id : ids) {
        const PathInfo& path = capture.paths()[id];
        Line tip(Printable{capture.path_text(id)});
        if (!path.file.empty()) {
            tip << '\n' << Printable{path.file} << ':' << path.line;
        }
        json.key(Word(id)).open('{').field("name", Line(Printable{path.name})).field("tip", tip);
        json.field("colour", colour_text(colours.of_path(id)));
        json.field("hollow", path.kind == SpanKind::wait).close('}');
    }
    json.close('}');
}

void write_hitches(Json& json, const Capture& capture) {
    const std::vector<const Hitch*> worst = worst_hitches(capture, MOST_HITCHES);
    const RunSummary& run = capture.summary();
    const bool all = worst.size() >= run.hitches + run.slowdowns + run.pauses + run.startup_hitches;
    json.field("hitchesTitle", all ? "Hitches, worst first"
                                   : Word(worst.size(), " of the hitches, worst first").view());
    std::set<std::uint32_t> paths;
    json.list("hitches", worst, [&](const Hitch* hitch) {
        Line evidence;
        write_activity(evidence, *hitch);
        json.open('{').field("frame", hitch->frame).field("first", hitch->first_frame);
        json.field("last", hitch->first_frame + hitch->frame_count - 1).field("text", hitch->text);
        json.field("time", hitch->frame_ns < NS_PER_SECOND ? Word(Ms{hitch->frame_ns}, " ms").view()
                                                           : duration_text(hitch->frame_ns).view());
        const Line suspect(Printable{suspect_name(capture, *hitch)});
        json.field("suspect", hitch->kind == HitchKind::pause ? "pause" : suspect.view());
        json.field("where", Line("frame ", hitch->frame, ", ",
                                 Printable{reason_word(hitch->cause, hitch->mechanism)}));
        Line place;
        write_place(place, *hitch);
        json.field("headline", Line(size_and_time(*hitch), ": ", hitch->headline))
            .field("place", place)
            .field("advice", advice_text(hitch->advice));
        json.field("evidence",
                   evidence.view().empty() ? "" : join_text("Frame thread (typical): ", evidence));
        write_hitch_tables(json, capture, *hitch);
        write_timeline(json, capture, capture.find_frame(hitch->explained_frame), paths);
        json.close('}');
    });
    write_paths(json, capture, paths);
}

/// The run as JSON. Every "<" is escaped, so that no name can end the <script> element.
std::string embedded_run(const Capture& capture) {
    std::string text;
    Json json(text);
    write_figures(json.open('{'), capture);
    write_frames(json, capture.frames());
    json.field("hang", capture.hang() != nullptr ? hang_report(*capture.hang()) : "");
    json.list("problems", run_problems(capture), [&](const RunProblem& problem) {
        json.row(problem.title, std::string_view(problem.text),
                 std::string_view(advice_text(problem.advice)));
    });
    write_hitches(json, capture);
    write_run_tables(json, capture);
    json.close('}');
    std::string safe;
    for (const char letter : text) {
        safe += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
    }
    return safe;
}

} // namespace
} // namespace detail

std::string html_of(const Capture& capture) {
    using namespace detail;
    const std::map<std::string_view, std::string> parts = {
        {"finding", markup_text(finding(capture))},
        {"details", markup_text(details_text(capture.details()))},
        {"palette", palette_style()},
        {"run", embedded_run(capture)},
        {"script", std::string(SCRIPT, sizeof(SCRIPT))}};
    std::string page;
    std::string_view rest(PAGE, sizeof(PAGE));
    for (auto open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
        const std::size_t close = rest.find("}}", open);
        page.append(rest.substr(0, open)).append(parts.at(rest.substr(open + 2, close - open - 2)));
        rest.remove_prefix(close + 2);
    }
    return page.append(rest);
}

} // namespace perfring
