#include "heap/growth.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

constexpr std::array<std::uint32_t, 3> SAMPLES_PER_INTERVAL = {4, 32, 256};
constexpr std::uint64_t LEAST_GROWTH_BYTES = 16'384;

} // namespace

void GrowthWatch::sample(std::uint64_t now_ns, std::uint64_t live_bytes) noexcept {
    for (std::size_t index = 0; index < scales_.size(); ++index) {
        Scale& scale = scales_[index];
        scale.open_floor = std::min(scale.open_floor, live_bytes);
        if (++scale.open_samples == SAMPLES_PER_INTERVAL[index]) {
            std::shift_left(scale.floors.begin(), scale.floors.end(), 1);
            std::shift_left(scale.ends_ms.begin(), scale.ends_ms.end(), 1);
            scale.floors.back() = scale.open_floor;
            scale.ends_ms.back() = static_cast<std::uint32_t>(now_ns / NS_PER_MS);
            scale.open_floor = UINT64_MAX;
            scale.open_samples = 0;
            ++scale.count;
        }
    }
}

std::optional<GrowthWatch::Rate> GrowthWatch::Scale::rate() const noexcept {
    const std::uint64_t grown = excess(floors.back(), floors.front());
    const std::uint32_t ms = ends_ms.back() - ends_ms.front();
    if (count < FLOORS || grown < LEAST_GROWTH_BYTES || ms == 0) {
        return std::nullopt;
    }
    const std::uint64_t mean_step = grown / (FLOORS - 1);
    std::size_t rises = 0;
    for (std::size_t index = 1; index < FLOORS; ++index) {
        if (excess(floors[index - 1], floors[index]) > mean_step) {
            return std::nullopt;
        }
        rises += floors[index] > floors[index - 1] + mean_step / 4 ? 1U : 0U;
    }
    const bool still_rising = excess(floors.back(), floors[FLOORS - 3]) >= mean_step;
    if (rises < FLOORS - 3 || !still_rising) {
        return std::nullopt;
    }
    return Rate{static_cast<double>(grown) * 1000 / ms, ms * NS_PER_MS};
}

std::optional<GrowthWatch::Rate> GrowthWatch::rate() const noexcept {
    for (std::size_t index = scales_.size(); index-- > 0;) {
        if (const std::optional<Rate> found = scales_[index].rate()) {
            return Rate{found->bytes_per_second, found->over_ns, index};
        }
    }
    return std::nullopt;
}

GrowthWatch::RoughRates GrowthWatch::rough_rates(std::uint64_t least_bytes) const noexcept {
    constexpr std::size_t LEAST_FLOORS = 4;
    RoughRates rates{};
    bool is_clear = false;
    for (std::size_t index = scales_.size(); index-- > 0;) {
        const Scale& scale = scales_[index];
        if (scale.count < LEAST_FLOORS) {
            continue;
        }
        const std::size_t first = FLOORS - std::min<std::size_t>(scale.count, FLOORS);
        const std::uint64_t middle = scale.floors[(first + FLOORS - 1) / 2];
        const std::uint64_t grown = excess(scale.floors.back(), scale.floors[first]);
        const std::uint64_t later_half = excess(scale.floors.back(), middle);
        const std::uint64_t lesser_half = std::min(excess(middle, scale.floors[first]), later_half);
        const std::uint32_t ms = scale.ends_ms.back() - scale.ends_ms[first];
        // A leak's samples stay. Where samples come and go, a rise may be only their luck.
        std::uint64_t fallen = 0;
        for (std::size_t floor = first + 1; floor < FLOORS; ++floor) {
            fallen += excess(scale.floors[floor - 1], scale.floors[floor]);
        }
        if (fallen > grown / 16) {
            continue;
        }
        is_clear |= grown > least_bytes && later_half > least_bytes / 2 && lesser_half >= grown / 6;
        rates[index] = is_clear && ms != 0 ? static_cast<double>(grown) * 1000 / ms : 0;
    }
    return rates;
}

} // namespace perfring::detail
