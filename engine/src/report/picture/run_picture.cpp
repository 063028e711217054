#include "report/picture/run_picture.hpp"

#include "base/arithmetic.hpp"
#include "report/figures.hpp"
#include "report/headline.hpp"
#include "report/smoothness.hpp"

#include <algorithm>
#include <ranges>

namespace perfring {
namespace detail {
namespace {

constexpr float MARGIN = 40;
constexpr float GRAPH_LEFT = 130;
constexpr float GRAPH_RIGHT = 1470;
constexpr float LINE_WIDTH = Drawing::WIDTH - 2 * MARGIN;

/// Breaks at a space if it needs a second line. Returns the last baseline.
float draw_wrapped(Drawing& drawing, float x, float baseline, float size, Rgb colour,
                   std::string_view text) {
    const float room = Drawing::WIDTH - MARGIN - x;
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

void draw_figures(Drawing& drawing, const Capture& capture, float baseline) {
    const TimeStats& stats = capture.summary().frame;
    float x = MARGIN;
    for (const auto& [name, ns] : named_times(stats)) {
        x = drawing.text(x, baseline, 26, LABEL, Word(name, ' '));
        x = drawing.text(x, baseline, 26, ns ? TEXT : LABEL, ms_text(ns)) + 30;
    }
    x = drawing.text(x - 22, baseline, 26, LABEL, stats.exact ? "ms" : "ms, within 0.8%") + 50;
    Line rest(over_budget_text(capture));
    if (const std::optional<double> fps = fps_of(stats)) {
        rest << " · " << Fixed{*fps} << " fps";
    }
    drawing.text_within(x, baseline, 26, TEXT, rest, Drawing::WIDTH - MARGIN - x);
}

/// Under the line whose baseline is given. Returns the last baseline.
float draw_problems(Drawing& drawing, const Capture& capture, float baseline) {
    const std::vector<RunProblem> problems = run_problems(capture);
    for (const RunProblem& problem : std::views::take(problems, 3)) {
        baseline += 34;
        drawing.text(MARGIN, baseline, 22, OVER_BUDGET, problem.title);
        drawing.text_within(GRAPH_LEFT, baseline, 22, TEXT, problem.text,
                            Drawing::WIDTH - MARGIN - GRAPH_LEFT);
        // With more of them, the graph needs the room.
        if (problems.size() == 1) {
            drawing.text_within(GRAPH_LEFT, baseline += 28, SMALL_TEXT, LABEL,
                                advice_text(problem.advice), Drawing::WIDTH - MARGIN - GRAPH_LEFT);
        }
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
    drawing.text(bar.right + 12, bar.bottom - 10, SMALL_TEXT, TEXT, Word(Ms{frame_ns}, " ms"));
}

void draw_beside_typical(Drawing& drawing, const Capture& capture, const Hitch& hitch, float top) {
    const FrameRecord* const first = capture.find_frame(hitch.explained_frame);
    const std::uint64_t slow_ns = first != nullptr ? first->times.frame_ns : hitch.frame_ns;
    const double most_ms = to_ms(std::max({slow_ns, hitch.typical_ns, std::uint64_t{1}}));
    const auto row = [&](std::string_view name, std::uint64_t ns,
                         std::uint64_t PathChange::* self_ns) {
        constexpr float LEFT = 250;
        drawing.text_within(MARGIN + 40, top + 24, SMALL_TEXT, LABEL, name, LEFT - MARGIN - 46);
        const float right = LEFT + (GRAPH_RIGHT - LEFT) * static_cast<float>(to_ms(ns) / most_ms);
        draw_breakdown(drawing, capture, hitch, ns, self_ns, {LEFT, top, right, top + 34});
        top += 42;
    };
    row(Word("frame ", first != nullptr ? hitch.explained_frame : hitch.frame), slow_ns,
        &PathChange::self_ns);
    row("typical", hitch.typical_ns, &PathChange::typical_self_ns);
}

void draw_verdicts(Drawing& drawing, const Capture& capture, std::span<const Hitch* const> worst,
                   float baseline) {
    for (std::size_t index = 0; index < worst.size(); ++index) {
        drawing.badge(MARGIN + 14, baseline - 8, index + 1);
        const Hitch& hitch = *worst[index];
        const Line headline(size_and_time(hitch), ", frame ", hitch.frame, ": ", hitch.headline);
        if (index == 0) {
            drawing.text_within(MARGIN + 40, baseline, 22, TEXT, headline, LINE_WIDTH - 40);
            Line place;
            write_place(place, hitch);
            place << (place.view().empty() || hitch.advice.empty() ? "" : " · ")
                  << advice_text(hitch.advice);
            baseline += 29;
            drawing.text_within(MARGIN + 40, baseline, SMALL_TEXT, LABEL,
                                place.view().empty() ? hitch.text : place, LINE_WIDTH - 40);
            draw_beside_typical(drawing, capture, *worst[0], baseline + 16);
            baseline += 96;
        } else {
            drawing.text_within(MARGIN + 40, baseline, SMALL_TEXT, LABEL, headline,
                                LINE_WIDTH - 40);
        }
        baseline += 34;
    }
}

/// What the graph leaves out, and a leak if there is one.
std::string footnote(const Capture& capture) {
    const RunSummary& run = capture.summary();
    Line text;
    if (capture.details().sampled) {
        text << "Each bar is one sample, and the percentiles are of the samples. ";
    } else if (capture.frames().size() < run.frames) {
        text << "The graph has the last " << Grouped{capture.frames().size()} << " of "
             << Grouped{run.frames} << " frames. ";
    } else if (static_cast<float>(capture.frames().size()) > GRAPH_RIGHT - GRAPH_LEFT) {
        text << "Each column of pixels shows its slowest frame. ";
    }
    const std::vector<const Hitch*> worst = worst_hitches(capture, 1);
    if (!worst.empty() && worst[0]->frame_ns < run.frame.max_ns) {
        text << "The max was no hitch: it came at start-up, or in a slow stretch. ";
    }
    if (const std::uint64_t lost = total_lost(run.losses); lost != 0) {
        text << "The recording lost or repaired " << Count{lost, "thing", "things"} << ". ";
    }
    if (!run.heap_growth.empty()) {
        write_growth(text << "Possible leak: ", run.heap_growth.front());
    }
    return text.c_str();
}

} // namespace

void draw_run(Drawing& drawing, const Capture& capture) {
    drawing.title(finding(capture));
    const float details_end =
        draw_wrapped(drawing, MARGIN, 96, SMALL_TEXT, LABEL, details_text(capture.details()));
    draw_figures(drawing, capture, details_end + 44);
    const float heading_end = draw_problems(drawing, capture, details_end + 44);

    std::vector<const Hitch*> worst = worst_hitches(capture, 3);
    std::erase_if(worst, [](const Hitch* hitch) { return hitch->kind == HitchKind::pause; });
    // The graph has whatever room the rest leaves.
    const float verdicts_top = worst.empty() ? 850 : 724 - 34 * static_cast<float>(worst.size());
    const bool has_heap = !capture.frames().empty() && capture.frames().back().heap;
    const Area strip{GRAPH_LEFT, verdicts_top - 56, GRAPH_RIGHT, verdicts_top - 16};
    draw_frame_graph(
        drawing,
        {GRAPH_LEFT, heading_end + 52, GRAPH_RIGHT, (has_heap ? strip.top : strip.bottom) - 50},
        strip, capture, worst);
    draw_verdicts(drawing, capture, worst, verdicts_top + 28);
    drawing.text_within(MARGIN, 882, SMALL_TEXT, LABEL, footnote(capture), LINE_WIDTH - 100);
    drawing.text(Drawing::WIDTH - MARGIN, 882, SMALL_TEXT, IN_BUDGET, "perfring", Anchor::end);
}

} // namespace detail

std::string png_of(const Capture& capture) {
    detail::Drawing drawing;
    draw_run(drawing, capture);
    return encode_png(rasterise(drawing));
}

std::string svg_of(const Capture& capture) {
    detail::Drawing drawing;
    draw_run(drawing, capture);
    return svg_text(drawing);
}

} // namespace perfring
