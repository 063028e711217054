// Stutter: the time that hitches lost, for each second of play.
#pragma once

#include <perfring/hitch.hpp>
#include <perfring/summary.hpp>

#include "model/run_totals.hpp"

#include <array>
#include <cstdint>
#include <string_view>

namespace perfring::detail {

enum class Smoothness : std::uint8_t { smooth, noticeable, bad };
inline constexpr std::array<std::string_view, 3> SMOOTHNESS_NAMES = {"smooth", "noticeable", "bad"};

/// These are the bands that Apple gave for its hitch time ratio in 2020.
constexpr Smoothness smoothness_of(double ms_per_s) noexcept {
    if (ms_per_s < 5) {
        return Smoothness::smooth;
    }
    return ms_per_s < 10 ? Smoothness::noticeable : Smoothness::bad;
}

/// What this hitch adds to Stutter::lost_ns.
[[nodiscard]] std::uint64_t stutter_ns(const Hitch& hitch) noexcept;
/// How long its frames took, if they were start-up and so were no part of play. Otherwise 0.
[[nodiscard]] std::uint64_t startup_ns(const Hitch& hitch) noexcept;
/// For a saved summary that has no stutter of its own. Its sections get none.
[[nodiscard]] Stutter stutter_from_groups(const RunSummary& summary) noexcept;

/// Adds up the stutter of a run and its sections, from every hitch.
class StutterTally {
public:
    void add(const Hitch& hitch) noexcept;
    /// The summary must have its sections' times already.
    void write(RunSummary& summary) const noexcept;

private:
    std::array<std::uint64_t, MAX_SECTIONS> lost_ns_{};
    std::array<std::uint64_t, MAX_SECTIONS> startup_ns_{};
};

} // namespace perfring::detail
