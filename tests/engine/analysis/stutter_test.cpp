#include <perfring/report.hpp>

#include "report/headline.hpp"
#include "report/text_report.hpp"
#include "support/rig.hpp"

TEST_CASE("stutter is the time that hitches lost in each second of play") {
    Rig rig({.budget_ms = 16});
    for (int half = 0; half < 2; ++half) {
        rig.frames(199, 16);
        rig.frames(1, 66);
        rig.frames(100, 16);
    }
    CHECK(must(rig.settled().summary().stutter.ms_per_s()) == Approx(10.309).margin(0.0005));
    CHECK(detail::finding(rig.capture).starts_with("Stutter 10.3 ms/s (bad): 2 hitches in 9.7 s"));
}

TEST_CASE("under 5 ms a second is smooth, and 10 or more is bad") {
    const auto [lost_ms, words] =
        GENERATE(table<double, std::string>({{49.9, "4.9 ms/s (smooth)"},
                                             {50, "5.0 ms/s (noticeable)"},
                                             {99.9, "9.9 ms/s (noticeable)"},
                                             {100, "10.0 ms/s (bad)"}}));
    Rig rig({.budget_ms = 20});
    rig.frames(100, 20);
    rig.frames(1, 20 + lost_ms);
    rig.frames(393, 20);
    rig.frames(10, (120 - lost_ms) / 10);
    CHECK(has(detail::finding(rig.settled()), words));
}

TEST_CASE("stutter leaves out start-up, pauses and slow sections, and each section has its own") {
    Rig rig({.budget_ms = 10});
    rig.frames(1, 500);
    rig.frames(100, 10);
    rig.profiler.begin_section("loading", true);
    rig.frames(3, 900);
    rig.profiler.begin_section("caves");
    rig.frames(50, 10);
    rig.frames(1, 110);
    rig.frames(1, 60'000);
    rig.frames(39, 10);
    const RunSummary& run = rig.settled().summary();
    REQUIRE(run.sections.size() == 3);
    CHECK(run.sections[0].stutter.ms_per_s() == 0);
    CHECK_FALSE(run.sections[1].stutter.ms_per_s());
    CHECK(run.sections[2].stutter.ms_per_s() == 100);
    CHECK(run.stutter.ms_per_s() == 50);
    CHECK(has(detail::text_report(rig.capture), "100.0  100 ms   1.0 s  caves\n"));
}

TEST_CASE("a run that is all loading has no stutter figure") {
    Rig rig;
    rig.profiler.begin_section("loading", true);
    rig.frames(30, 100);
    CHECK(detail::finding(rig.settled()) == "No hitches in 3.0 s");
}

TEST_CASE("the table of most self time has the largest self time, and not the largest total") {
    Rig rig;
    rig.repeat(30, [&] {
        span("update", [&] {
            rig.run(2);
            rig.work("ai", 7);
        });
    });
    CHECK(has(detail::text_report(rig.settled()), " 2.0  update\n"));
}
