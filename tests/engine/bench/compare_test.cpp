#include "bench/compare/comparison.hpp"
#include "support/rig.hpp"

namespace {

struct Play {
    double ai_ms = 10;
    int frames = 300;
    const char* workload = "city";
    const char* stutter = nullptr;
    std::size_t leaked_bytes = 0;
};

std::vector<Capture> runs_of(int count, const Play& play) {
    std::vector<Capture> runs;
    for (int run = 0; run < count; ++run) {
        Rig rig({.budget_ms = 20, .workload = play.workload});
        std::vector<char> leaked;
        for (int frame = 1; frame <= play.frames; ++frame) {
            rig.frame([&] {
                rig.work("draw", 4 + 0.05 * run + 0.01 * (frame % 7));
                span("ai", [&] {
                    rig.run(play.ai_ms);
                    leaked.resize(play.leaked_bytes);
                });
                if (play.stutter != nullptr && frame == 100) {
                    rig.work(play.stutter, 50);
                }
            });
        }
        rig.profiler.flush();
        runs.push_back(rig.profiler.capture());
    }
    return runs;
}

} // namespace

TEST_CASE("a comparison leads with one sentence and names what moved") {
    const RunComparison result =
        compare_runs(runs_of(5, {.stutter = "save"}),
                     runs_of(5, {.ai_ms = 11, .stutter = "load", .leaked_bytes = 4096}));
    INFO(result.text);
    // Each side's p95s are 0.05 apart, as in the worked example: 1 ± 0.1153 ms, of 14.16.
    CHECK(result.text.starts_with("p95 is 6.2%–7.9% slower\n5 runs before and 5 after"));
    CHECK(has(result.text, "a frame\n  before   after  change\n  10.000  11.000  +1.000  ai\n"));
    CHECK(has(result.text, "+4.0 KB  span ai\n"));
    CHECK((has(result.text, "came: load, 1.0 a run") && has(result.text, "went: save, 1.0 a run")));
    CHECK(result.warnings.empty());
}

TEST_CASE("with one run a side only a change past a tenth is believed") {
    const auto [ai_ms, verdict] = GENERATE(table<double, Verdict>({{10, Verdict::unsure},
                                                                   {11.3, Verdict::unsure},
                                                                   {11.5, Verdict::slower},
                                                                   {8.5, Verdict::faster}}));
    const RunComparison result = compare_runs(runs_of(GENERATE(1, 3), {}),
                                              runs_of(1, {.ai_ms = ai_ms + 0.02}), "p95", {"1%"});
    CHECK(result.difference.verdict == verdict);
    CHECK(has(result.text, "Run-to-run noise is unmeasured"));
}

TEST_CASE("too little to compare is unsure, and unlike runs get a warning") {
    const std::vector<Capture> before = runs_of(2, {});
    const RunComparison result =
        compare_runs(before, runs_of(2, {.frames = GENERATE(0, 1, 19), .workload = "forest"}));
    CHECK((result.difference.verdict == Verdict::unsure && !result.difference.percent &&
           !has(result.text, "nan")));
    CHECK(result.warnings == Strings{"the workloads differ: before \"city\"; after \"forest\"",
                                     "2 runs after had too few frames for a p95"});
    CHECK(compare_runs(before, {}).difference.verdict == Verdict::unsure);
    CHECK(compare_runs(before, before, "busy:mean", {"5%"})
              .text.starts_with("busy mean is the same, within 1.1%"));
    CHECK(has(compare_runs(before, before, "cpu:p95").error, "is not mean, min"));
}
