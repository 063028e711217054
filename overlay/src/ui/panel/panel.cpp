#include "ui/panel/panel.hpp"

#include "model/hitch_record.hpp"
#include "model/limits.hpp"
#include "report/words.hpp"
#include "ui/draw/own_screen.hpp"
#include "ui/draw/theme.hpp"

#include <cmath>
#include <utility>

namespace perfring::detail {
namespace {

constexpr unsigned FUNCTIONS_TAB = 8;

/// Takes a decimal point or a comma, whatever the locale. An empty field means 0.
std::optional<double> parse_budget(std::string text) {
    std::ranges::replace(text, ',', '.');
    std::erase(text, ' ');
    return text.empty() ? 0 : parse_budget_ms(text);
}

/// Then the toolbar has two lines.
bool is_narrow() noexcept {
    return ImGui::GetWindowWidth() < em(70);
}

} // namespace

void Panel::resume() noexcept {
    frozen_ = false;
    selection_ = {};
    hitches_seen_ = UINT64_MAX; // those that came meanwhile are not new
}

void Panel::show_selected_frame() noexcept {
    tabs_.show_hitches = tabs_.last_drawn != FUNCTIONS_TAB;
}

void Panel::freeze_on_new_hitch(const Capture& capture) {
    const std::uint64_t count = capture.summary().hitches + capture.summary().slowdowns;
    if (std::exchange(hitches_seen_, count) >= count || !freeze_on_hitch_) {
        return;
    }
    for (const Hitch& hitch : capture.hitches()) {
        if (is_stutter(hitch)) {
            selection_ = Selection::of_frame(hitch.explained_frame);
            show_selected_frame();
        }
    }
}

std::optional<double> Panel::draw_budget(const Capture& capture) {
    const FrameRecord newest = capture.frames().empty() ? FrameRecord{} : capture.frames().back();
    if (!editing_budget_ && (!frozen() || budget_text_[0] == '\0')) {
        TextWriter(budget_text_.data(), budget_text_.size()) << Ms{newest.budget_ns};
    }
    show("Budget", LABEL);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(4));
    ImGui::InputText("##budget", budget_text_.data(), budget_text_.size(),
                     ImGuiInputTextFlags_AutoSelectAll);
    const bool entered = ImGui::IsItemDeactivatedAfterEdit();
    editing_budget_ = ImGui::IsItemActive();
    if (ImGui::IsItemHovered()) {
        show_tooltip(file_title ? "From 0 to 60,000 ms. 0 is the file's own."
                                : "From 0 to 60,000 ms, for frames from now on. 0 infers it.");
    }
    ImGui::SameLine();
    show(newest.budget_inferred ? "ms, inferred" : "ms", LABEL);
    return entered ? parse_budget(budget_text_.data()) : std::nullopt;
}

void Panel::draw_hitch_steps(const Capture& capture) {
    // With nothing selected the view is at the present, so the previous hitch is the latest.
    const Hitch* const current = hitch_of(capture, selection_.first);
    std::uint64_t from = current != nullptr ? current->first_frame : selection_.first;
    from = selection_.empty() ? UINT64_MAX : from;
    const Hitch* previous = nullptr;
    const Hitch* next = nullptr;
    for (const Hitch& hitch : capture.hitches()) {
        previous = hitch.first_frame < from ? &hitch : previous;
        next = next == nullptr && hitch.first_frame > from ? &hitch : next;
    }
    for (const auto& [label, hitch] :
         {std::pair("< Hitch", previous), std::pair("Hitch >", next)}) {
        ImGui::SameLine();
        ImGui::BeginDisabled(hitch == nullptr);
        if (ImGui::Button(label) && hitch != nullptr) {
            selection_ = Selection::of_frame(hitch->explained_frame);
            show_selected_frame();
        }
        ImGui::EndDisabled();
    }
}

void Panel::draw_cost(const Capture& capture) const {
    const Losses& losses = capture.summary().losses;
    const std::uint64_t lost = total_lost(losses);
    const Word loss("lost ", Grouped{lost});
    const Line whole(loss.view(), " · perfring ", Ms{figures_.typical_profiler_ns, 2}, " ms");
    ImGui::SameLine();
    const float room = ImGui::GetContentRegionAvail().x;
    const std::string_view text = text_width(whole) <= room ? whole.view() : loss.view();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room - text_width(text), 0.0F));
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::Dummy({text_width(text), ImGui::GetFrameHeight()});
    Canvas().text_within({at.x, at.y + ImGui::GetStyle().FramePadding.y}, room,
                         lost != 0 ? OVER_BUDGET : LABEL, text);
    if (ImGui::IsItemHovered()) {
        show_tooltip(Line(
            "Spans dropped: ", Grouped{losses.spans}, "\nCounters, marks and GPU times dropped: ",
            Grouped{losses.values}, "\nNames cut short or merged: ", Grouped{losses.names},
            "\nClock faults: ", Grouped{losses.clock_faults},
            "\nMisplaced ends of spans: ", Grouped{losses.misuses},
            "\nRecords left out of the trace: ", Grouped{losses.trace_records},
            "\nStack samples dropped: ", Grouped{losses.stacks},
            "\nHeap blocks not counted: ", Grouped{losses.heap_blocks},
            "\nSampled allocations with no site: ", Grouped{losses.site_samples},
            "\nOld frames that gave up their spans: ", Grouped{losses.frame_details},
            "\n\nThe time is what perfring costs a frame, on all threads, with this overlay."));
    }
}

void Panel::place_window() {
    const ImGuiViewport& screen = *ImGui::GetMainViewport();
    if (file_title) {
        ImGui::SetNextWindowPos(screen.WorkPos);
        ImGui::SetNextWindowSize(screen.WorkSize);
        return;
    }
    const ImVec2 most(std::max(screen.WorkSize.x - em(1.4F), 1.0F),
                      std::max(screen.WorkSize.y - em(1.4F), 1.0F));
    Box box = place_in_corner({em(72), em(38)}, Corner::top_left);
    if (layout.panel[2] != 0) {
        // The screen may be smaller than it was.
        const auto pixels = [&](std::size_t index, float most_pixels) {
            return std::min(em(static_cast<float>(layout.panel[index]) / 10), most_pixels);
        };
        const ImVec2 size(pixels(2, most.x), pixels(3, most.y));
        const ImVec2 at(screen.WorkPos.x + pixels(0, screen.WorkSize.x - size.x),
                        screen.WorkPos.y + pixels(1, screen.WorkSize.y - size.y));
        box = {at.x, at.y, at.x + size.x, at.y + size.y};
    }
    const std::array now = {screen.WorkSize.x, screen.WorkSize.y, ImGui::GetFontSize()};
    // "Once" is for each ImGui context, and a new renderer brings a new one.
    const ImGuiCond when =
        std::exchange(placed_for_, now) != now ? ImGuiCond_Always : ImGuiCond_Once;
    ImGui::SetNextWindowPos({box.left, box.top}, when);
    ImGui::SetNextWindowSize({box.width(), box.height()}, when);
    ImGui::SetNextWindowSizeConstraints({std::min(em(46), most.x), std::min(em(30), most.y)}, most);
}

void Panel::record_placement() {
    const ImVec2 at = ImGui::GetWindowPos();
    const Box now{at.x, at.y, at.x + ImGui::GetWindowWidth(), at.y + ImGui::GetWindowHeight()};
    // Only while dragging: a screen that shrinks moves it too, and the player did not choose that.
    if (std::exchange(box_, now) != now && ImGui::IsMouseDragging(0)) {
        const auto tenths = [](float pixels) {
            return static_cast<unsigned>(
                std::clamp(std::round(pixels / ImGui::GetFontSize() * 10), 0.0F, 100'000.0F));
        };
        const ImVec2 origin = ImGui::GetMainViewport()->WorkPos;
        layout.panel = {tenths(at.x - origin.x), tenths(at.y - origin.y), tenths(now.width()),
                        tenths(now.height())};
    }
}

void Panel::draw_tabs(const View& view, float footer_height) {
    if (!ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_FittingPolicyScroll)) {
        return;
    }
    const bool first_time = tabs_.last_drawn == UINT_MAX;
    // A tab's number is in layout files, so it never changes.
    const auto tab = [&](unsigned index, const char* title, auto&& part,
                         bool bring_forward = false) {
        bring_forward |= first_time && index != 0 && index == layout.tab;
        const bool is_up =
            ImGui::BeginTabItem(title, nullptr, bring_forward ? ImGuiTabItemFlags_SetSelected : 0);
        layout.tab = ImGui::IsItemActivated() ? index : layout.tab;
        if (is_up) {
            // A tab that was hidden has missed its refreshes.
            const bool revealed = std::exchange(tabs_.last_drawn, index) != index;
            begin_child("tab", {0, -footer_height});
            part.draw({view.capture, view.colours, view.selection, view.refresh || revealed,
                       view.is_file});
            ImGui::EndChild();
            ImGui::EndTabItem();
        }
    };
    tab(0, "Hitches", tabs_.hitches, std::exchange(tabs_.show_hitches, false));
    tab(1, "Spans", tabs_.spans);
    tab(FUNCTIONS_TAB, "Functions", tabs_.functions);
    tab(2, "Heap", tabs_.heap);
    tab(3, "Counters", tabs_.counters);
    tab(4, "Distribution", tabs_.distribution);
    if (!view.capture.latencies().empty()) {
        tab(5, "Stats", tabs_.stats);
    }
    if (!budgets_tab.budgets.empty()) {
        budgets_tab.update(view);
        const Word failing(": ", budgets_tab.failing, " failing");
        tab(6,
            Word("Budgets", budgets_tab.failing != 0 ? failing.view() : "", "###budgets").c_str(),
            budgets_tab);
    }
    if (!keys.empty()) {
        tab(7, "Settings", SettingsTab{layout, hud_corner(), keys});
    }
    ImGui::EndTabBar();
}

Panel::Requests Panel::draw_toolbar(const Capture& capture) {
    Requests requests;
    if (file_title) {
        ImGui::BeginDisabled(selection_.empty());
        selection_ = ImGui::Button("All frames") ? Selection{} : selection_;
        ImGui::EndDisabled();
    } else {
        const bool was_frozen = frozen();
        if (ImGui::Button(was_frozen ? "Resume###freeze" : "Freeze###freeze", {em(5), 0})) {
            resume();
            frozen_ = !was_frozen;
        }
        ImGui::SameLine();
        ImGui::Checkbox("Freeze on hitch", &freeze_on_hitch_);
    }
    draw_hitch_steps(capture);
    const auto draw_saving_and_title = [&](float room_to_leave) {
        ImGui::SameLine(0, em(1.5F));
        if (!file_title) {
            requests.save = ImGui::Button("Save");
            ImGui::SameLine();
        }
        if (ImGui::Button("Picture")) {
            requests.picture =
                selection_.empty() ? FrameRange{} : FrameRange{selection_.first, selection_.last};
        }
        if (ImGui::IsItemHovered()) {
            show_tooltip(
                "Saves a picture of the selected hitch or range, or else of the whole run.");
        }
        if (file_title) {
            ImGui::SameLine(0, em(1.5F));
            show_within(*file_title, ImGui::GetContentRegionAvail().x - room_to_leave);
        }
    };
    if (is_narrow()) {
        draw_saving_and_title(0);
        ImGui::AlignTextToFramePadding();
        requests.budget_ms = draw_budget(capture);
    } else {
        ImGui::SameLine(0, em(1.5F));
        requests.budget_ms = draw_budget(capture);
        draw_saving_and_title(em(6));
    }
    if (frozen() && !file_title) {
        ImGui::SameLine(0, em(1.5F));
        show_within("Frozen; still recording", ImGui::GetContentRegionAvail().x - em(5), ACCENT);
    }
    draw_cost(capture);
    return requests;
}

Panel::Requests Panel::draw(const Capture& capture, const Message& message) {
    const Theme theme;
    colours_.update(capture.paths());
    freeze_on_new_hitch(capture);
    tabs_.heap.update(capture);
    place_window();
    // In a context of perfring's own there is a quicker way to fill it.
    ImGui::SetNextWindowBgAlpha(OwnScreen::current != nullptr ? 0 : 1);
    Requests requests;
    if (ImGui::Begin("perfring", nullptr,
                     ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoSavedSettings |
                         ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse |
                         ImGuiWindowFlags_NoNav |
                         (file_title
                              ? ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoBringToFrontOnFocus
                              : 0))) {
        record_placement();
        claim_box(box_);
        const bool was_frozen = frozen();
        requests = draw_toolbar(capture);

        const bool is_stale =
            file_title ? tabs_.last_drawn == UINT_MAX : refresh_.due() && !was_frozen;
        View view{capture, colours_, selection_, is_stale, file_title.has_value()};
        figures_ = is_stale ? frame_figures(view.frames()) : figures_;
        if (history_.draw(view, figures_) && selection_.is_frame()) {
            show_selected_frame();
        }
        if (std::exchange(figures_selection_, selection_) != selection_ || frozen() != was_frozen) {
            view.refresh = true;
            figures_ = frame_figures(view.frames());
        }
        // The corner is for resizing.
        const float room = ImGui::GetContentRegionAvail().x - em(1);
        const float footer_height = wrapped_size(message.text, room).y;
        draw_tabs(view, footer_height > 0 ? footer_height + ImGui::GetStyle().ItemSpacing.y : 0);
        Canvas().text_wrapped(ImGui::GetCursorScreenPos(), room, message.colour, message.text);
    }
    ImGui::End();
    return requests;
}

} // namespace perfring::detail
