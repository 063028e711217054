// The colours of every view. Status colours stay apart under colour blindness.
#pragma once

#include <perfring/frame.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace perfring::detail {

/// 0xRRGGBB
using Rgb = std::uint32_t;

inline constexpr Rgb SURFACE = 0x14171C;
inline constexpr Rgb RAISED = 0x1E232B;
inline constexpr Rgb TEXT = 0xE8EAED;
inline constexpr Rgb LABEL = 0x9AA3AF;
inline constexpr Rgb GRID = 0x2A2F38;
inline constexpr Rgb SELECTED = 0x364152;
inline constexpr Rgb IN_BUDGET = 0x6B7F99;
inline constexpr Rgb OVER_BUDGET = 0xFFE08A;
inline constexpr Rgb HITCH = 0xF2622E;
inline constexpr Rgb ACCENT = 0x56B4E9;
/// Time that belongs to no phase or span.
inline constexpr Rgb UNNAMED = 0x7C8594;
/// For phases and spans.
inline constexpr std::array<Rgb, 5> NAME_COLOURS = {ACCENT, 0x009E73, 0xCC79A7, 0xD8D2A8, 0x6680E8};

enum class ColourScheme : std::uint8_t { dark, light };
/// What stands for one of this file's colours, which are the dark scheme's.
Rgb in_scheme(Rgb colour, ColourScheme scheme) noexcept;

Rgb status_colour(FrameStatus status) noexcept;

/// Gives each phase and span name a colour that lasts for the whole run. Call update() with the
/// run's paths before looking one up. Colours are assigned in rotation and not by a hash, because
/// two of a game's three or four phases would often hash to the same colour.
class NameColours {
public:
    using ByName = std::map<std::string, Rgb, std::less<>>;

    /// Takes in the paths that are new since the last call.
    void update(std::span<const PathInfo> paths);

    [[nodiscard]] Rgb of_path(std::uint32_t path) const noexcept;
    [[nodiscard]] Rgb of_phase(std::string_view name) const noexcept;
    [[nodiscard]] const ByName& phases() const noexcept { return phases_; }
    /// The colours in rotation, for things that have no path, such as threads.
    [[nodiscard]] static Rgb nth(std::size_t index) noexcept;

private:
    std::vector<Rgb> by_path_;
    ByName phases_;
    ByName spans_;
};

} // namespace perfring::detail
