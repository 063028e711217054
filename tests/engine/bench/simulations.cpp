// How often the verdicts are wrong, in seeded simulations. It prints the rates that the docs give.
#include "bench/compare/comparison.hpp"

#include <cmath>
#include <cstdio>
#include <numbers>
#include <random>

namespace {

using namespace perfring;
using namespace perfring::detail;

constexpr int TRIALS = 1000;

/// By Box and Muller, since the standard's own differs from library to library.
double normal() {
    static std::mt19937_64 random(1);
    const auto uniform = [] { return static_cast<double>((random() >> 11U) + 1) / 0x1p53; };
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

/// Runs differ by 1%. Within one, each frame is much like the last, and all drift slowly.
RunDigest play(double slowdown) {
    RunDigest run;
    const double level_ms = 16 * slowdown * (1 + 0.01 * normal());
    const double trend = 0.01 * normal();
    double wander = 0;
    constexpr int FRAMES = 1200;
    for (int frame = 0; frame < FRAMES; ++frame) {
        wander = 0.95 * wander + 0.006 * normal();
        run.series_ms[0].push_back(level_ms * (1 + trend * frame / FRAMES + wander));
    }
    return run;
}

Verdict compare_plays(int runs, double slowdown) {
    Sides sides;
    for (int run = 0; run < runs; ++run) {
        sides.before.push_back(play(1));
        sides.after.push_back(play(slowdown));
    }
    return compare_metric(sides, {}, parse_horizons({"0%"})).difference.verdict;
}

template <class Trial>
bool holds(const char* what, bool is_slower, Trial trial) {
    int count = 0;
    for (int index = 0; index < TRIALS; ++index) {
        const Verdict verdict = trial();
        count += verdict == Verdict::slower || (!is_slower && verdict == Verdict::faster) ? 1 : 0;
    }
    std::printf("%-56s %5.1f%%\n", what, 100.0 * count / TRIALS);
    return is_slower ? count >= TRIALS * 95 / 100 : count <= TRIALS * 6 / 100;
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape): that would fail the test, as it should
    bool all = holds("runner, equals called different: normal noise", false,
                     [] { return run_identical_variants([] { return 25 + normal(); }); });
    all &= holds("runner, equals called different: skewed noise", false,
                 [] { return run_identical_variants([] { return 25 + std::exp(normal()); }); });
    all &= holds("compare, equals called different: five runs a side", false,
                 [] { return compare_plays(5, 1); });
    all &= holds("compare, equals called different: one run a side", false,
                 [] { return compare_plays(1, 1); });
    all &= holds("compare, a 5% slowdown found: five runs a side", true,
                 [] { return compare_plays(5, 1.05); });
    return all ? 0 : 1;
}
