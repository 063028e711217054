// How often the verdicts are wrong, in seeded simulations. It prints the rates that the docs give.
#include "base/arithmetic.hpp"
#include "bench/compare/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <random>

namespace {

using namespace perfring;
using namespace perfring::detail;

constexpr int TRIALS = 1000;

double uniform() {
    static std::mt19937_64 random(1);
    return static_cast<double>((random() >> 11U) + 1) / 0x1p53;
}

/// By Box and Muller, since the standard's own differs from library to library.
double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
}

/// The runner looks after every batch, until its minute is up.
Verdict run_identical_variants(double (*sample_ms)()) {
    std::uint64_t now_ns = 0;
    const auto work = [&] { now_ns += static_cast<std::uint64_t>(sample_ms() * 1e6); };
    const PerfClock clock([](void* now) { return *static_cast<std::uint64_t*>(now); }, &now_ns,
                          1'000'000'000);
    return BenchRunner({.clock = clock})
        .add("a", work)
        .add("b", work)
        .run()
        .differences.at(0)
        .verdict;
}

struct Build {
    double slowdown = 1;
    double hitches_a_run = 24;
    double median_hitch_ms = 30;
};

/// A minute's play. Runs differ by 1%, and their rates of hitches by 10%. Within one, each frame is
/// much like the last, and all drift slowly. Hitches come at random, and their sizes are
/// log-normal: one in twenty is over five times the median.
RunDigest play(const Build& build) {
    constexpr int FRAMES = 3600;
    RunDigest run;
    auto& [frames_ms, busy_ms, gpu_ms, allocs, lost_ms, hitches] = run.series;
    const double level_ms = 16 * build.slowdown * (1 + 0.01 * normal());
    const double trend = 0.01 * normal();
    const double hitch_chance = build.hitches_a_run / FRAMES * std::exp(0.1 * normal());
    double wander = 0;
    std::vector<std::uint64_t> frames_ns;
    for (int frame = 0; frame < FRAMES; ++frame) {
        wander = 0.95 * wander + 0.02 * (uniform() - 0.5);
        lost_ms.push_back(uniform() < hitch_chance ? build.median_hitch_ms * std::exp(normal())
                                                   : 0);
        frames_ms.push_back(level_ms * (1 + trend * frame / FRAMES + wander) + lost_ms.back());
        frames_ns.push_back(from_ms(frames_ms.back()));
        run.stutter.lost_ns += from_ms(lost_ms.back());
        run.stutter.play_ns += frames_ns.back();
    }
    const auto p95 = frames_ns.begin() + FRAMES * 95 / 100 - 1;
    std::ranges::nth_element(frames_ns, p95);
    run.whole[0] = {.count = FRAMES, .total_ns = run.stutter.play_ns, .p95_ns = *p95};
    return run;
}

/// As `perfring compare` does when it is given no metric.
Verdict compare_plays(int runs, const Build& before, const Build& after) {
    Sides sides;
    for (int run = 0; run < runs; ++run) {
        sides.before.push_back(play(before));
        sides.after.push_back(play(after));
    }
    return Comparison(sides, std::nullopt, parse_horizons({"0%"})).verdict;
}

/// With a `least_found_percent` of 0 the two sides are equal, and any verdict but unsure is wrong.
template <class Trial>
bool holds(const char* what, int least_found_percent, Trial trial) {
    const bool is_slower = least_found_percent != 0;
    int count = 0;
    for (int index = 0; index < TRIALS; ++index) {
        const Verdict verdict = trial();
        count += verdict == Verdict::slower || (!is_slower && verdict == Verdict::faster) ? 1 : 0;
    }
    std::printf("%-64s %5.1f%%\n", what, 100.0 * count / TRIALS);
    return is_slower ? count >= TRIALS * least_found_percent / 100 : count <= TRIALS * 6 / 100;
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape): that would fail the test, as it should
    bool all = holds("runner, equals called different: normal noise", 0,
                     [] { return run_identical_variants([] { return 25 + normal(); }); });
    all &= holds("runner, equals called different: skewed noise", 0,
                 [] { return run_identical_variants([] { return 25 + std::exp(normal()); }); });
    all &= holds("compare, equals called different: five runs a side", 0,
                 [] { return compare_plays(5, {}, {}); });
    all &= holds("compare, equals called different: the same, 4 hitches a run", 0,
                 [] { return compare_plays(5, {.hitches_a_run = 4}, {.hitches_a_run = 4}); });
    all &= holds("compare, equals called different: one run a side", 0,
                 [] { return compare_plays(1, {}, {}); });
    all &= holds("compare, a 5% slowdown found: five runs a side", 95,
                 [] { return compare_plays(5, {}, {.slowdown = 1.05}); });
    all &= holds("compare, three times the hitches found", 90,
                 [] { return compare_plays(5, {}, {.hitches_a_run = 72}); });
    all &= holds("compare, hitches three times as long found", 90,
                 [] { return compare_plays(5, {}, {.median_hitch_ms = 90}); });
    all &= holds("compare, three times the hitches found: 4 hitches a run", 40,
                 [] { return compare_plays(5, {.hitches_a_run = 4}, {.hitches_a_run = 12}); });
    return all ? 0 : 1;
}
