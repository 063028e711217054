#pragma once

#include <perfring/budget.hpp>

#include <optional>
#include <span>
#include <string>

namespace perfring::detail {

/// One figure of a run, such as the p95 of its busy time, or its stutter.
struct RunMetric {
    /// The last two have one figure a run, and ignore `metric`.
    enum class Series : std::uint8_t { frame, busy, gpu, allocs, stutter, hitches };
    static constexpr std::size_t SERIES_COUNT = 6;

    /// "p95", "busy:mean" or "stutter". Throws std::invalid_argument.
    static RunMetric parse(std::string_view text);
    /// The text that parse() takes.
    [[nodiscard]] std::string name() const;
    /// "p95", "busy mean"
    [[nodiscard]] std::string words() const;
    /// "ms", "ms/s", "a frame" or "a run"
    [[nodiscard]] std::string_view unit() const noexcept;
    [[nodiscard]] bool is_time() const noexcept { return series <= Series::gpu; }
    [[nodiscard]] bool is_of_hitches() const noexcept { return series >= Series::stutter; }
    /// How many frames it needs to mean anything.
    [[nodiscard]] std::size_t least_frames() const noexcept;
    /// The `metric` of these values, one from each frame. None if there are too few.
    [[nodiscard]] std::optional<double> of(std::span<const double> values) const;
    bool operator==(const RunMetric&) const = default;

    Series series = Series::frame;
    Metric metric = Metric::p95;
};

inline constexpr RunMetric STUTTER_METRIC{RunMetric::Series::stutter};

} // namespace perfring::detail
