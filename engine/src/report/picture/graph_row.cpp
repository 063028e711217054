#include "report/picture/graph_row.hpp"

#include "base/arithmetic.hpp"
#include "report/chart.hpp"
#include "report/words.hpp"

#include <cmath>

namespace perfring::detail {
namespace {

/// The least round step on a clock's face that is at least this long.
std::uint64_t clock_step_ns(double least_ms) noexcept {
    for (const std::uint64_t seconds : {15U, 30U, 60U, 120U, 300U, 600U, 900U, 1800U, 3600U}) {
        if (least_ms > 10'000 && least_ms <= static_cast<double>(seconds) * 1000) {
            return seconds * NS_PER_SECOND;
        }
    }
    return from_ms(tick_step(std::clamp(least_ms, 1.0, 1e12)));
}

/// "1:20", or with as many decimals as the step needs.
std::string tick_text(std::uint64_t ns, std::uint64_t step_ns) {
    std::string text(clock_text(ns));
    for (std::uint64_t digit_ns = NS_PER_SECOND; digit_ns > step_ns;) {
        text += digit_ns == NS_PER_SECOND ? "." : "";
        digit_ns /= 10;
        text += static_cast<char>('0' + ns / digit_ns % 10);
    }
    return text;
}

} // namespace

GraphRow::GraphRow(const Area& area, std::vector<GraphBar> bars)
    : area_(area), bars_(std::move(bars)) {
    for (const GraphBar& bar : bars_) {
        played_ms_ += to_ms(bar.width_ns);
    }
    double at_ms = 0;
    edges_.reserve(bars_.size() + 1);
    edges_.push_back(area.left);
    for (const GraphBar& bar : bars_) {
        at_ms += to_ms(bar.width_ns);
        edges_.push_back(area.left + static_cast<float>(played_ms_ > 0 ? at_ms / played_ms_ : 0) *
                                         area.width());
    }
}

float GraphRow::x_in(std::size_t bar, std::uint64_t ns) const noexcept {
    const double share = to_ms(excess(ns, bars_[bar].start_ns)) /
                         to_ms(std::max<std::uint64_t>(bars_[bar].width_ns, 1));
    return std::lerp(edges_[bar], edges_[bar + 1], static_cast<float>(std::min(share, 1.0)));
}

float GraphRow::x_of(const Hitch& hitch) const noexcept {
    const auto next = std::ranges::upper_bound(bars_, hitch.start_ns, {}, &GraphBar::start_ns);
    return x_in(excess(to_unsigned(next - bars_.begin()), 1), hitch.start_ns + hitch.frame_ns / 2);
}

void GraphRow::draw_times(Drawing& drawing, float right) const {
    const std::uint64_t step_ns =
        clock_step_ns(played_ms_ * 120 / static_cast<double>(area_.width()));
    float free_from = area_.left - 40;
    for (std::size_t index = 0; index < bars_.size(); ++index) {
        const GraphBar& bar = bars_[index];
        // A time that falls in a pause has no place on the axis.
        for (std::uint64_t into_ns = (step_ns - bar.start_ns % step_ns) % step_ns;
             into_ns < bar.width_ns; into_ns += step_ns) {
            const std::string text = tick_text(bar.start_ns + into_ns, step_ns);
            const float x = x_in(index, bar.start_ns + into_ns);
            const float half = drawing.typeface.width(text, SMALL_TEXT) / 2;
            if (x - half >= free_from && x + half <= right) {
                drawing.fill({x - 1, area_.bottom, x + 1, area_.bottom + 8}, LABEL);
                free_from =
                    drawing.text(x, area_.bottom + 34, SMALL_TEXT, LABEL, text, Anchor::middle) +
                    16;
            }
        }
    }
}

} // namespace perfring::detail
