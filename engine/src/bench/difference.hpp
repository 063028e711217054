// From two sets of samples to a verdict.
#pragma once

#include <perfring/bench.hpp>

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace perfring::detail {

inline constexpr std::array<std::string_view, 4> VERDICTS = {"unsure", "same", "slower", "faster"};

/// A running mean and variance, by Welford's method.
struct Moments {
    static Moments of(std::span<const double> samples) noexcept;
    void add(double sample) noexcept;
    /// The variance of the mean. It needs two samples.
    [[nodiscard]] double squared_error() const noexcept { return squares / (n - 1) / n; }

    double n = 0;
    double mean = 0;
    double squares = 0;
};

struct Horizon {
    double size = 0;
    bool is_percent = false;
};

/// Throws std::invalid_argument, with a line that names the one that is wrong.
std::vector<Horizon> parse_horizons(const std::vector<std::string>& texts);

/// The chance of error to allow at a look at `n` samples, so that over any number of looks, the
/// first at `first_n`, it stays under 5%.
double chance_for_repeated_looks(double n, double first_n) noexcept;

/// Of a - b. None under two samples a side.
std::optional<Interval> welch_interval(const Moments& a, const Moments& b,
                                       double chance = 0.05) noexcept;
/// It leaves the names empty.
Difference difference_of(const Moments& a, const Moments& b, std::span<const Horizon> horizons,
                         double chance = 0.05);

/// "3.1%–4.9% slower", "the same, within 0.4%", "between 1.2% faster and 0.3% slower"
std::string difference_words(const Difference& difference);

} // namespace perfring::detail
