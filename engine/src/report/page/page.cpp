#include "report/page/page.hpp"

#include "report/markup.hpp"

#include <algorithm>
#include <map>

namespace perfring::detail {
namespace {

constexpr char SHELL[] = {
#include "page.html.inc"
};
constexpr char STYLE[] = {
#include "page.css.inc"
};
constexpr char SHARED_SCRIPT[] = {
#include "dom.js.inc"

#include "chart.js.inc"

#include "verdict.js.inc"
};

using NamedColour = std::pair<Rgb, std::string_view>;
constexpr std::array<NamedColour, 15> NAMED_COLOURS = {{{UNNAMED, "unnamed"},
                                                        {SURFACE, "surface"},
                                                        {RAISED, "raised"},
                                                        {TEXT, "text"},
                                                        {LABEL, "label"},
                                                        {GRID, "grid"},
                                                        {SELECTED, "selected"},
                                                        {IN_BUDGET, "in-budget"},
                                                        {OVER_BUDGET, "over-budget"},
                                                        {HITCH, "hitch"},
                                                        {ACCENT, "accent"},
                                                        {NAME_COLOURS[1], "name-1"},
                                                        {NAME_COLOURS[2], "name-2"},
                                                        {NAME_COLOURS[3], "name-3"},
                                                        {NAME_COLOURS[4], "name-4"}}};

/// The palette, as CSS variables.
std::string palette_style(ColourScheme scheme) {
    std::string text;
    for (const auto& [colour, name] : NAMED_COLOURS) {
        text.append("--").append(name).append(":").append(colour_text(in_scheme(colour, scheme))) +=
            ';';
    }
    return text;
}

/// Every "<" is escaped, so that no name can end the <script> element.
std::string embedded(std::string_view json) {
    std::string safe;
    for (const char letter : json) {
        safe += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
    }
    return safe;
}

} // namespace

std::string_view colour_name(Rgb colour) noexcept {
    const auto found = std::ranges::find(NAMED_COLOURS, colour, &NamedColour::first);
    return (found != NAMED_COLOURS.end() ? *found : NAMED_COLOURS[0]).second;
}

std::string page_of(const PageParts& parts, const ReportStyle& style) {
    const std::map<std::string_view, std::string> slots = {
        {"scheme", style.scheme == ColourScheme::light ? "light" : "dark"},
        {"title", markup_text(style.title.empty() ? parts.finding : style.title)},
        {"finding", markup_text(style.title.empty() ? "" : parts.finding)},
        {"details", markup_text(parts.details)},
        {"dark", palette_style(ColourScheme::dark)},
        {"light", palette_style(ColourScheme::light)},
        {"style", std::string(STYLE, sizeof(STYLE))},
        {"body", std::string(parts.body)},
        {"data", embedded(parts.data)},
        {"script", std::string(SHARED_SCRIPT, sizeof(SHARED_SCRIPT)) + parts.script}};
    std::string page;
    std::string_view rest(SHELL, sizeof(SHELL));
    for (auto open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
        const std::size_t close = rest.find("}}", open);
        page.append(rest.substr(0, open)).append(slots.at(rest.substr(open + 2, close - open - 2)));
        rest.remove_prefix(close + 2);
    }
    return page.append(rest);
}

} // namespace perfring::detail
