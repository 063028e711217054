#include "bench/difference.hpp"

#include "base/decimal.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <stdexcept>

namespace perfring {
namespace detail {
namespace {

Horizon parse_horizon(std::string_view text) {
    const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
    const std::string_view unit = text.substr(number.size());
    Horizon horizon;
    horizon.size = parse_decimal(number).value_or(-1);
    horizon.is_percent = unit == "%";
    if (horizon.size < 0 || (unit != "%" && unit != "ms" && !unit.empty())) {
        throw std::invalid_argument(join_text("the horizon \"", Printable{utf8_prefix(text, 80)},
                                              "\" is not like 0%, 1.5%, 0.5ms or 2"));
    }
    return horizon;
}

/// Enough decimals to show that it is not zero, up to four.
std::string size_text(double value, std::string_view unit) {
    const double size = std::abs(value);
    const int needed =
        size > 0 ? static_cast<int>(std::clamp(-std::floor(std::log10(size)), 1.0, 4.0)) : 1;
    return join_text(Fixed{size, unit == "ms" ? 6 : needed}, unit == "%" ? "" : " ", unit);
}

} // namespace

Moments Moments::of(std::span<const double> samples) noexcept {
    Moments moments;
    for (const double sample : samples) {
        moments.add(sample);
    }
    return moments;
}

void Moments::add(double sample) noexcept {
    const double gap = sample - mean;
    mean += gap / ++n;
    squares += gap * (sample - mean);
}

std::vector<Horizon> parse_horizons(const std::vector<std::string>& texts) {
    std::vector<Horizon> horizons(std::max<std::size_t>(texts.size(), 1));
    std::ranges::transform(texts, horizons.begin(), parse_horizon);
    return horizons;
}

double chance_for_repeated_looks(double n, double first_n) noexcept {
    // Robbins's normal-mixture boundary, which is narrowest where this ratio is about 8.
    const double ratio = 8 * n / first_n;
    const double z = std::sqrt((1 + 1 / ratio) * (std::log1p(ratio) - 2 * std::log(0.05)));
    return std::erfc(z / std::sqrt(2.0));
}

std::optional<Interval> welch_interval(const Moments& a, const Moments& b, double chance) noexcept {
    if (a.n < 2 || b.n < 2) {
        return std::nullopt;
    }
    const double variance = a.squared_error() + b.squared_error();
    double half = 0;
    if (variance > 0) {
        const double share = a.squared_error() / variance;
        const double degrees =
            1 / (share * share / (a.n - 1) + (1 - share) * (1 - share) / (b.n - 1));
        half = t_critical(degrees, chance) * std::sqrt(variance);
    }
    return Interval{a.mean - b.mean - half, a.mean - b.mean + half};
}

Difference difference_of(const Moments& a, const Moments& b, std::span<const Horizon> horizons,
                         double chance) {
    const std::optional<Interval> interval = welch_interval(a, b, chance);
    return interval ? judge_interval(*interval, b.mean, horizons) : Difference{};
}

Difference judge_interval(const Interval& interval, double baseline,
                          std::span<const Horizon> horizons) {
    Difference difference{.ms = interval};
    const auto [low, high] = interval;
    if (baseline > 1e-12) {
        // A wide interval may reach below a time of 0, but nothing is over 100% faster.
        const auto percent = [&](double end) { return std::max(end / baseline * 100, -100.0); };
        difference.percent = {percent(low), percent(high)};
    }
    difference.resolved = true;
    double nearest = HUGE_VAL;
    double furthest = 0;
    for (const Horizon& horizon : horizons) {
        const double ms =
            horizon.is_percent ? horizon.size / 100 * std::abs(baseline) : horizon.size;
        nearest = std::min(nearest, ms);
        furthest = std::max(furthest, ms);
        // An interval that only touches a horizon has not got past it.
        const bool straddles = (low <= ms && ms <= high) || (low <= -ms && -ms <= high);
        difference.resolved &= low == high || !straddles;
    }
    if (low > nearest || high < -nearest) {
        difference.verdict = low > nearest ? Verdict::slower : Verdict::faster;
    } else if (low >= -furthest && high <= furthest) {
        difference.verdict = Verdict::same;
    }
    return difference;
}

std::string difference_words(const Difference& difference, std::string_view unit) {
    const std::optional<Interval> interval =
        difference.percent ? difference.percent : difference.ms;
    if (!interval) {
        return "unknown, with under two samples a side";
    }
    const auto size = [&](double end) { return size_text(end, difference.percent ? "%" : unit); };
    const std::string more = unit == "ms" ? " slower" : " higher";
    const std::string less = unit == "ms" ? " faster" : " lower";
    const auto [low, high] = *interval;
    if (difference.verdict == Verdict::same) {
        return "the same, within " + size(std::max(-low, high));
    }
    if (low < 0 && high > 0) {
        return "between " + size(low) + less + " and " + size(high) + more;
    }
    return low >= 0 ? size(low) + "–" + size(high) + more : size(high) + "–" + size(low) + less;
}

} // namespace detail

SampleSummary summarize(std::span<const double> samples) {
    if (samples.empty()) {
        return {};
    }
    std::vector<double> sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted, [](double a, double b) { return std::strong_order(a, b) < 0; });
    const std::size_t n = sorted.size();
    const detail::Moments moments = detail::Moments::of(samples);
    const double deviation = n > 1 ? std::sqrt(moments.squares / (moments.n - 1)) : 0;
    const double half =
        n > 1 ? detail::t_critical(moments.n - 1) * deviation / std::sqrt(moments.n) : 0;
    return {n,
            sorted.front(),
            sorted.back(),
            (sorted[(n - 1) / 2] + sorted[n / 2]) / 2,
            moments.mean,
            deviation,
            {moments.mean - half, moments.mean + half}};
}

} // namespace perfring
