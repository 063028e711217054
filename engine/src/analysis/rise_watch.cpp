#include "analysis/rise_watch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace perfring::detail {
namespace {

constexpr float LEAST_FOLLOWED_MS = 0.05F;
constexpr double LEAST_RISE_MS = 1;
/// From the middle of the first to the middle of the last, these cover 30 s at the finest scale.
constexpr std::size_t LEAST_POINTS = 11;

struct StraightLine {
    double first = 0;
    double last = 0;
    double rise_error = 0; ///< the standard error of `last - first`
};

StraightLine least_squares(std::span<const float> points) noexcept {
    const auto count = static_cast<double>(points.size());
    const double mean = std::accumulate(points.begin(), points.end(), 0.0) / count;
    const double middle = (count - 1) / 2;
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (double x = -middle; const float point : points) {
        const double y = static_cast<double>(point) - mean;
        xx += x * x;
        xy += x++ * y;
        yy += y * y;
    }
    const double slope = xy / xx;
    const double variance = std::max(yy - slope * xy, 0.0) / (count - 2);
    return {mean - slope * middle, mean + slope * middle, std::sqrt(variance / xx) * (count - 1)};
}

/// Whether each fifth is higher than the one before, and no one step is most of the rise. A step
/// up fails this, and so does a rise that has levelled off.
bool rises_all_along(std::span<const float> points) noexcept {
    std::array<double, 5> means{};
    for (std::size_t part = 0; part < means.size(); ++part) {
        const auto fifth = points.first((part + 1) * points.size() / means.size())
                               .subspan(part * points.size() / means.size());
        means[part] =
            std::accumulate(fifth.begin(), fifth.end(), 0.0) / static_cast<double>(fifth.size());
    }
    const double rise = means.back() - means.front();
    return std::ranges::adjacent_find(means, [&](double before, double after) {
               return after - before < rise / 8 || after - before > rise * 0.45;
           }) == means.end();
}

/// The times at its two ends, if it is a trend.
std::optional<StraightLine> steady_rise(std::span<const float> points) noexcept {
    if (static_cast<double>(points.back() - points.front()) < LEAST_RISE_MS / 2 ||
        !rises_all_along(points)) {
        return std::nullopt;
    }
    StraightLine line = least_squares(points);
    // Many stretches of many series are tried, so the rise must stand far clear of the noise.
    const bool is_clear = line.last - line.first >= 8 * line.rise_error;
    // A line through a curve may begin below any time that the work took.
    line.first = std::max(line.first, static_cast<double>(std::ranges::min(points)));
    const bool is_large = line.last - line.first >= std::max(LEAST_RISE_MS, line.first / 2);
    return is_clear && is_large ? std::optional(line) : std::nullopt;
}

std::uint64_t size_of(const std::optional<RiseWatch::Rise>& rise) noexcept {
    return rise ? rise->to_ns - rise->from_ns : 0;
}

void keep_if_larger(std::optional<RiseWatch::Rise>& kept,
                    const std::optional<RiseWatch::Rise>& rise) noexcept {
    kept = size_of(rise) > size_of(kept) ? rise : kept;
}

} // namespace

void RiseWatch::follow(std::uint32_t id, float ms) noexcept {
    if (std::ranges::find(series_, std::optional(id), &Series::id) != series_.end()) {
        return;
    }
    const auto worth = [](const Series& series) {
        return series.rising || series.ended ? HUGE_VALF : series.ms[0].back();
    };
    if (Series& least = *std::ranges::min_element(series_, {}, worth); worth(least) < ms / 2) {
        // Its past is not known, so it counts as flat.
        least = {.id = id};
        for (auto& scale : least.ms) {
            scale.fill(ms);
        }
    }
}

void RiseWatch::push(Points& points, float value) const noexcept {
    std::uint64_t count = intervals_;
    for (auto& scale : points) {
        std::shift_left(scale.begin(), scale.end(), 1);
        scale.back() = value;
        if (count % SCALE_FACTOR != 0) {
            break;
        }
        count /= SCALE_FACTOR;
        value = std::accumulate(scale.end() - SCALE_FACTOR, scale.end(), 0.0F) / SCALE_FACTOR;
    }
}

std::optional<RiseWatch::Rise> RiseWatch::longest_rise(const Series& series) const noexcept {
    std::optional<Rise> longest;
    for (std::uint64_t scale = 0, merged = 1; scale < SCALES; ++scale, merged *= SCALE_FACTOR) {
        for (std::size_t count = std::min<std::uint64_t>(intervals_ / merged, POINTS);
             count >= LEAST_POINTS; --count) {
            if (const auto line = steady_rise(std::span(series.ms[scale]).last(count))) {
                const auto lengths = std::span(seconds_[scale]).last(count - 1);
                const double seconds = std::accumulate(lengths.begin(), lengths.end(), 0.0);
                longest = {series.id.value_or(0), from_ms(line->first), from_ms(line->last),
                           from_ms(seconds * 1000) * merged};
                break;
            }
        }
    }
    return longest;
}

void RiseWatch::judge(Series& series) const noexcept {
    series.rising = longest_rise(series);
    // A drop spoils the fit before it fills a whole interval, so the last rise is kept a little.
    if (series.rising) {
        series.last_rising = series.rising;
        series.intervals_since_rising = 0;
    } else if (++series.intervals_since_rising > 2) {
        series.last_rising.reset();
    }
    const std::optional<Rise>& last = series.last_rising;
    if (last && from_ms(series.ms[0].back()) < (last->from_ns + last->to_ns) / 2) {
        keep_if_larger(series.ended, last);
    }
}

void RiseWatch::add_interval(std::span<const std::uint64_t> totals_ns, std::uint64_t frames,
                             std::uint64_t interval_ns) noexcept {
    const auto ms_of = [&](std::uint32_t id) {
        return static_cast<float>(to_ms(totals_ns[id] / frames));
    };
    for (std::uint32_t id = 0; id < totals_ns.size(); ++id) {
        if (totals_ns[id] != 0 && ms_of(id) >= LEAST_FOLLOWED_MS) {
            follow(id, ms_of(id));
        }
    }
    ++intervals_;
    push(seconds_, static_cast<float>(to_ms(interval_ns) / 1000));
    for (Series& series : series_) {
        if (series.id) {
            push(series.ms, ms_of(*series.id));
            judge(series);
        }
    }
}

void RiseWatch::restart() noexcept {
    // With too few intervals to judge, nothing is rising.
    if (std::exchange(intervals_, 0) < LEAST_POINTS) {
        return;
    }
    for (Series& series : series_) {
        keep_if_larger(series.ended, series.rising);
        series.rising = series.last_rising = std::nullopt;
    }
}

RiseWatch::Rises RiseWatch::rises() const noexcept {
    Rises rises;
    for (const Series& series : series_) {
        const std::optional<Rise>& rise =
            size_of(series.rising) >= size_of(series.ended) ? series.rising : series.ended;
        if (rise) {
            rises.add(*rise);
        }
    }
    std::ranges::sort(rises.items(), std::greater{}, size_of);
    return rises;
}

} // namespace perfring::detail
