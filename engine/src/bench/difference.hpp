// The statistics that decide whether one set of samples is slower than another.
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

/// The smallest difference that matters to the user, in percent or in milliseconds.
struct Horizon {
    double size = 0;
    bool is_percent = false;
};

/// Throws std::invalid_argument, with a message that quotes the bad horizon.
std::vector<Horizon> parse_horizons(const std::vector<std::string>& texts);

/// The significance level to use at `n` samples. It keeps the total chance of a false verdict under
/// 5%, however often the test is repeated after the first time, which was at `first_n` samples.
double chance_for_repeated_looks(double n, double first_n) noexcept;

/// The confidence interval of the mean of a minus that of b. None under two samples a side.
std::optional<Interval> welch_interval(const Moments& a, const Moments& b,
                                       double chance = 0.05) noexcept;
/// The names in the result are left empty.
Difference difference_of(const Moments& a, const Moments& b, std::span<const Horizon> horizons,
                         double chance = 0.05);
/// The same for an interval that is known already. Percentages are of `baseline`.
Difference judge_interval(const Interval& interval, double baseline,
                          std::span<const Horizon> horizons);

/// "3.1%–4.9% slower", "the same, within 0.4%", "between 1.2% faster and 0.3% slower"
/// For any unit but "ms" the words are "higher" and "lower".
std::string difference_words(const Difference& difference, std::string_view unit);
/// As text_of(), for samples in any unit.
std::string bench_text(const BenchResult& result, std::string_view unit);

/// The two-tailed critical value of Student's t, at any positive degrees of freedom.
/// A `probability` of 0.05 gives a 95% interval.
double t_critical(double degrees, double probability = 0.05) noexcept;

} // namespace perfring::detail
