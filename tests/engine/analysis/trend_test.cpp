#include "base/arithmetic.hpp"
#include "report/smoothness.hpp"
#include "support/rig.hpp"

#include <list>
#include <random>

namespace {

/// A game under vsync, whose `update_particles` takes as long as a function of the time says.
struct Particles : Rig {
    explicit Particles(int fps = 60)
        : Rig({.budget_ms = 1000.0 / fps}), refresh_ns(ms(1000.0 / fps)) {}

    template <class Cost>
    void play(double seconds, Cost cost_ms) {
        for (const std::uint64_t start_ns = now; now - start_ns < ms(seconds * 1000);) {
            frame([&] {
                span("update", [&] {
                    span("spawn", [&] { list.resize(list.size() + spawned); });
                    const double noise = 0.8 + 0.4 * static_cast<double>(random() % 1000) / 1000;
                    work("update_particles", cost_ms(detail::to_ms(now - start_ns) / 1000) * noise);
                });
                work("draw", 3);
                PERFRING_WAIT("present");
                now += refresh_ns - now % refresh_ns;
            });
        }
    }
    void play_steady(double seconds, double cost_ms) {
        play(seconds, [&](double) { return cost_ms; });
    }
    const std::vector<Trend>& trends() { return settled().summary().trends; }

    std::uint64_t refresh_ns;
    std::size_t spawned = 0;
    std::list<std::array<char, 64>> list;
    std::mt19937 random{1};
};

} // namespace

TEST_CASE("a list that is never cleared is a trend in its span, with the tag that grows") {
    Particles game;
    game.spawned = 5;
    game.play(100, [](double seconds) { return 2 + 0.27 * seconds; });
    REQUIRE(game.trends().size() == 1);
    const Trend& trend = game.capture.summary().trends[0];
    CHECK(game.capture.path_text(trend.path) == "update/update_particles");
    // The first and last points are means over intervals, of up to nine seconds.
    CHECK(detail::to_ms(trend.from_ns) == Approx(2.7).margin(1));
    CHECK(detail::to_ms(trend.to_ns) == Approx(27.5).margin(1.5));
    const std::string text = detail::describe_trend(game.capture, trend).text;
    INFO(text);
    CHECK(text.starts_with("update/update_particles keeps getting slower: from "));
    CHECK(has(text, "The heap tag \"spawn\" grows with it"));
}

TEST_CASE("vsync does not hide a trend, which is found soon after its thirtieth second") {
    Particles game;
    const auto cost_ms = [](double seconds) { return 1 + 0.05 * seconds; };
    game.play(29, cost_ms);
    CHECK(game.trends().empty());
    game.play(6, [&](double seconds) { return cost_ms(29 + seconds); });
    CHECK(game.trends().size() == 1);
    CHECK(game.capture.summary().over_budget == 0);
}

TEST_CASE("a trend may be slow, start late or curve upwards") {
    Particles game(30);
    SECTION("slow") {
        game.play(SLOW_BUILD ? 200 : 3000,
                  [](double seconds) { return 2 + seconds / (SLOW_BUILD ? 100 : 1500); });
    }
    SECTION("late") {
        game.play_steady(200, 2);
        game.play(40, [](double seconds) { return 2 + 0.1 * seconds; });
    }
    SECTION("curved") {
        game.play(90, [](double seconds) { return 1 + 0.002 * seconds * seconds; });
    }
    CHECK(game.trends().size() == 1);
}

TEST_CASE("a step up, a rise that levels off and a small rise are no trend") {
    Particles game;
    SECTION("a level change, with or without a section") {
        const bool has_sections = GENERATE(false, true);
        game.play_steady(GENERATE(20, 31.5, 100), 2);
        if (has_sections) {
            game.profiler.begin_section("caves");
        }
        for (int look = 0; look < 40; ++look) {
            game.play_steady(3, 9);
            CHECK(game.trends().empty());
        }
    }
    SECTION("levels off") {
        game.play(45, [](double seconds) { return 1 + 0.15 * seconds; });
        game.play_steady(30, 7.75);
    }
    SECTION("fills") {
        game.play(120, [](double seconds) { return 9 - 8 * std::exp(-seconds / 20); });
    }
    SECTION("under a millisecond") {
        game.play(60, [](double seconds) { return 0.2 + 0.015 * seconds; });
    }
    SECTION("under half") {
        game.play(60, [](double seconds) { return 7 + 0.05 * seconds; });
    }
    CHECK(game.trends().empty());
}

TEST_CASE("a trend is still reported after the level that had it ends") {
    Particles game;
    game.play(GENERATE(45, 46, 47), [](double seconds) { return 1 + 0.15 * seconds; });
    if (GENERATE(false, true)) {
        game.profiler.begin_section("menu");
    }
    game.play_steady(120, 0.5);
    CHECK(game.trends().size() == 1);
}
