#include "report/picture/run_picture.hpp"
#include "report/games_heap.hpp"

#include "base/arithmetic.hpp"
#include "report/graph_bars.hpp"
#include "report/headline.hpp"
#include "report/picture/spike_labels.hpp"
#include "report/smoothness.hpp"

#include <algorithm>
#include <ranges>

namespace perfring {
namespace detail {
namespace {

constexpr float MARGIN = 40;
/// On either side of the graph, for its labels.
constexpr float GRAPH_MARGIN = 130;

/// Breaks at a space if it needs a second line. Returns the last baseline.
float draw_wrapped(Drawing& drawing, float x, float baseline, float size, Rgb colour,
                   std::string_view text) {
    const float room = drawing.width - MARGIN - x;
    if (drawing.typeface.width(text, size) > room) {
        const std::size_t fits =
            excess(drawing.typeface.within(text, size, room).size(), std::string_view("…").size());
        const std::size_t space = text.substr(0, fits).rfind(' ');
        const std::size_t end =
            space != std::string_view::npos && space > fits / 2 ? space + 1 : fits;
        drawing.text(x, baseline, size, colour, text.substr(0, end));
        text.remove_prefix(end);
        baseline += size * 1.3F;
    }
    drawing.text_within(x, baseline, size, colour, text, room);
    return baseline;
}

void draw_figures(Drawing& drawing, const PictureSubject& subject, float baseline) {
    const TimeStats& stats = subject.times;
    float x = MARGIN;
    for (const auto& [name, ns] : named_times(stats)) {
        x = drawing.text(x, baseline, 26, LABEL, Word(name, ' '));
        x = drawing.text(x, baseline, 26, ns ? TEXT : LABEL, ms_text(ns)) + 30;
    }
    x = drawing.text(x - 22, baseline, 26, LABEL, stats.exact ? "ms" : "ms, within 0.8%") + 50;
    Line rest(subject.over_budget);
    if (const std::optional<double> fps = fps_of(stats)) {
        rest << " · " << Fixed{*fps} << " fps";
    }
    drawing.text_within(x, baseline, 26, TEXT, rest, drawing.width - MARGIN - x);
}

/// A tester's last note, and the run's problems. They go under the line whose baseline is given.
/// Returns the last baseline.
float draw_remarks(Drawing& drawing, const Capture& capture, float baseline) {
    const auto draw_line = [&](std::string_view title, float size, Rgb colour,
                               std::string_view text) {
        baseline += size + 10;
        drawing.text(MARGIN, baseline, size, HITCH, title);
        drawing.text_within(GRAPH_MARGIN, baseline, size, colour, text,
                            drawing.width - MARGIN - GRAPH_MARGIN);
    };
    const std::vector<std::string>& notes = capture.details().notes;
    if (!notes.empty()) {
        draw_line("Note", 22, TEXT, Line(Printable{notes.back()}));
    }
    // With more lines than three, the graph would have too little room.
    const std::vector<RunProblem> problems = run_problems(capture);
    for (const RunProblem& problem : std::views::take(problems, notes.empty() ? 3 : 2)) {
        draw_line(problem.title, 22, TEXT, problem.text);
    }
    if (problems.size() == 1) {
        draw_line("", SMALL_TEXT, LABEL, advice_text(problems[0].advice));
    }
    return baseline;
}

/// One frame as a bar: the paths that changed most, and the rest.
void draw_breakdown(Drawing& drawing, const Capture& capture, const Hitch& hitch,
                    std::uint64_t frame_ns, std::uint64_t PathChange::* self_ns, const Area& bar) {
    NameColours colours;
    colours.update(capture.paths());
    float x = bar.left;
    std::uint64_t left_ns = frame_ns;
    const auto add = [&](std::uint64_t ns, std::string_view name, Rgb colour, bool hollow) {
        ns = std::min(ns, left_ns);
        if (ns == 0) {
            return;
        }
        left_ns -= ns;
        const float end = x + bar.width() * static_cast<float>(to_ms(ns) / to_ms(frame_ns));
        const Area part{x, bar.top, end - 2, bar.bottom};
        hollow ? drawing.outline(part, colour) : drawing.fill(part, colour);
        const Line alone(Printable{utf8_prefix(name, 200)});
        const Line label(alone, ' ', Ms{ns});
        const bool fits = drawing.typeface.width(label, SMALL_TEXT) < part.width() - 14;
        if (part.width() > 70 && !name.empty()) {
            drawing.text_within(x + 8, bar.bottom - 10, SMALL_TEXT,
                                hollow || colour == SELECTED ? TEXT : SURFACE, fits ? label : alone,
                                part.width() - 14);
        }
        x = end;
    };
    for (const PathChange& change : hitch.changes) {
        const PathInfo& path = capture.paths()[change.path];
        add(change.*self_ns, path.name, colours.of_path(change.path), path.idle);
        // Another thread's time runs beside the frame thread's, and cannot be added to it.
        if (!path.frame_thread) {
            break;
        }
    }
    add(left_ns, left_ns == frame_ns ? "" : "the rest", SELECTED, false);
    drawing.text(bar.right + 12, bar.bottom - 10, SMALL_TEXT, TEXT, exact_duration_text(frame_ns));
}

void draw_beside_typical(Drawing& drawing, const Capture& capture, const Hitch& hitch, float top) {
    const FrameRecord* const first = capture.find_frame(hitch.explained_frame);
    const std::uint64_t slow_ns = first != nullptr ? first->times.frame_ns : hitch.frame_ns;
    const double most_ms = to_ms(std::max({slow_ns, hitch.typical_ns, std::uint64_t{1}}));
    const auto row = [&](std::string_view name, std::uint64_t ns,
                         std::uint64_t PathChange::* self_ns) {
        constexpr float LEFT = 250;
        drawing.text_within(MARGIN + 40, top + 24, SMALL_TEXT, LABEL, name, LEFT - MARGIN - 46);
        const float right =
            LEFT + (drawing.width - GRAPH_MARGIN - LEFT) * static_cast<float>(to_ms(ns) / most_ms);
        draw_breakdown(drawing, capture, hitch, ns, self_ns, {LEFT, top, right, top + 34});
        top += 42;
    };
    row(Word("frame ", first != nullptr ? hitch.explained_frame : hitch.frame), slow_ns,
        &PathChange::self_ns);
    row("typical", hitch.typical_ns, &PathChange::typical_self_ns);
}

void draw_verdicts(Drawing& drawing, const Capture& capture, std::span<const Hitch* const> worst,
                   float baseline) {
    const float room = drawing.width - 2 * MARGIN - 40;
    for (std::size_t index = 0; index < worst.size(); ++index) {
        drawing.badge(MARGIN + 14, baseline - 8, index + 1);
        const Hitch& hitch = *worst[index];
        const Line headline(size_and_time(hitch), ", frame ", hitch.frame, ": ", hitch.headline);
        if (index == 0) {
            drawing.text_within(MARGIN + 40, baseline, 22, TEXT, headline, room);
            Line place;
            write_place(place, hitch);
            place << (place.view().empty() || hitch.advice.empty() ? "" : " · ")
                  << advice_text(hitch.advice);
            baseline += 29;
            drawing.text_within(MARGIN + 40, baseline, SMALL_TEXT, LABEL,
                                place.view().empty() ? hitch.text : place, room);
            draw_beside_typical(drawing, capture, *worst[0], baseline + 16);
            baseline += 96;
        } else {
            drawing.text_within(MARGIN + 40, baseline, SMALL_TEXT, LABEL, headline, room);
        }
        baseline += 34;
    }
}

/// What the graph leaves out, and a leak if there is one.
std::string footnote(const PictureSubject& subject, float columns) {
    const Capture& capture = subject.capture;
    const RunSummary& run = capture.summary();
    const std::vector<GraphBar> earlier =
        subject.is_whole_run ? earlier_bars(capture) : std::vector<GraphBar>();
    Line text;
    if (capture.details().sampled) {
        text << "Each bar is one sample, and the percentiles are of the samples. ";
    } else if (!earlier.empty()) {
        text << "Before " << clock_text(subject.frames.front().start_ns)
             << (earlier[0].frame_ns == 0 ? ", the graph has only the hitches. "
                                          : ", each bar is the slowest frame of its stretch. ");
    } else if (static_cast<float>(subject.frames.size()) > columns) {
        text << "Each column of pixels shows its slowest frame. ";
    }
    if (subject.is_whole_run && !subject.numbered.empty() &&
        subject.numbered[0]->frame_ns < run.frame.max_ns) {
        text << "The max was no hitch: it came at start-up, or in a slow stretch. ";
    }
    if (const std::uint64_t lost = total_lost(run.losses); lost != 0) {
        text << "The recording lost or repaired " << Count{lost, "thing", "things"} << ". ";
    }
    if (const std::vector<std::string> leaks = leak_lines(run); !leaks.empty()) {
        text << leaks.front();
    }
    return text.c_str();
}

/// All that is above the graph. Returns the last baseline.
float draw_heading(Drawing& drawing, const PictureSubject& subject) {
    const ReportStyle& style = drawing.style;
    drawing.title(style.title.empty() ? subject.finding : style.title);
    float baseline = 96;
    if (!style.title.empty()) {
        drawing.text_within(MARGIN, baseline, 24, TEXT, subject.finding,
                            drawing.width - 2 * MARGIN);
        baseline += 30;
    }
    baseline = 44 + draw_wrapped(drawing, MARGIN, baseline, SMALL_TEXT, LABEL,
                                 details_text(subject.capture.details(), style.source));
    draw_figures(drawing, subject, baseline);
    return subject.is_whole_run ? draw_remarks(drawing, subject.capture, baseline) : baseline;
}

} // namespace

void draw_run(Drawing& drawing, const Capture& capture, FrameRange chosen) {
    const PictureSubject subject(capture, chosen);
    const float graph_top = draw_heading(drawing, subject) + 12 + SpikeLabels::HEADROOM;
    // The graph has whatever room the rest leaves.
    const auto verdicts = static_cast<float>(subject.numbered.size());
    const float verdicts_top = drawing.height - (verdicts == 0 ? 50 : 176 + 34 * verdicts);
    const bool has_heap = !subject.frames.empty() && subject.frames.back().heap;
    const Area strip{GRAPH_MARGIN, verdicts_top - 56, drawing.width - GRAPH_MARGIN,
                     verdicts_top - 16};
    draw_frame_graph(
        drawing, {strip.left, graph_top, strip.right, (has_heap ? strip.top : strip.bottom) - 50},
        strip, subject);
    draw_verdicts(drawing, capture, subject.numbered, verdicts_top + 28);
    const float last_line = drawing.height - 18;
    drawing.text_within(MARGIN, last_line, SMALL_TEXT, LABEL, footnote(subject, strip.width()),
                        drawing.width - 2 * MARGIN - 100);
    drawing.text(drawing.width - MARGIN, last_line, SMALL_TEXT, IN_BUDGET, "perfring", Anchor::end);
}

std::string run_png(const Capture& capture, const ReportStyle& style, FrameRange chosen) {
    Drawing drawing(find_font(), style);
    draw_run(drawing, capture, chosen);
    return encode_png(rasterise(drawing));
}

std::string run_svg(const Capture& capture, const ReportStyle& style) {
    Drawing drawing(find_font(), style);
    draw_run(drawing, capture);
    return svg_text(drawing);
}

} // namespace detail

std::string png_of(const Capture& capture) {
    return detail::run_png(capture, {});
}

std::string svg_of(const Capture& capture) {
    return detail::run_svg(capture, {});
}

} // namespace perfring
