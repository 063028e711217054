#include "ui/panel/tabs.hpp"

#include "report/words.hpp"
#include "ui/draw/widgets.hpp"

#include <cmath>

namespace perfring::detail {
namespace {

void begin_row(std::string_view title) {
    ImGui::AlignTextToFramePadding();
    show(title, LABEL);
}

void to_column(std::size_t column) {
    const float step = std::min(em(9), (ImGui::GetWindowWidth() - em(11.5F)) / 4);
    ImGui::SameLine(em(10.5F) + std::floor(std::max(step, em(7)) * static_cast<float>(column)));
}

/// A row of radio buttons. Returns the index of the one that was clicked.
std::optional<unsigned> draw_options(std::string_view title,
                                     std::span<const std::string_view> names, std::size_t chosen) {
    begin_row(title);
    std::optional<unsigned> clicked;
    for (unsigned index = 0; index < names.size(); ++index) {
        to_column(index);
        clicked = ImGui::RadioButton(Word(names[index]).c_str(), index == chosen) ? index : clicked;
    }
    return clicked;
}

} // namespace

void SettingsTab::draw(const View&) const {
    constexpr std::array<unsigned, 4> PERCENTS = {80, 100, 150, 200};
    constexpr std::array<std::string_view, 4> SIZES = {"80%", "100%", "150%", "200%"};
    constexpr std::array<std::string_view, 2> FORMS = {"in full", "one line"};
    ImGui::Spacing();
    if (const auto index =
            draw_options("HUD's corner", CORNER_NAMES, static_cast<std::size_t>(corner))) {
        layout.corner = static_cast<Corner>(*index);
    }
    const auto size = std::ranges::find(PERCENTS, layout.hud_percent) - PERCENTS.begin();
    if (const auto index = draw_options("HUD's size", SIZES, static_cast<std::size_t>(size))) {
        layout.hud_percent = PERCENTS[*index];
    }
    layout.hud_is_one_line =
        draw_options("HUD's form", FORMS, layout.hud_is_one_line).value_or(layout.hud_is_one_line);

    ImGui::Spacing();
    ImGui::Separator();
    for (const auto& [title, key, chord] : keys) {
        begin_row(title);
        to_column(0);
        show_wrapped(chord.empty()
                         ? Line(Printable{key})
                         : Line(Printable{key}, ", or on a controller ", Printable{chord}));
    }
    ImGui::Spacing();
    show_wrapped("Drag the panel by any empty part, or resize it by its corner.", LABEL);
}

} // namespace perfring::detail
