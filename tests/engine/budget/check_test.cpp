#include "report/run_budget.hpp"
#include "support/rig.hpp"

using namespace std::chrono_literals;

namespace {

BudgetStatus status_of(double value, double target, double measured) {
    Samples samples(1);
    samples.record(value);
    return budget_check({.target = target, .measured = measured}, samples).status;
}

} // namespace

TEST_CASE("a budget gives four stable lines") {
    Samples samples(100);
    for (int value = 100; value >= 1; --value) {
        samples.record(value);
    }
    CHECK(budget_check({"load", Metric::p95, "ms", 120, 90.1234567, "city"}, samples,
                       {"Release", "rig", 3})
              .text == "budget=load result=PASS metric=p95 unit=ms\n"
                       "  after=95 before=90.123457 target=120\n"
                       "  stats: n=100 min=1 mean=50.5 p50=50 p95=95 p99=99 max=100\n"
                       "  context: workload=city build=Release machine=rig warmup=3\n");
    const BudgetResult none = budget_check({"a\nb", Metric::max, "count"}, Samples(5));
    CHECK_FALSE(none);
    CHECK(none.text == "budget=a\\x0Ab result=NO_SAMPLES metric=max unit=count\n"
                       "  after=nan before=0 target=0\n"
                       "  stats: n=0 min=nan mean=nan p50=nan p95=nan p99=nan max=nan\n"
                       "  context: workload=unknown build=unknown machine=unknown warmup=0\n");
}

TEST_CASE("a budget passes up to its target and a tenth over what was measured") {
    const auto [value, target, measured, passes] =
        GENERATE(table<double, double, double, bool>({{10, 10, 0, true},
                                                      {10.000001, 10, 0, false},
                                                      {11, 20, 10, true},
                                                      {11.000001, 20, 10, false},
                                                      {3.63, 9, 3.3, true},
                                                      {10.5, 10, 10, false},
                                                      {0, 0, 5, true},
                                                      {1e-9, 0, 5, false},
                                                      {-1, 0, 0, false}}));
    CHECK(status_of(value, target, measured) == (passes ? BudgetStatus::pass : BudgetStatus::fail));
}

TEST_CASE("samples that were dropped are reported") {
    Samples samples(2);
    for (const double value : {9.0, 1.0, double{NAN}, 2.0}) {
        samples.record(value);
    }
    CHECK((samples.size() == 2 && samples.total_recorded() == 4));
    const BudgetResult result = budget_check({.metric = Metric::max, .target = 2}, samples);
    CHECK((result && result.text.ends_with(" warmup=0 dropped=2\n")));
}

TEST_CASE("times are turned into the budget's unit") {
    Samples samples(4);
    samples.record(1500us);
    CHECK(budget_check({.unit = "ms"}, samples).after == 1.5);
    CHECK(budget_check({.unit = "us"}, samples).after == 1500);
    CHECK(budget_check({.unit = "MB"}, samples).status == BudgetStatus::no_samples);
    samples.clear();
    {
        const TimeIt timing(samples);
    }
    CHECK((samples.size() == 1 && samples.are_times()));
}

TEST_CASE("a budget's name picks a series of a run, after its warm-up and without its pauses") {
    Rig rig;
    std::vector<std::unique_ptr<char[]>> blocks;
    blocks.reserve(100);
    for (int frame = 1; frame <= 50; ++frame) {
        rig.frame([&] {
            PERFRING_COUNTER("draws", frame);
            span("a/b", [&] {
                blocks.push_back(std::make_unique<char[]>(1024));
                rig.work("c", frame == 25 || frame == 40 ? 40 : 4);
            });
            rig.profiler.set_gpu_time(rig.profiler.current_frame(), ms(2));
            PERFRING_WAIT("present");
            rig.pass(frame == 45 ? 20'000 : 6);
        });
    }
    const Capture& run = rig.settled();
    const auto after = [&](const char* name, Metric metric, const char* unit,
                           std::uint64_t warmup = 30) {
        return detail::check_run({name, metric, unit}, run, {.warmup = warmup}).result.after;
    };
    CHECK(after("frame", Metric::max, "ms") == 46);
    CHECK(after("busy", Metric::p50, "us") == 4000);
    CHECK(after("gpu", Metric::mean, "s") == 0.002);
    CHECK(after("span:a\\/b/c", Metric::max, "ms", 40) == 4);
    CHECK(after("allocs", Metric::max, "count") == 1);
    CHECK(after("allocs:frame-thread", Metric::min, "count") == 1);
    CHECK(after("counter:draws", Metric::min, "count") == 31);
    CHECK(after("tag:a/b", Metric::max, "KB") == 50);
    CHECK(must(after("heap", Metric::max, "B")) - must(after("heap", Metric::min, "B")) ==
          19 * 1024);
    CHECK(must(after("heap", Metric::max, "MB")) >
          must(after("heap:game", Metric::max, "MB")) + 30);
    CHECK((after("hitches", Metric::max, "count") == 1 &&
           after("hitches", Metric::max, "count", 0) == 2));
    CHECK(detail::check_run({"frame", Metric::max, "ms"}, run, {.warmup = 30}).result.count == 19);
    CHECK_FALSE((after("span:typo", Metric::max, "ms") || after("tag:typo", Metric::max, "B") ||
                 after("counter:typo", Metric::max, "count") || after("frame", Metric::max, "MB") ||
                 after("hitches", Metric::max, "count", 50)));
}

TEST_CASE("frames that have left the ring count as dropped") {
    Rig rig({.frames = 10});
    rig.frames(50, 10);
    const BudgetResult result =
        detail::check_run({"frame", Metric::max, "ms"}, rig.settled(), {.warmup = 15}).result;
    CHECK((result.count == 10 && result.dropped == 25));
}

TEST_CASE("a budget for stutter weighs hitches by the time that they lose") {
    const auto stutter_of = [](int hitches, double hitch_ms, std::uint64_t warmup = 0) {
        Rig rig({.budget_ms = 16});
        for (int hitch = 0; hitch < hitches; ++hitch) {
            rig.frames(49, 16);
            rig.frames(1, hitch_ms);
        }
        rig.frames(600 - 50 * hitches, 16);
        return detail::check_run({"stutter", Metric::max, "ms/s", 30}, rig.settled(),
                                 {.warmup = warmup})
            .result;
    };
    // 9 × 24 ms in 9.816 s, and 5 × 334 ms in 11.27 s.
    CHECK(must(stutter_of(9, 40).after) == Approx(22.004890));
    CHECK(stutter_of(9, 40));
    CHECK(must(stutter_of(5, 350).after) == Approx(148.181012));
    CHECK_FALSE(stutter_of(5, 350));
    // The first 100 frames have two of the hitches, which leaves 3 × 334 ms in 9.002 s.
    CHECK(must(stutter_of(5, 350, 100).after) == Approx(111.308598));
    CHECK(has(detail::series_error({"stutter", Metric::max, "ms"}), "must be ms/s"));
    CHECK(detail::is_timed({"stutter", Metric::max, "ms/s"}));
}
