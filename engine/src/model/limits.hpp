// Limits that both a live run and a loaded file keep to.
#pragma once

#include "base/decimal.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace perfring::detail {

/// How many threads can record at once.
inline constexpr std::size_t MAX_LANES = 256;
/// How deep spans can nest.
inline constexpr std::uint32_t MAX_DEPTH = 128;
/// How many spans from begin_span() can outlive a frame at once.
inline constexpr std::size_t MAX_LONG_SPANS = 8;
/// The HUD's window. At least this many frames are stored, whatever the ring's capacity.
inline constexpr std::size_t RECENT_FRAMES = 120;

constexpr bool is_valid_budget(double budget_ms) noexcept {
    return budget_ms >= 0 && budget_ms <= 60'000;
}

/// None unless all of the text is a valid budget. It has a decimal point, whatever the locale.
inline std::optional<double> parse_budget_ms(std::string_view text) {
    const std::optional<double> budget_ms = parse_decimal(text);
    return budget_ms && is_valid_budget(*budget_ms) ? budget_ms : std::nullopt;
}

/// Of the notes that a tester adds to one report.
inline constexpr std::size_t MAX_NOTES = 100;
inline constexpr std::size_t MAX_NOTE_BYTES = 500;

} // namespace perfring::detail
