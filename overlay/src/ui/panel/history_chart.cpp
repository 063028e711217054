#include "ui/panel/history_chart.hpp"

#include "base/arithmetic.hpp"
#include "model/frame_copy.hpp"
#include "report/smoothness.hpp"
#include "ui/draw/widgets.hpp"

#include <cmath>
#include <utility>

namespace perfring::detail {
namespace {

void draw_by_phase(const Canvas& canvas, const FrameChart& chart, const View& view) {
    std::array<BarRow, MAX_PHASES> phases;
    BarRow other;
    BarRow waits;
    BarRow tops;
    for (std::size_t column = 0; column < chart.columns().size(); ++column) {
        const FrameRecord* const frame = chart.slowest(column);
        Box bar = chart.column_box(column);
        if (frame == nullptr) {
            continue;
        }
        if (frame->status == FrameStatus::pause) {
            canvas.hatch(bar, LABEL);
            continue;
        }
        std::uint64_t ns = 0;
        bar.top = bar.bottom;
        const auto stack_to = [&](std::uint64_t end_ns, BarRow& row, Rgb colour) {
            ns = end_ns;
            bar.bottom = std::exchange(bar.top, chart.y_of(to_ms(ns)));
            row.add(bar, colour);
        };
        for (std::size_t index = 0; index < frame->times.phases.size(); ++index) {
            const PhaseTime& phase = frame->times.phases[index];
            stack_to(ns + phase.busy_ns, phases[index % MAX_PHASES],
                     view.colours.of_phase(phase.name));
        }
        stack_to(frame->times.busy_ns, other, UNNAMED);
        // A bar is too thin to outline, so a wait is dark with a light line on top.
        stack_to(frame->times.frame_ns, waits,
                 frame->status == FrameStatus::hitch ? SELECTED : GRID);
        tops.add({bar.left, bar.top - 1, bar.right, bar.top}, LABEL);
    }
    std::ranges::for_each(phases, &BarRow::finish);
    other.finish();
    waits.finish();
    tops.finish();
}

void draw_legend(const View& view, bool by_status, ImVec2 at, float right) {
    const Canvas canvas;
    const auto entry = [&](std::string_view name, Rgb colour, bool hollow = false) {
        if (at.x + em(1) + text_width(name) < right) {
            canvas.swatch(at, colour, hollow);
            at.x = canvas.text({at.x + em(1), at.y}, LABEL, name) + em(0.8F);
        }
    };
    if (by_status) {
        entry("in budget", IN_BUDGET);
        entry("over", OVER_BUDGET);
        entry("hitch", HITCH);
        return;
    }
    for (const auto& [name, colour] : view.colours.phases()) {
        entry(Word(Printable{name}), colour);
    }
    entry(view.colours.phases().empty() ? "busy" : "other", UNNAMED);
    entry("wait", LABEL, true);
}

void write_title(TextWriter& title, const View& view, const FrameFigures& figures) {
    if (view.selection.is_range()) {
        title << "Frames " << view.selection.first << " to " << view.selection.last;
    } else {
        title << (view.is_file && view.frames().size() == view.capture.summary().frames ? ""
                                                                                        : "Last ")
              << Count{view.frames().size(), "frame", "frames"};
    }
    title << ", " << Grouped{figures.over_budget} << " over budget";
}

/// It starts the heading, in a place that keeps its width while the figure changes.
void draw_stutter(const RunSummary& run) {
    const Word text = stutter_text(run);
    if (text.view().empty()) {
        return;
    }
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::Dummy(
        {std::max(text_width(text), text_width("Stutter 0.0 ms/s (noticeable)")) + em(0.5F),
         em(1.2F)});
    Canvas().text({at.x, at.y + em(0.2F)}, stutter_colour(run.stutter), text);
    if (ImGui::IsItemHovered()) {
        show_tooltip(
            "The time that hitches have lost, for each second of the whole run.\n"
            "Under 5 is smooth, and 10 or more is bad. The Distribution tab has each section's.");
    }
    ImGui::SameLine();
}

/// Ticks for marks, and hatching under frames whose spans were dropped to make room.
void draw_footer(const Canvas& canvas, const FrameChart& chart, const Box& box) {
    const std::span<const FrameRecord> frames = chart.frames();
    const auto box_of = [&](std::size_t item) {
        const Box column = chart.column_box(chart.columns().column_of(item));
        return Box{column.left, box.bottom + 1, column.right, box.bottom + em(0.4F)};
    };
    for (std::size_t item = 0; item < frames.size(); ++item) {
        if (!frames[item].marks.empty()) {
            canvas.fill(box_of(item), TEXT);
        }
    }
    const std::size_t bare =
        to_unsigned(std::ranges::find(frames, true, &FrameRecord::has_detail) - frames.begin());
    if (bare > 0) {
        Box strip = box_of(0);
        strip.right = box_of(bare - 1).right;
        canvas.hatch(strip, LABEL);
    }
}

void draw_selection(const Canvas& canvas, const FrameChart& chart, const View& view) {
    const std::span<const FrameRecord> all = chart.frames();
    const auto chosen = frames_between(all, view.selection.first, view.selection.last);
    if (!chosen.empty() && !view.selection.empty()) {
        const std::size_t first = to_unsigned(chosen.data() - all.data());
        Box box = chart.column_box(chart.columns().column_of(first));
        box.right = chart.column_box(chart.columns().column_of(first + chosen.size() - 1)).right;
        box = {box.left - 2, box.top - 1, box.right + 2, box.bottom + 1};
        canvas.fill(box, TEXT, 0.12F);
        canvas.outline(box, TEXT);
    }
}

void describe(const View& view, const FrameRecord& frame) {
    Line text("Frame ", frame.frame, " at ", clock_text(frame.start_ns), ": ",
              Ms{frame.times.frame_ns}, " ms, busy ", Ms{frame.times.busy_ns});
    if (frame.times.gpu_ns) {
        text << ", GPU " << Ms{*frame.times.gpu_ns};
    }
    for (const PhaseTime& phase : frame.times.phases) {
        text << '\n' << Printable{phase.name} << ' ' << Ms{phase.ns, 2} << " ms";
    }
    for (const Mark& mark : frame.marks) {
        text << "\nMark: " << Printable{mark.name};
    }
    if (const Hitch* const hitch = hitch_of(view.capture, frame.frame)) {
        text << "\n\n" << hitch->text;
    }
    show_tooltip(text);
}

/// The frame under the cursor. A hitch is a pixel or two wide, so one close by is taken instead.
const FrameRecord* frame_near(const FrameChart& chart, float x) noexcept {
    const Columns& columns = chart.columns();
    const FrameRecord* best = chart.slowest(columns.column_at(x));
    if (best != nullptr && best->status == FrameStatus::hitch) {
        return best;
    }
    for (std::size_t column = columns.column_at(x - em(0.3F));
         column <= columns.column_at(x + em(0.3F)); ++column) {
        const FrameRecord* const frame = chart.slowest(column);
        if (frame != nullptr && frame->status == FrameStatus::hitch &&
            (best == nullptr || frame->times.frame_ns > best->times.frame_ns)) {
            best = frame;
        }
    }
    return best;
}

/// In the whole run a click selects a frame only if it is still kept. True if it did.
bool pick_from_whole_run(const View& view, const FrameChart& chart, const Box& box) {
    const FrameRecord* const pointed =
        ImGui::IsItemHovered() ? frame_near(chart, ImGui::GetMousePos().x - box.left) : nullptr;
    if (pointed == nullptr || pointed->times.frame_ns == 0) {
        return false;
    }
    const FrameRecord* const kept = view.capture.find_frame(pointed->frame);
    if (kept == nullptr) {
        show_tooltip(Line("Frame ", pointed->frame, ", near ", clock_text(pointed->start_ns), ": ",
                          Ms{pointed->times.frame_ns}, " ms\nNo more of it is kept."));
        return false;
    }
    describe(view, *kept);
    view.selection = ImGui::IsItemActivated() ? Selection::of_frame(kept->frame) : view.selection;
    return ImGui::IsItemActivated();
}

} // namespace

float HistoryChart::height() noexcept {
    return em(10.1F);
}

void HistoryChart::draw_heading(const View& view, const FrameFigures& figures) {
    const RunSummary& run = view.capture.summary();
    draw_stutter(run);
    if (!view.is_file) {
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() + em(0.2F));
        shows_whole_run_ ^= draw_choice("Whole run", shows_whole_run_, TEXT);
        ImGui::SameLine();
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - em(0.2F));
    }
    Line title;
    if (shows_whole_run_) {
        title << Count{run.frames, "frame", "frames"} << ", " << Grouped{run.over_budget}
              << " over budget";
    } else {
        write_title(title, view, figures);
    }
    const Canvas canvas;
    const Box first = take_area("##title", em(1.2F));
    canvas.text_within({first.left, first.top + em(0.2F)}, first.width(), LABEL, title);
    const Box last = take_area("##legend", em(1));
    const ImVec2 legend(last.left, last.top);
    draw_legend(view, shows_whole_run_, legend, last.right - percentiles_width() + em(1));
    draw_percentiles(canvas, {last.right, legend.y}, shows_whole_run_ ? run.frame : figures.frame);
}

bool HistoryChart::handle_mouse(const View& view, const FrameChart& chart, const Box& box) {
    const float x = ImGui::GetMousePos().x - box.left;
    const FrameRecord* const pointed = ImGui::IsItemHovered() ? frame_near(chart, x) : nullptr;
    if (ImGui::IsItemActivated()) {
        // A drag may start in the empty places at the left.
        anchor_frame_ = (pointed != nullptr ? *pointed : chart.frames().front()).frame;
        if (pointed != nullptr) {
            view.selection = Selection::of_frame(anchor_frame_);
        }
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0) && ImGui::IsMousePosValid()) {
        const FrameRecord* const end = chart.slowest(chart.columns().column_at(x));
        const std::uint64_t frame = (end != nullptr ? *end : chart.frames().front()).frame;
        view.selection = {std::min(anchor_frame_, frame), std::max(anchor_frame_, frame)};
    } else if (pointed != nullptr && !ImGui::IsItemActive()) {
        describe(view, *pointed);
    }
    return ImGui::IsItemDeactivated();
}

std::span<const FrameRecord> HistoryChart::zoom(const View& view, const Box& box) {
    const std::span<const FrameRecord> all = view.capture.frames();
    if (!view.is_file || all.empty()) {
        return all;
    }
    const auto size = static_cast<double>(all.size());
    const float wheel = ImGui::IsItemHovered() ? ImGui::GetIO().MouseWheel : 0;
    const double pointed =
        std::clamp((ImGui::GetMousePos().x - box.left) / box.width(), 0.0F, 1.0F);
    const double was = std::exchange(
        share_, std::clamp(share_ * std::pow(0.7, wheel), std::min(60 / size, 1.0), 1.0));
    from_ += (was - share_) * pointed;
    const auto chosen = frames_between(all, view.selection.first, view.selection.first);
    // A hitch that is picked from the list is brought into view.
    if (std::exchange(followed_frame_, view.selection.first) != view.selection.first &&
        !chosen.empty()) {
        const double at = static_cast<double>(chosen.data() - all.data()) / size;
        from_ = at < from_ - 1 / size || at >= from_ + share_ ? at - share_ / 2 : from_;
    }
    from_ = std::clamp(from_, 0.0, 1 - share_);
    const auto first = std::min(static_cast<std::size_t>(from_ * size), all.size() - 1);
    return all.subspan(
        first, std::min(static_cast<std::size_t>(std::ceil(share_ * size)), all.size() - first));
}

bool HistoryChart::draw(const View& view, const FrameFigures& figures) {
    const Canvas canvas;
    draw_heading(view, figures);
    const Box area = take_area("##history", em(7.2F));
    const Box box{area.left, area.top + em(1), area.right - text_width("000 ms") - em(0.35F),
                  area.bottom - em(1.3F)};
    const std::span<const FrameRecord> frames =
        shows_whole_run_ ? whole_run_.frames_of(view.capture) : zoom(view, box);
    if (frames.empty()) {
        canvas.text({box.left, box.top}, LABEL, view.is_file ? "No frames." : "No frames yet.");
        return false;
    }

    const double top_ms = axis_.fit(wanted_top_ms(frames.back()));
    const FrameChart chart(canvas, box, frames,
                           view.is_file || shows_whole_run_ ? frames.size() : view.places(),
                           top_ms);
    const bool released =
        shows_whole_run_ ? pick_from_whole_run(view, chart, box) : handle_mouse(view, chart, box);
    canvas.fill({box.left, box.top, box.right, box.top + 1}, GRID);
    canvas.fill({box.left, box.bottom, box.right, box.bottom + 1}, GRID);
    canvas.text({box.right + em(0.35F), box.top - em(0.1F)}, LABEL,
                top_ms < 1000 ? Word(Fixed{top_ms, top_ms < 2 ? 1 : 0}, " ms")
                              : Word(Fixed{top_ms / 1000}, " s"));
    canvas.text({box.right + em(0.35F), box.bottom - em(0.6F)}, LABEL, "0");
    shows_whole_run_ ? chart.draw_by_status() : draw_by_phase(canvas, chart, view);
    chart.draw_time_axis(box.bottom + em(0.45F));
    draw_footer(canvas, chart, box);
    draw_selection(canvas, chart, view);
    chart.draw_budget(ms_text(frames.back().budget_ns));
    chart.draw_outliers();
    if (view.is_file) {
        const Box under = take_area("##range", em(1));
        canvas.text({under.left, under.top}, LABEL, Word("frame ", frames.front().frame));
        canvas.text_right({box.right, under.top}, LABEL,
                          Word("the wheel zooms · frame ", frames.back().frame));
    }
    return released;
}

} // namespace perfring::detail
