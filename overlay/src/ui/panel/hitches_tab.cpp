#include "ui/panel/hitches_tab.hpp"

#include "analysis/hitch_groups.hpp"
#include "base/arithmetic.hpp"
#include "model/hitch_record.hpp"
#include "report/words.hpp"
#include "ui/draw/own_screen.hpp"
#include "ui/draw/widgets.hpp"

#include <utility>

namespace perfring::detail {
namespace {

constexpr std::array<Column, 8> CHANGE_COLUMNS = {{{"span"},
                                                   {"self ms", 4},
                                                   {"typical", 4},
                                                   {"change", 4},
                                                   {"calls", 4},
                                                   {"typical calls", 3.6F, true},
                                                   {"allocs", 4},
                                                   {"typical allocs", 3.6F, true}}};

std::uint64_t frame_to_show(const View& view, std::uint64_t newest_frame) {
    if (view.selection.is_frame()) {
        return view.selection.first;
    }
    if (const auto frames = view.frames(); view.selection.is_range() && !frames.empty()) {
        return std::ranges::max(frames, {},
                                [](const FrameRecord& frame) { return frame.times.frame_ns; })
            .frame;
    }
    const Hitch* worst = nullptr;
    const auto rank = [](const Hitch& hitch) {
        return std::pair(!is_perfrings_own(hitch.origin), hitch.frame_ns);
    };
    for (const Hitch& hitch : view.capture.hitches()) {
        if (is_stutter(hitch) && (worst == nullptr || rank(hitch) > rank(*worst))) {
            worst = &hitch;
        }
    }
    return worst != nullptr ? worst->explained_frame : newest_frame;
}

std::string plain_headline(const FrameRecord& frame) {
    Line text("Frame ", frame.frame, " took ", Ms{frame.times.frame_ns}, " ms");
    if (frame.typical_ns != 0) {
        text << " (typical " << Ms{frame.typical_ns} << ')';
    }
    text << ", busy for " << Ms{frame.times.busy_ns} << ": ";
    constexpr std::array<std::string_view, 5> STATUS = {
        "in budget", "over budget, but no hitch", "a hitch that has no verdict at hand",
        "in a section that is expected to be slow", "a pause"};
    return std::string(text << STATUS[static_cast<std::size_t>(frame.status)]);
}

std::string notes_on(const FrameRecord& frame, const Hitch* explained) {
    Line text;
    const auto next = [&]() -> TextWriter& { return text << (text.view().empty() ? "" : " · "); };
    if (explained != nullptr && explained->activity.cpu_ns) {
        write_activity(text << "Outside waits (typical): ", *explained);
    }
    for (const CounterChange& counter :
         explained != nullptr ? explained->counters : std::span<const CounterChange>()) {
        next() << Printable{counter.name} << ' ' << Number{counter.value} << " ("
               << Number{counter.typical} << ')';
    }
    for (const Mark& mark : frame.marks) {
        next() << "mark \"" << Printable{mark.name} << '"';
    }
    if (frame.spans_dropped != 0) {
        next() << Count{frame.spans_dropped, "span", "spans"} << " left out";
    }
    return std::string(text);
}

Row change_row(const View& view, const PathChange& change, bool has_typical) {
    const auto count = [](std::uint64_t value) { return number_cell(static_cast<double>(value)); };
    const auto typical = [&](Cell cell) {
        return Cell{has_typical ? std::move(cell.text) : std::string(NO_DATA), cell.key, LABEL};
    };
    const double change_ms = to_ms(change.self_ns) - to_ms(change.typical_self_ns);
    Cell difference = typical({std::string(Word(Fixed{change_ms, 2, true})), change_ms});
    difference.colour = has_typical && change_ms >= 0.5 ? TEXT : LABEL;

    Row row = view.path_row(change.path);
    row.name += view.capture.paths()[change.path].frame_thread ? "" : "  (another thread)";
    row.cells = {ms_cell(change.self_ns),
                 typical(ms_cell(change.typical_self_ns)),
                 difference,
                 count(change.calls),
                 typical(count(change.typical_calls)),
                 count(change.allocs),
                 typical(count(change.typical_allocs))};
    return row;
}

/// A button for each frame that was kept with a hitch.
void draw_neighbours(const View& view, const Hitch& hitch, std::uint64_t shown) {
    show("Frames", LABEL);
    for (const FrameRecord& frame : hitch.frames) {
        const Word label(frame.frame, ": ", Ms{frame.times.frame_ns}, " ms");
        same_line_if_room(text_width(label) + em(1.1F));
        ImGui::PushID(static_cast<int>(frame.frame));
        if (draw_choice(label.c_str(), frame.frame == shown,
                        frame.status == FrameStatus::hitch ? HITCH : LABEL)) {
            view.selection = Selection::of_frame(frame.frame);
        }
        ImGui::PopID();
    }
}

/// The hitch that a frame is part of, or else one that it was kept with.
const Hitch* hitch_around(const Capture& capture, std::uint64_t frame) {
    const Hitch* found = hitch_of(capture, frame);
    for (const Hitch& hitch : capture.hitches()) {
        if (found == nullptr && !frames_between(hitch.frames, frame, frame).empty()) {
            found = &hitch;
        }
    }
    return found;
}

} // namespace

void HitchesTab::load(const View& view, const FrameRecord& frame, const Hitch* hitch) {
    const bool in_hitch = hitch != nullptr && hitch == hitch_of(view.capture, frame.frame);
    const bool explained =
        in_hitch && hitch->explained_frame == frame.frame && !hitch->changes.empty();
    headline_ =
        in_hitch ? join_text(size_and_time(*hitch), "   ", hitch->headline) : plain_headline(frame);
    Line advice;
    if (in_hitch) {
        write_place(advice, *hitch);
        advice << (advice.view().empty() || hitch->advice.empty() ? "" : " · ")
               << advice_text(hitch->advice);
    }
    advice_ = advice;
    const std::string notes = notes_on(frame, explained ? hitch : nullptr);
    notes_ =
        std::string(in_hitch ? hitch->text : "") + (in_hitch && !notes.empty() ? "\n" : "") + notes;
    timeline_.load(view, frame, explained ? hitch->suspect_path : 0);

    FrameComparison comparison;
    if (explained) {
        comparison = {{hitch->changes.begin(), hitch->changes.end()}, true};
    } else {
        comparison = compare_with_typical(view.capture, frame);
        std::ranges::stable_sort(comparison.changes, std::greater{}, &PathChange::self_ns);
    }
    std::vector<Row> rows;
    rows.reserve(comparison.changes.size());
    for (const PathChange& change : comparison.changes) {
        rows.push_back(change_row(view, change, comparison.has_typical));
        if (explained && change.path == hitch->suspect_path) {
            rows.back().swatch = rows.back().colour = HITCH;
        }
    }
    table_.set_rows(std::move(rows));
    stack_.load(in_hitch ? *hitch : Hitch{});
}

void HitchesTab::draw_verdict(const std::string& headline, const std::string& advice,
                              const std::string& notes) {
    const ImVec2 start = ImGui::GetCursorPos();
    const float width = text_width("Copied") + em(1.2F);
    const float left = start.x + ImGui::GetContentRegionAvail().x - width;
    ImGui::SetCursorPosX(left);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, 0));
    copied_seconds_left_ -= ImGui::GetIO().DeltaTime;
    if (ImGui::Button(copied_seconds_left_ > 0 ? "Copied###copy" : "Copy###copy",
                      {width, em(1.15F)})) {
        std::string text = headline + '\n';
        for (const std::string& line : {advice, notes}) {
            text += line.empty() ? "" : line + '\n';
        }
        copy_to_clipboard(text);
        copied_seconds_left_ = 1.5F;
    }
    ImGui::PopStyleVar();
    ImGui::SetCursorPos(start);
    ImGui::PushTextWrapPos(std::max(left - em(0.5F), 1.0F));
    show(headline);
    ImGui::PopTextWrapPos();
    if (!advice.empty()) {
        show_wrapped(advice);
    }
}

void HitchesTab::draw_evidence(const View& view, const FrameRecord& frame,
                               const Hitch* hitch) const {
    if (!notes_.empty()) {
        show_wrapped(notes_, LABEL);
    }
    if (hitch != nullptr) {
        draw_neighbours(view, *hitch, frame.frame);
    }
}

HitchesTab::Page HitchesTab::draw_switch(const Hitch* with_stack, bool with_evidence) {
    const std::array offered = {true, with_stack != nullptr, with_evidence};
    // Until the player chooses, the stack is shown if no span explains the hitch.
    const bool is_untracked = with_stack != nullptr && with_stack->suspect_path == UNTRACKED_PATH;
    const Page page = chosen_page_ && offered[static_cast<std::size_t>(*chosen_page_)]
                          ? *chosen_page_
                          : (is_untracked ? Page::stack : Page::spans);
    if (with_stack == nullptr && !with_evidence) {
        return page;
    }
    show("Show", LABEL);
    for (const auto& [each, name] :
         {std::pair(Page::spans, "Spans"), {Page::stack, "Stack"}, {Page::evidence, "Evidence"}}) {
        if (offered[static_cast<std::size_t>(each)]) {
            ImGui::SameLine();
            chosen_page_ =
                draw_choice(name, each == page, each == page ? TEXT : LABEL) ? each : chosen_page_;
        }
    }
    return page;
}

void HitchesTab::draw_frame(const View& view, const FrameRecord& frame, const Hitch* hitch) {
    // A hitch gets its verdict some frames after it happens, and its stack after that.
    const bool has_stack = hitch != nullptr && !hitch->stack.empty() &&
                           frame.frame - hitch->first_frame < hitch->frame_count;
    const std::tuple wanted(frame.frame, hitch != nullptr, has_stack);
    if (std::exchange(loaded_, wanted) != wanted) {
        load(view, frame, hitch);
    }
    draw_verdict(headline_, advice_, notes_);
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool evidence_fits =
        (notes_.empty() && hitch == nullptr) || room.y - wrapped_size(notes_, room.x).y >= em(14);
    if (evidence_fits) {
        draw_evidence(view, frame, hitch);
    }
    switch (draw_switch(has_stack ? hitch : nullptr, !evidence_fits)) {
    case Page::spans:
        timeline_.draw(view, frame, ImGui::GetContentRegionAvail().y * 0.62F);
        table_.draw("changes", CHANGE_COLUMNS);
        break;
    case Page::stack:
        stack_.draw();
        break;
    case Page::evidence:
        begin_child("evidence", {0, 0});
        draw_evidence(view, frame, hitch);
        ImGui::EndChild();
        break;
    }
}

const RunProblem* HitchesTab::shown_problem(const View& view) const noexcept {
    if (chosen_problem_ && *chosen_problem_ < problems_.size()) {
        return &problems_[*chosen_problem_];
    }
    // It is of more interest than a healthy frame.
    const bool has_no_hitch = view.selection.empty() && view.capture.summary().hitch_groups.empty();
    return has_no_hitch && !problems_.empty() ? problems_.data() : nullptr;
}

void HitchesTab::draw(const View& view) {
    const Capture& capture = view.capture;
    if (view.refresh && !capture.frames().empty()) {
        // A few frames back, where the GPU's time has had a chance to arrive.
        newest_frame_ = capture.frames()[excess(capture.frames().size(), 5)].frame;
    }
    const FrameRecord* const frame = capture.find_frame(frame_to_show(view, newest_frame_));
    const Hitch* const hitch = frame != nullptr ? hitch_around(capture, frame->frame) : nullptr;

    if (view.refresh) {
        problems_ = run_problems(capture);
    }
    if (!view.selection.empty()) {
        chosen_problem_.reset();
    }
    const RunProblem* const problem = shown_problem(view);

    begin_child("list", {std::min(em(19), ImGui::GetContentRegionAvail().x * 0.34F), 0});
    for (std::size_t index = 0; index < problems_.size(); ++index) {
        if (draw_problem_entry(problems_[index], index, problem == &problems_[index])) {
            chosen_problem_ = index;
            view.selection = {};
        }
    }
    draw_hitch_list(view, problem == nullptr ? hitch : nullptr);
    ImGui::EndChild();
    ImGui::SameLine(0, em(1));
    begin_child("frame", {0, 0}, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (problem != nullptr) {
        draw_verdict(problem->text, advice_text(problem->advice), "");
    } else if (frame != nullptr) {
        draw_frame(view, *frame, hitch);
    }
    ImGui::EndChild();
}

} // namespace perfring::detail
