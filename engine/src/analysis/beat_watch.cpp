#include "analysis/beat_watch.hpp"

#include "base/arithmetic.hpp"
#include "base/fixed_list.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace perfring::detail {
namespace {

using BeatFrames = std::span<const BeatWatch::Frame>;

constexpr std::size_t SHORT_WINDOW_FRAMES = 20;
/// The periods of displays from 48 to 360 Hz.
constexpr double SHORTEST_REFRESH_NS = 2.7e6;
constexpr double LONGEST_REFRESH_NS = 21e6;
constexpr double MOST_REFRESHES = 6;
/// A beat is reported once it has lasted this long, and is over once it has been gone this long.
constexpr std::uint64_t LASTING_BEAT_FRAMES = 120;
constexpr std::uint64_t ENDED_BEAT_FRAMES = 2 * BeatWatch::WINDOW_FRAMES;

/// Two frame lengths, of `shorter` refreshes and of one more.
struct TwoLengths {
    double refresh_ns = 0;
    double shorter = 0;

    /// 0 for the shorter length, 1 for the longer, and none for any other.
    [[nodiscard]] std::optional<unsigned> which(std::uint64_t ns) const noexcept {
        const double refreshes = static_cast<double>(ns) / refresh_ns - shorter;
        const unsigned nearest = refreshes > 0.5 ? 1 : 0;
        return std::abs(refreshes - nearest) <= 0.2 ? std::optional(nearest) : std::nullopt;
    }
};

std::optional<TwoLengths> two_lengths_of(BeatFrames frames) noexcept {
    std::array<std::uint64_t, BeatWatch::WINDOW_FRAMES> storage{};
    const auto sorted = std::span(storage).first(frames.size());
    std::ranges::transform(frames, sorted.begin(), &BeatWatch::Frame::shown_ns);
    std::ranges::sort(sorted);
    // The two at each end may be hitches, or the short frames after them.
    const std::uint64_t middle_ns = (sorted[2] + sorted[sorted.size() - 3]) / 2;
    const std::size_t shorts =
        to_unsigned(std::ranges::upper_bound(sorted, middle_ns) - sorted.begin());
    if (shorts == sorted.size()) {
        return std::nullopt;
    }
    const auto short_ns = static_cast<double>(sorted[shorts / 2]);
    const auto long_ns = static_cast<double>(sorted[(shorts + sorted.size()) / 2]);
    const double shorter = std::round(short_ns / (long_ns - short_ns));
    const double refresh_ns = (short_ns + long_ns) / (2 * shorter + 1);
    const bool is_display = refresh_ns >= SHORTEST_REFRESH_NS && refresh_ns <= LONGEST_REFRESH_NS;
    return is_display && shorter >= 1 && shorter <= MOST_REFRESHES
               ? std::optional(TwoLengths{refresh_ns, shorter})
               : std::nullopt;
}

/// The mean gap between these places, if they are spaced as evenly as a steady cap spaces them.
std::optional<double> even_gap(std::span<const std::size_t> places) noexcept {
    if (places.size() < 4) {
        return std::nullopt;
    }
    const double gap = static_cast<double>(places.back() - places.front()) /
                       static_cast<double>(places.size() - 1);
    double earliest = 0;
    double latest = 0;
    for (std::size_t index = 0; index < places.size(); ++index) {
        const double offset =
            static_cast<double>(places[index] - places.front()) - gap * static_cast<double>(index);
        earliest = std::min(earliest, offset);
        latest = std::max(latest, offset);
    }
    // Rounding to whole frames accounts for up to 1, and the limiter's jitter for the rest.
    return latest - earliest <= 1.6 ? std::optional(gap) : std::nullopt;
}

bool is_usual_cap(double fps) noexcept {
    return std::ranges::any_of(std::array{30.0, 60.0, 120.0},
                               [&](double usual) { return std::abs(fps / usual - 1) <= 0.02; });
}

struct BeatPattern {
    Beat beat{};
    std::uint64_t longest_ns = 0;
};

std::optional<BeatPattern> beat_in(BeatFrames frames) noexcept {
    const std::optional<TwoLengths> lengths = two_lengths_of(frames);
    if (!lengths) {
        return std::nullopt;
    }
    const auto short_ns = static_cast<std::uint64_t>(lengths->refresh_ns * lengths->shorter);
    std::array<FixedList<std::size_t, BeatWatch::WINDOW_FRAMES>, 2> places{};
    std::size_t too_busy = 0;
    std::size_t ran_too_long = 0;
    double total_ns = 0;
    for (std::size_t index = 0; index < frames.size(); ++index) {
        if (const std::optional<unsigned> which = lengths->which(frames[index].shown_ns)) {
            places[*which].add(index);
            too_busy += frames[index].busy_ns > short_ns ? 1U : 0U;
            ran_too_long += frames[index].running_ns > short_ns ? 1U : 0U;
            total_ns += static_cast<double>(frames[index].shown_ns);
        }
    }
    const std::size_t shorts = places[0].items().size();
    const std::size_t longs = places[1].items().size();
    const std::optional<double> gap = even_gap(places[longs <= shorts ? 1 : 0].items());
    if (!gap || shorts + longs + 2 < frames.size() || ran_too_long > 1) {
        return std::nullopt;
    }
    const double refreshes =
        lengths->shorter * static_cast<double>(shorts + longs) + static_cast<double>(longs);
    const double refresh_hz = refreshes / total_ns * 1e9;
    const double long_share = longs <= shorts ? 1 / *gap : 1 - 1 / *gap;
    const Beat beat{refresh_hz / (lengths->shorter + long_share), refresh_hz, too_busy <= 1};
    if (!beat.is_certain && !is_usual_cap(beat.cap_fps)) {
        return std::nullopt;
    }
    return BeatPattern{beat,
                       static_cast<std::uint64_t>(lengths->refresh_ns * (lengths->shorter + 1.5))};
}

} // namespace

void BeatWatch::look() noexcept {
    std::array<Frame, WINDOW_FRAMES> storage{};
    std::ranges::rotate_copy(frames_, frames_.begin() + static_cast<int>(added_ % WINDOW_FRAMES),
                             storage.begin());
    const BeatFrames frames =
        std::span(storage).last(std::min<std::uint64_t>(added_, WINDOW_FRAMES));
    std::optional<BeatPattern> found = beat_in(frames);
    // A beat that has just begun fills only the newest frames.
    found = found ? found : beat_in(frames.last(SHORT_WINDOW_FRAMES));
    stretch_.looks += found || stretch_.finds != 0 ? 1U : 0U;
    if (!found) {
        return;
    }
    ++stretch_.finds;
    stretch_.frames_since_found = 0;
    stretch_.cap_fps_sum += found->beat.cap_fps;
    stretch_.refresh_hz_sum += found->beat.refresh_hz;
    stretch_.certain_finds += found->beat.is_certain ? 1U : 0U;
    longest_ns_ = found->longest_ns;
    if (stretch_.frames >= LASTING_BEAT_FRAMES && stretch_.finds * 3 >= stretch_.looks * 2) {
        const auto finds = static_cast<double>(stretch_.finds);
        beat_ = {stretch_.cap_fps_sum / finds, stretch_.refresh_hz_sum / finds,
                 stretch_.certain_finds * 2 > stretch_.finds};
        stretch_.longest_ns = found->longest_ns;
    }
    // The rates that are reported must not be a blend of two caps.
    const double mean_fps = stretch_.cap_fps_sum / static_cast<double>(stretch_.finds);
    if (std::abs(found->beat.cap_fps / mean_fps - 1) > 0.1) {
        stretch_ = {};
    }
}

void BeatWatch::add(const Frame& frame) noexcept {
    const std::uint64_t last_ns = frames_[(added_ + WINDOW_FRAMES - 1) % WINDOW_FRAMES].shown_ns;
    frames_[added_++ % WINDOW_FRAMES] = frame;
    stretch_.frames += stretch_.finds != 0 ? 1U : 0U;
    if (++stretch_.frames_since_found > ENDED_BEAT_FRAMES) {
        stretch_ = {};
    }
    // A beat that has lasted goes on through a hitch, which breaks its pattern for a while.
    longest_ns_ = stretch_.longest_ns;
    // Steady frames, which are most, cost no more than this test.
    if (added_ >= SHORT_WINDOW_FRAMES &&
        static_cast<double>(abs_difference(frame.shown_ns, last_ns)) > SHORTEST_REFRESH_NS * 0.6) {
        look();
    }
}

} // namespace perfring::detail
