#include "report/palette.hpp"

#include <algorithm>

namespace perfring::detail {

Rgb in_scheme(Rgb colour, ColourScheme scheme) noexcept {
    // Text in any of these can be read on white, except for the first four and OVER_BUDGET.
    constexpr std::array<std::pair<Rgb, Rgb>, 15> LIGHT = {{{SURFACE, 0xFFFFFF},
                                                            {RAISED, 0xF1F3F6},
                                                            {GRID, 0xDCE0E6},
                                                            {SELECTED, 0xCBD5E3},
                                                            {TEXT, 0x14181F},
                                                            {LABEL, 0x525B68},
                                                            {IN_BUDGET, 0x64768E},
                                                            {OVER_BUDGET, 0xDDAF24},
                                                            {HITCH, 0xCF3F0A},
                                                            {UNNAMED, 0x6A7280},
                                                            {NAME_COLOURS[0], 0x0072B2},
                                                            {NAME_COLOURS[1], 0x007A59},
                                                            {NAME_COLOURS[2], 0xA8487D},
                                                            {NAME_COLOURS[3], 0x7A7340},
                                                            {NAME_COLOURS[4], 0x4A62C9}}};
    const auto found = std::ranges::find(LIGHT, colour, &std::pair<Rgb, Rgb>::first);
    return scheme == ColourScheme::light && found != LIGHT.end() ? found->second : colour;
}

Rgb status_colour(FrameStatus status) noexcept {
    if (status == FrameStatus::hitch) {
        return HITCH;
    }
    return status == FrameStatus::over_budget ? OVER_BUDGET : IN_BUDGET;
}

Rgb NameColours::nth(std::size_t index) noexcept {
    return NAME_COLOURS[index % NAME_COLOURS.size()];
}

void NameColours::update(std::span<const PathInfo> paths) {
    while (by_path_.size() < paths.size()) {
        const PathInfo& path = paths[by_path_.size()];
        if (path.kind == SpanKind::phase) {
            by_path_.push_back(phases_.emplace(path.name, nth(phases_.size())).first->second);
        } else if (path.kind == SpanKind::span && !by_path_.empty()) {
            by_path_.push_back(spans_.emplace(path.name, nth(spans_.size() + 2)).first->second);
        } else {
            by_path_.push_back(UNNAMED);
        }
    }
}

Rgb NameColours::of_path(std::uint32_t path) const noexcept {
    return path < by_path_.size() ? by_path_[path] : UNNAMED;
}

Rgb NameColours::of_phase(std::string_view name) const noexcept {
    const auto found = phases_.find(name);
    return found != phases_.end() ? found->second : UNNAMED;
}

} // namespace perfring::detail
