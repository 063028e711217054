#include "bench/compare/comparison.hpp"
#include "support/rig.hpp"

namespace {

struct Play {
    double ai_ms = 10;
    int frames = 300;
    const char* workload = "city";
    const char* stutter = nullptr;
    std::size_t leaked_bytes = 0;
    double stutter_ms = 50;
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
                    rig.work(play.stutter, play.stutter_ms + run);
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
    CHECK(has(result.text, "change\n  10.000  11.000            +1.000  ai\n"));
    CHECK(has(result.text, "+4.0 KB  span ai\n"));
    // 52 ms in 4.3 s before, and in 4.6 s after.
    CHECK(has(result.text, "12.11   0.00  went  save\n    0.00  11.32  came  load\n"));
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

TEST_CASE("with no metric a change in stutter decides, though p95 has not moved") {
    const std::vector<Capture> good = runs_of(5, {.stutter = "load", .stutter_ms = 38});
    const std::vector<Capture> bad = runs_of(5, {.stutter = "load", .stutter_ms = 398});
    // The mean run is 300 frames of 14.13 ms, and loses 40 or 400 ms.
    const RunComparison worse = compare_runs(good, bad, "");
    INFO(worse.text);
    CHECK(worse.difference.verdict == Verdict::slower);
    CHECK(worse.text.starts_with("Stutter rose from 9.3 to 86.2 ms/s ("));
    CHECK((has(worse.text, "higher), mostly in load\n") && has(worse.text, "grew  load\n")));
    CHECK(must(worse.difference.percent).low < 0);

    const RunComparison better = compare_runs(bad, good, "");
    CHECK(better.difference.verdict == Verdict::faster);
    CHECK((better.text.starts_with("Stutter fell") && has(better.text, "shrank  load\n")));
    CHECK(compare_runs(good, bad, "p95").difference.verdict == Verdict::unsure);
    CHECK(compare_runs(good, bad, "hitches").difference.verdict == Verdict::same);
}

TEST_CASE("slower in one figure outweighs faster in the other, and leads the sentence") {
    const RunComparison result =
        compare_runs(runs_of(5, {.stutter = "load"}), runs_of(5, {.ai_ms = 11}), "");
    INFO(result.text);
    CHECK(result.difference.verdict == Verdict::slower);
    CHECK((result.text.starts_with("p95 is ") &&
           has(result.text, "slower; stutter fell from 12.1 to 0.0")));
}

TEST_CASE("no percentage is impossible") {
    const std::vector<Capture> smooth = runs_of(3, {});
    const Difference came =
        compare_runs(smooth, runs_of(3, {.stutter = "load"}), "stutter").difference;
    CHECK((came.verdict == Verdict::slower && came.ms && !came.percent));
    CHECK(compare_runs(smooth, smooth, "stutter").text.starts_with("neither side has any stutter"));

    const std::array<double, 3> wild = {10, 100, 400};
    const std::array<double, 3> quick = {1, 1, 2};
    const Difference wide =
        detail::difference_of(detail::Moments::of(quick), detail::Moments::of(wild), {});
    CHECK(must(wide.percent).low == -100);
    CHECK(must(detail::difference_of_rare_events(quick, wild, {}).percent).low >= -100);
}

TEST_CASE("allocations a frame are a metric") {
    const auto runs_with = [](std::size_t blocks) {
        std::vector<Capture> runs;
        for (int run = 0; run < 2; ++run) {
            Rig rig;
            std::array<char, 16> pool{};
            rig.repeat(30, [&] {
                rig.run(10);
                for (const char& block : std::span(pool).first(blocks)) {
                    track_allocation(&block, 1);
                    track_free(&block);
                }
            });
            runs.push_back(rig.profiler.capture());
        }
        return runs;
    };
    CHECK(compare_runs(runs_with(4), runs_with(12), "allocs:p50")
              .text.starts_with("allocations p50 rose from 4.0 to 12.0 a frame"));
}

TEST_CASE("with stacks a comparison names the functions that moved") {
    detail::Sides sides{detail::Runs(2), detail::Runs(2)};
    for (const std::size_t run : {0U, 1U}) {
        sides.before[run].function_ms = {{"draw", 4}, {"find_path", 1}};
        sides.after[run].function_ms = {{"draw", 4}, {"find_path", 3.5}};
    }
    const std::string text = detail::comparison_text({sides, std::nullopt, {}});
    CHECK((has(text, "1.00   3.50   +2.50  find_path\n") && !has(text, "draw")));
}
