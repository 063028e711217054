#include "ui/panel/hitches_tab.hpp"

#include "analysis/hitch_groups.hpp"
#include "model/hitch_record.hpp"
#include "report/words.hpp"
#include "ui/draw/widgets.hpp"

#include <cmath>
#include <ranges>
#include <utility>

namespace perfring::detail {
namespace {

struct Entry {
    Box box;
    bool clicked = false;
};

Entry take_entry(std::uint64_t id, float height, bool selected) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float right = at.x + ImGui::GetContentRegionAvail().x - em(0.3F);
    ImGui::PushID(static_cast<int>(id));
    const bool clicked = ImGui::Selectable("##entry", selected, 0, {0, height});
    ImGui::PopID();
    return {{at.x, at.y, right, at.y + height}, clicked};
}

Word short_ms(std::uint64_t ns) noexcept {
    return ns < 999'950'000 ? ms_text(ns) : duration_text(ns);
}

std::string_view group_name(const Capture& capture, const HitchGroup& group) noexcept {
    if (group.path == 0 && !group.mechanism.empty()) {
        return "(anywhere)";
    }
    return group.function.empty() ? suspect_name(capture, group.path) : unqualified(group.function);
}

void draw_member(const View& view, const Hitch& hitch, bool selected) {
    const auto [box, clicked] = take_entry(hitch.frame, em(1), selected);
    if (clicked) {
        view.selection = Selection::of_frame(hitch.explained_frame);
    }
    if (ImGui::IsItemVisible()) {
        const Canvas canvas;
        canvas.text_right({box.left + em(3.2F), box.top}, LABEL, short_ms(hitch.frame_ns));
        constexpr std::array<std::string_view, 4> KINDS = {"", "slowdown", "pause", "start-up"};
        const std::string_view what = hitch.kind == HitchKind::hitch
                                          ? reason_word(hitch.cause, hitch.mechanism)
                                          : KINDS[static_cast<std::size_t>(hitch.kind)];
        const Line text(clock_text(hitch.start_ns), "  frame ", hitch.frame, ", ", Printable{what});
        const float room = box.width() - em(3.8F);
        canvas.text_within({box.left + em(3.8F), box.top}, room, selected ? TEXT : LABEL, text);
        if (text_width(text) > room && ImGui::IsItemHovered()) {
            show_tooltip(text);
        }
    }
}

/// A long list scrolls by itself, so that it does not push the other groups out of view.
template <class Hitches>
void draw_members(const View& view, Hitches members, const Hitch* shown) {
    const float row = em(1) + ImGui::GetStyle().ItemSpacing.y;
    // Half a row shows that there are more.
    const float most_rows =
        std::clamp(std::floor(ImGui::GetWindowHeight() / 4 / row), 2.0F, 6.0F) + 0.5F;
    const auto rows = static_cast<float>(std::ranges::distance(members));
    if (rows == 0) {
        return;
    }
    begin_child("members", {0, std::floor(std::min(rows, most_rows) * row)});
    int& revealed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("revealed"));
    const auto frame = static_cast<int>(shown != nullptr ? shown->frame : 0);
    const bool reveals = !ImGui::IsWindowAppearing() && std::exchange(revealed, frame) != frame;
    ImGui::SetCursorPosY(std::floor(ImGui::GetStyle().ItemSpacing.y / 2));
    for (const Hitch& hitch : members) {
        draw_member(view, hitch, &hitch == shown);
        if (reveals && &hitch == shown && !ImGui::IsWindowHovered()) {
            ImGui::SetScrollHereY();
        }
    }
    ImGui::EndChild();
}

void draw_group(const View& view, const HitchGroup& group, const Hitch* shown) {
    const auto is_member = [&](const Hitch& hitch) {
        return is_in_group(hitch, group, view.capture.summary());
    };
    const bool open = shown != nullptr && is_member(*shown);
    const auto [box, clicked] = take_entry(0, em(2.3F), open && group.count == 1);
    auto members = view.capture.hitches() | std::views::reverse | std::views::filter(is_member);
    if (clicked && !members.empty()) {
        view.selection =
            Selection::of_frame(std::ranges::max(members, {}, &Hitch::frame_ns).explained_frame);
    }
    Line pattern;
    write_pattern(pattern, group);
    if (ImGui::IsItemHovered()) {
        show_tooltip(Line(view.path_row(group.path).tooltip, group.function.empty() ? "" : "\n",
                          Printable{group.function}, '\n', pattern.view(),
                          members.empty() ? "\nNone is still kept." : ""));
    }

    const Canvas canvas;
    const Word count("×", group.count);
    const float left = box.left + em(3.8F);
    canvas.text_right({box.left + em(3.2F), box.top}, HITCH, short_ms(group.worst_ns));
    canvas.text_within({left, box.top}, box.right - left - text_width(count) - em(0.4F), TEXT,
                       Line(Printable{group_name(view.capture, group)}));
    canvas.text_right({box.right, box.top}, LABEL, count);
    canvas.text_within({left, box.top + em(1.2F)}, box.right - left, LABEL, pattern);
    if (open && group.count > 1) {
        draw_members(view, members, shown);
    }
}

} // namespace

bool draw_problem_entry(const RunProblem& problem, std::size_t index, bool selected) {
    ImGui::PushID("problem");
    const auto [box, clicked] = take_entry(index, em(1.1F), selected);
    ImGui::PopID();
    const Canvas canvas;
    const float room = box.width() - em(3.8F);
    canvas.text_right({box.left + em(3.2F), box.top}, OVER_BUDGET, problem.title);
    canvas.text_within({box.left + em(3.8F), box.top}, room, TEXT, problem.brief);
    if (text_width(problem.brief) > room && ImGui::IsItemHovered()) {
        show_tooltip(problem.brief);
    }
    return clicked;
}

void draw_hitch_list(const View& view, const Hitch* shown) {
    const RunSummary& summary = view.capture.summary();
    if (view.capture.details().sampled) {
        show_wrapped("The log has only a sample of the frames, so it cannot show hitches.", LABEL);
        return;
    }
    Line title(Count{summary.hitches, "hitch", "hitches"});
    if (summary.slowdowns != 0) {
        title << ", " << Count{summary.slowdowns, "slowdown", "slowdowns"};
    }
    title << " in " << duration_text(summary.duration_ns);
    show_wrapped(title, LABEL);
    std::uint64_t own = count_perfrings_own(summary);
    for (const HitchGroup& group : summary.hitch_groups) {
        if (is_perfrings_own(group.origin) && own != 0) {
            show_wrapped(Line(Grouped{std::exchange(own, 0)}, " caused by perfring itself"), LABEL);
        }
        ImGui::PushID(static_cast<int>(group.path));
        ImGui::PushID(
            Line(group.function, ' ', group.mechanism, is_own_rival(group) ? " own" : "").c_str());
        draw_group(view, group, shown);
        ImGui::PopID();
        ImGui::PopID();
    }
    const auto draw_apart = [&](HitchKind kind, std::uint64_t count, std::string_view heading) {
        const auto is_of_kind = [&](const Hitch& hitch) { return hitch.kind == kind; };
        if (count != 0) {
            show_wrapped(heading, LABEL);
            ImGui::PushID(static_cast<int>(kind));
            draw_members(view, view.capture.hitches() | std::views::filter(is_of_kind), shown);
            ImGui::PopID();
        }
    };
    draw_apart(HitchKind::startup, summary.startup_hitches,
               Line(summary.startup_hitches, " at start-up, not counted"));
    draw_apart(HitchKind::pause, summary.pauses,
               Line(Count{summary.pauses, "pause", "pauses"}, ", not in any figure"));
}

} // namespace perfring::detail
