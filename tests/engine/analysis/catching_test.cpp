#include "recorder/extensions.hpp"
#include "support/rig.hpp"

#include <random>
#include <tuple>

TEST_CASE("over budget means over 1.05 times it") {
    Rig rig({.budget_ms = 10});
    rig.frames(1, 10.5);
    CHECK(rig.last().status == FrameStatus::in_budget);
    rig.frames(1, 10.500001);
    CHECK(rig.last().status == FrameStatus::over_budget);
    CHECK_FALSE(rig.last().budget_inferred);
}

TEST_CASE("a budget is inferred from a section's first 120 frames if they are steady") {
    const auto inferred = [](std::initializer_list<double> pattern) {
        Rig rig;
        for (int round = 0; round < 30; ++round) {
            for (const double time_ms : pattern) {
                rig.frames(1, time_ms);
            }
        }
        rig.frames(60, 100);
        CHECK(rig.last().budget_inferred);
        return rig.last().budget_ns;
    };
    CHECK(inferred({33, 33, 33, 33}) == ms(33));
    CHECK(inferred({9, 10, 11, 50}) == ms(10));
    CHECK(inferred({8.9, 10, 11, 50}) == ms(16.67));
    CHECK(inferred({9, 10, 11.1, 50}) == ms(16.67));
    CHECK(inferred({4, 4, 4, 4}) == ms(4));
    CHECK(inferred({3.9, 3.9, 3.9, 3.9}) == ms(16.67));
}

TEST_CASE("an inferred budget snaps to a whole number of refreshes, if it is near one") {
    const auto inferred_at_100_hz = [](double time_ms) {
        Rig rig;
        detail::set_refresh_rate(rig.profiler, 100);
        rig.frames(130, time_ms);
        return rig.last().budget_ns;
    };
    CHECK(inferred_at_100_hz(9) == ms(10));
    CHECK(inferred_at_100_hz(21) == ms(20));
    CHECK(inferred_at_100_hz(14) == ms(14));
}

TEST_CASE("a menu does not set the budget for the game") {
    const auto [menu_ms, game_ms] = GENERATE(std::pair(5.0, 16.0), std::pair(33.0, 16.0));
    Rig rig;
    rig.frames(200, menu_ms);
    rig.frames(110, game_ms);
    CHECK(rig.last().budget_ns == ms(menu_ms));
    rig.frames(45, game_ms);
    CHECK(rig.last().budget_ns == ms(game_ms));
    CHECK(rig.settled().summary().slowdowns == (game_ms > menu_ms ? 1 : 0));
}

TEST_CASE("a stall ten frames into a section is a hitch") {
    Rig rig;
    rig.frames(50, 10);
    rig.profiler.begin_section("level 2");
    const int before = GENERATE(0, 10);
    rig.frames(before, 16);
    rig.frame([&] { rig.work("load", 300); });
    rig.frames(30, 16);
    CHECK(rig.only_hitch().kind == HitchKind::hitch);
    CHECK(rig.only_hitch().suspect == "load");
    CHECK(rig.only_hitch().typical_ns == ms(before != 0 ? 16 : 16.67));
}

TEST_CASE("a stall in a run's first 20 frames is start-up, and is listed apart") {
    Rig rig;
    int calls = 0;
    rig.profiler.on_hitch([&](const Hitch&) { ++calls; });
    rig.frame([&] { rig.work("compile", 300); });
    rig.frames(40, 16);
    CHECK(rig.only_hitch().kind == HitchKind::startup);
    CHECK(rig.only_hitch().suspect == "compile");
    const RunSummary& summary = rig.capture.summary();
    CHECK(std::tuple(summary.startup_hitches, summary.hitches, calls) == std::tuple(1U, 0U, 0));
    CHECK(summary.hitch_groups.empty());
    CHECK(has(markdown_of(rig.capture), "no hitches in 940 ms; 1 at start-up left out"));
}

TEST_CASE("a hitch is over budget and 1.4 times typical once there are 20 frames") {
    const auto status = [](const Config& config, int before, double time_ms) {
        Rig rig(config);
        rig.frames(before, 20);
        rig.frames(1, time_ms);
        return rig.last().status;
    };
    CHECK(status({.budget_ms = 20}, 20, 28) == FrameStatus::hitch);
    CHECK(status({.budget_ms = 20}, 20, 27.999) == FrameStatus::over_budget);
    CHECK(status({.budget_ms = 20}, 19, 59.999) == FrameStatus::over_budget);
    CHECK(status({.budget_ms = 20}, 19, 60) == FrameStatus::hitch);
    CHECK(status({.budget_ms = 100}, 20, 90) == FrameStatus::in_budget);
    CHECK(status({.budget_ms = 20, .hitch_factor = 3}, 20, 59) == FrameStatus::over_budget);
}

TEST_CASE("100000 frames of jitter give no hitch and one missed vsync gives one") {
    const double period_ms = 1000 / GENERATE(30.0, 60.0, 144.0);
    const bool inferred = GENERATE(true, false);
    Rig rig({.budget_ms = inferred ? 0 : period_ms});
    std::mt19937_64 random(3);
    const auto jittery = [&] {
        rig.run(period_ms * (0.9 + static_cast<double>(random() % 2001) / 10'000));
    };
    rig.repeat(SLOW_BUILD ? 5000 : 100'000, jittery);
    CHECK(rig.settled().summary().hitches + rig.capture.summary().slowdowns == 0);
    rig.frames(1, 2 * period_ms);
    rig.repeat(100, jittery);
    CHECK(rig.only_hitch().frame_ns == ms(2 * period_ms));
}

TEST_CASE("slow frames in a row are one hitch that is numbered and explained by the worst") {
    Rig rig;
    rig.frames(50, 10);
    rig.frame([&] { rig.work("first", 30); });
    rig.frame([&] { rig.work("worst", 90); });
    rig.frame([&] { rig.work("third", 20); });
    rig.frames(5, 10);
    const Hitch& hitch = rig.only_hitch();
    CHECK(std::tuple(hitch.frame, hitch.first_frame, hitch.frame_count) ==
          std::tuple(52U, 51U, 3U));
    CHECK(hitch.lost_ns == ms(110));
    CHECK(hitch.explained_frame == 52);
    CHECK(hitch.text ==
          "Frame 52 took 90.0 ms (typical 10.0), the worst of 3 in a row from frame 51: "
          "+90.0 ms in worst, cause unknown; 1 call, typical 0");
    std::vector<std::uint64_t> kept;
    for (const FrameRecord& frame : hitch.frames) {
        kept.push_back(frame.frame);
    }
    CHECK(kept == std::vector<std::uint64_t>{49, 50, 51, 52, 54, 55});
}

TEST_CASE("a worst frame that only catches up is passed over for the first") {
    Rig rig;
    const auto tick = [&](int count) {
        for (; count > 0; --count) {
            rig.work("tick", 10);
        }
    };
    rig.repeat(50, [&] { tick(1); });
    rig.frame([&] {
        tick(1);
        rig.work("save", 25);
    });
    rig.frame([&] { tick(4); });
    const Hitch& hitch = rig.only_hitch();
    CHECK(std::tuple(hitch.frame, hitch.explained_frame, hitch.suspect) ==
          std::tuple(52U, 51U, "save"));
}

TEST_CASE("thirty in a row are one slowdown and typical starts afresh") {
    Rig rig({.budget_ms = 10});
    rig.frames(120, 10);
    rig.frames(29, 30);
    rig.frames(120, 10);
    CHECK(rig.only_hitch().kind == HitchKind::hitch);
    rig.repeat(60, [&] { rig.work("crowd", 30); });
    CHECK(rig.last().typical_ns == ms(30));
    rig.frame([&] {
        rig.work("crowd", 30);
        rig.work("spike", 20);
    });
    const Capture& capture = rig.settled();
    REQUIRE(capture.hitches().size() == 3);
    CHECK(capture.hitches()[1].kind == HitchKind::slowdown);
    CHECK(capture.hitches()[1].suspect == "crowd");
    CHECK(capture.hitches()[2].suspect == "spike");
    CHECK(capture.summary().slowdowns == 1);
}

TEST_CASE("a section has figures and a typical of its own") {
    Rig rig;
    rig.profiler.begin_section("menu");
    rig.frames(50, 5);
    rig.profiler.begin_section("loading", true);
    rig.frames(30, 10);
    rig.frames(1, 900);
    CHECK(rig.last().status == FrameStatus::expected_slow);
    rig.profiler.begin_section("level 2");
    rig.frames(50, 33);
    CHECK(rig.last().typical_ns == ms(33));
    CHECK(rig.last().budget_ns == ms(33));
    const RunSummary& summary = rig.settled().summary();
    CHECK(summary.hitches + summary.over_budget == 0);
    REQUIRE(summary.sections.size() == 4);
    CHECK(summary.sections[1].name == "menu");
    CHECK(summary.sections[1].frame.p50_ns == ms(5));
    CHECK(summary.sections[2].frame.max_ns == ms(900));
}

TEST_CASE("a stopped process and a reset counter are each one pause") {
    const bool reset = GENERATE(false, true);
    Rig rig({.budget_ms = 10});
    int calls = 0;
    rig.profiler.on_hitch([&](const Hitch&) { ++calls; });
    rig.pass(3'600'000);
    rig.frames(50, 10);
    rig.frame([&] {
        PERFRING_SPAN("breakpoint");
        rig.now = reset ? 0 : rig.now + ms(30'000);
    });
    rig.frames(50, 10);
    CHECK(rig.only_hitch().kind == HitchKind::pause);
    const RunSummary& summary = rig.capture.summary();
    CHECK(std::tuple(summary.pauses, summary.hitches, summary.over_budget) ==
          std::tuple(1U, 0U, 0U));
    CHECK(summary.frame.count == 100);
    CHECK(summary.frame.max_ns == ms(10));
    CHECK(summary.hitch_groups.empty());
    CHECK(calls == 0);
}

TEST_CASE("a frame thread stuck for 30 s in a live process is a hitch") {
    Rig rig;
    rig.frames(50, 10);
    rig.frame([&] {
        rig.work("deadlock", 30'000);
        for (int beat = 0; beat < 59; ++beat) {
            recorder_of(rig.profiler)->heartbeat().beat();
        }
    });
    CHECK(rig.only_hitch().kind == HitchKind::hitch);
    CHECK(rig.only_hitch().suspect == "deadlock");
}

TEST_CASE("a hitch is announced once it has settled by GPU time or frames or time") {
    const auto frames_until_announced = [](double time_ms, bool with_gpu) {
        Rig rig({.budget_ms = time_ms});
        int calls = 0;
        rig.profiler.on_hitch([&](const Hitch& hitch) { calls += hitch.frame == 31 ? 1 : 100; });
        int frames = -31;
        for (; calls == 0 && frames < 20; ++frames) {
            if (with_gpu) {
                rig.profiler.set_gpu_time(rig.profiler.current_frame(), 1);
            }
            rig.frames(1, frames == -1 ? time_ms * 3 : time_ms);
        }
        rig.frames(20, time_ms);
        rig.profiler.flush();
        CHECK(calls == 1);
        return frames;
    };
    // It takes the next frame to show that the hitch is over.
    CHECK(frames_until_announced(5, true) == 1);
    CHECK(frames_until_announced(5, false) == 1 + 8);
    CHECK(frames_until_announced(50, false) == 1 + 2);
}

TEST_CASE("a callback may capture or throw or call back in") {
    Rig rig;
    std::size_t seen = 0;
    rig.profiler.on_hitch([&](const Hitch&) {
        rig.profiler.flush();
        rig.profiler.end_frame();
        seen = rig.profiler.capture().hitches().size();
        throw std::runtime_error("the game's own");
    });
    rig.frames(30, 10);
    rig.frames(1, 50);
    CHECK_THROWS_AS(rig.profiler.flush(), std::runtime_error);
    CHECK(seen == 1);
    rig.frames(1, 10);
    CHECK(rig.last().frame == 32);
}

TEST_CASE("a slow callback is not told of the hitch that it made") {
    Rig rig;
    int calls = 0;
    rig.profiler.on_hitch([&](const Hitch&) {
        ++calls;
        rig.work("save a picture", 30);
    });
    rig.frames(30, 10);
    rig.frames(1, 50);
    rig.frames(100, 10);
    CHECK(calls == 1);
    REQUIRE(rig.settled().hitches().size() == 2);
    CHECK(rig.capture.hitches()[1].suspect == "(on_hitch)/save a picture");
}

TEST_CASE("a load that starts and ends inside one frame is expected to be slow") {
    Rig rig;
    rig.profiler.begin_section("play");
    rig.frames(50, 10);
    rig.frame([&] {
        rig.profiler.begin_section("loading", true);
        rig.run(3000);
        rig.profiler.begin_section("play");
    });
    CHECK(rig.last().status == FrameStatus::expected_slow);
    rig.frames(1, 10);
    CHECK(rig.settled().summary().sections[1].frame.count == 51);
    CHECK(rig.capture.hitches().empty());
}

TEST_CASE("neither a hitch nor a GPU time carries across a discarded frame") {
    Rig rig;
    rig.frames(50, 10);
    rig.frame([&] { rig.work("save", 30); });
    rig.frame([&] {
        rig.profiler.set_gpu_time(rig.profiler.current_frame(), ms(99));
        rig.profiler.discard_frame();
    });
    rig.frame([&] { rig.work("upload", 300); });
    rig.profiler.set_gpu_time(rig.last().frame, ms(5));
    REQUIRE(rig.settled().hitches().size() == 2);
    CHECK(rig.capture.hitches()[1].suspect == "upload");
    CHECK(rig.last().times.gpu_ns == ms(5));
    CHECK(rig.said.empty());
}
