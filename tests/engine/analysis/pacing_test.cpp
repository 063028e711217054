#include "base/arithmetic.hpp"
#include "report/headline.hpp"
#include "report/smoothness.hpp"
#include "support/rig.hpp"

#include <random>

namespace {

/// A game on a display that shows a frame only at its next refresh.
struct Paced : Rig {
    explicit Paced(double display_hz) : Rig({.budget_ms = 0}), refresh_ms(1000 / display_hz) {}

    double uniform(double low, double high) {
        return low + (high - low) * static_cast<double>(random() % 10'000) / 10'000;
    }
    [[nodiscard]] double now_ms() const { return static_cast<double>(now.load()) / 1e6; }
    void wait_until(double at_ms) {
        PERFRING_WAIT("present");
        pass(std::max(at_ms - now_ms(), 0.0));
    }
    void wait_for_refresh() {
        wait_until(std::ceil(now_ms() / refresh_ms + 1e-6) * refresh_ms + uniform(0, jitter_ms));
    }
    void play_capped(int frames, double cap_fps, double work_ms = 4) {
        repeat(frames, [&] {
            work("update", work_ms);
            deadline_ms = std::max(deadline_ms + 1000 / cap_fps, now_ms());
            wait_until(deadline_ms + uniform(0, jitter_ms));
            wait_for_refresh();
        });
    }
    /// `step_ms` gives each frame's step in game time, from the length of the frame before.
    template <class Step>
    void play_steps(int frames, Step step_ms) {
        repeat(frames, [&] {
            game_ms += step_ms(now_ms() - std::exchange(last_start_ms, now_ms()));
            profiler.set_game_time(game_ms / 1000);
            work("update", refresh_ms / 4);
            wait_for_refresh();
        });
    }
    Strings problems() {
        Strings texts;
        for (const detail::RunProblem& problem : detail::run_problems(settled())) {
            texts.push_back(problem.text);
        }
        return texts;
    }

    double refresh_ms;
    double jitter_ms = 0;
    double deadline_ms = 0;
    double game_ms = 1e6;
    double last_start_ms = 0;
    std::mt19937 random{1};
};

} // namespace

TEST_CASE("a 60 fps cap on a 144 Hz display is one beat, and no hitches") {
    Paced game(144);
    game.jitter_ms = GENERATE(0, 0.8);
    game.play_capped(480, 60);
    CHECK(game.problems() ==
          Strings{"A 60 fps cap on a 144 Hz display: frames alternate between 13.9 and 20.8 ms"});
    CHECK(detail::finding(game.capture) ==
          "Stutter 0.0 ms/s (but uneven): no hitches in 8.0 s; a beat");
    CHECK(has(detail::run_problems(game.capture).at(0).advice, "such as 72 or 48 fps"));
}

TEST_CASE("a beat is found at other rates") {
    const auto [cap_fps, display_hz] = GENERATE(table<int, int>(
        {{60, 75}, {60, 90}, {60, 165}, {30, 144}, {100, 144}, {50, 60}, {120, 144}, {90, 240}}));
    Paced game(display_hz);
    game.jitter_ms = 0.3;
    game.play_capped(600, cap_fps, 1);
    const std::string rates =
        std::to_string(cap_fps) + " fps cap on " + std::to_string(display_hz) + " Hz";
    INFO(rates);
    CHECK(detail::beat_rates(must(game.settled().summary().beat)).view() == rates);
    // At 50 on 60, the pattern needs 25 frames to show.
    CHECK(game.capture.summary().hitches <= (display_hz - cap_fps == cap_fps / 5 ? 1 : 0));
}

TEST_CASE("a real hitch in a beat is still a hitch, and the only one") {
    Paced game(144);
    game.play_capped(300, 60);
    game.play_capped(1, 60, 60);
    game.play_capped(300, 60);
    CHECK(game.only_hitch().suspect == "update");
    CHECK(game.capture.summary().beat);
}

TEST_CASE("work that keeps just missing vsync is no beat") {
    Paced game(GENERATE(60, 144));
    game.profiler.set_budget_ms(game.refresh_ms);
    const bool is_regular = GENERATE(false, true);
    const bool is_gpu = GENERATE(false, true);
    int frame = 0;
    game.repeat(1200, [&] {
        const bool misses = is_regular ? ++frame % 4 == 0 : game.uniform(0, 1) < 0.3;
        const double work_ms = game.refresh_ms * (misses ? 1.05 : 0.9);
        if (is_gpu) {
            game.profiler.set_gpu_time(game.profiler.current_frame(), ms(work_ms));
            game.wait_until(game.now_ms() + work_ms);
        } else {
            game.work("update", work_ms);
        }
        game.wait_for_refresh();
    });
    CHECK_FALSE(game.settled().summary().beat);
    CHECK(game.capture.summary().hitches > 200);
}

TEST_CASE("refreshes that are missed at random while the game waits are hitches, and no beat") {
    Paced game(60);
    const double chance = GENERATE(0.1, 0.25);
    int missed = 0;
    game.frames(20, game.refresh_ms);
    game.repeat(SLOW_BUILD ? 3000 : 36'000, [&] {
        game.work("update", 4);
        const bool misses = game.uniform(0, 1) < chance;
        missed += misses ? 1 : 0;
        game.wait_until(game.now_ms() + (misses ? game.refresh_ms : 0));
        game.wait_for_refresh();
    });
    CHECK_FALSE(game.settled().summary().beat);
    CHECK(detail::to_ms(game.capture.summary().stutter.lost_ns) > missed * game.refresh_ms * 0.9);
}

TEST_CASE("a fixed step that runs 0 or 2 ticks in 38% of frames is judder") {
    Paced game(60);
    // The game's clock lies on the edge between two ticks, and jitter decides which side it is on.
    bool was_early = false;
    game.play_steps(1200, [&](double) {
        const bool is_early = game.uniform(0, 1) < 0.255;
        return game.refresh_ms *
               (1 + (is_early ? 1 : 0) - (std::exchange(was_early, is_early) ? 1 : 0));
    });
    const Judder judder = must(game.settled().summary().judder);
    CHECK(static_cast<double>(judder.frames) / static_cast<double>(judder.of_frames) ==
          Approx(0.38).margin(0.04));
    CHECK(detail::finding(game.capture) ==
          "Stutter 0.0 ms/s (but uneven): no hitches in 20.0 s; judder");
    CHECK(has(detail::run_problems(game.capture).at(0).advice, "interpolate"));
}

TEST_CASE("ticks at another rate than the display's are judder unless they are interpolated") {
    const auto [tick_hz, display_hz, is_judder] =
        GENERATE(table<double, double, bool>({{50, 60, true},
                                              {30, 60, true},
                                              {60, 144, true},
                                              {30, 144, true},
                                              {59, 60, false},
                                              {120, 60, false}}));
    const bool interpolates = GENERATE(false, true);
    Paced game(display_hz);
    double owed_ms = 1;
    game.play_steps(900, [&, tick_ms = 1000 / tick_hz](double last_ms) {
        const double ticks_ms = std::floor((owed_ms += last_ms) / tick_ms) * tick_ms;
        owed_ms -= ticks_ms;
        return interpolates ? last_ms : ticks_ms;
    });
    INFO(tick_hz << " on " << display_hz);
    CHECK(game.settled().summary().judder.has_value() == (is_judder && !interpolates));
}

TEST_CASE("a pause, slow motion, hit stops and a restart of the clock are no judder") {
    Paced game(60);
    const auto at_speed = [](double speed) {
        return [speed](double last_ms) { return last_ms * speed; };
    };
    int frame = 0;
    for (int round = 0; round < 5; ++round) {
        game.play_steps(100, at_speed(1));
        game.play_steps(200, at_speed(0));
        game.play_steps(130, at_speed(1));
        game.play_steps(250, at_speed(0.2));
        game.play_steps(250, [&](double) { return ++frame % 4 == 0 ? game.refresh_ms : 0; });
        game.play_steps(250, [&](double last_ms) { return ++frame % 30 < 4 ? 0 : last_ms; });
        game.play_steps(100, at_speed(4));
        game.game_ms = 0;
    }
    game.profiler.set_game_time(NAN);
    game.frames(1, game.refresh_ms);
    CHECK_FALSE(game.last().animation_error_ns);
    CHECK(game.problems().empty());
}

TEST_CASE("judder in one level of a long run is found") {
    Paced game(60);
    int frame = 0;
    game.play_steps(300, [&](double) { return ++frame % 2 * 2 * game.refresh_ms; });
    game.play_steps(9000, [](double last_ms) { return last_ms; });
    CHECK(game.settled().summary().judder);
}

TEST_CASE("an hour of healthy jitter has no trend, beat or judder") {
    const int fps = GENERATE(30, 60, 144);
    const bool has_vsync = GENERATE(false, true);
    Paced game(fps);
    game.jitter_ms = game.refresh_ms / 12;
    double scene = 0;
    double last_ms = game.refresh_ms;
    game.repeat(fps * (SLOW_BUILD ? 60 : 3600), [&] {
        const double start_ms = game.now_ms();
        game.profiler.set_game_time((game.game_ms += last_ms) / 1000);
        // The scene's cost wanders by about a tenth, and takes some ten seconds to change.
        scene += -scene / (10.0 * fps) + game.uniform(-0.08, 0.08) / std::sqrt(fps);
        game.work("update", game.refresh_ms * 0.3 * (1 + scene) * game.uniform(0.7, 1.3));
        game.work("draw", game.refresh_ms * (game.uniform(0, 1) < 0.001 ? 3 : 0.2));
        has_vsync ? game.wait_for_refresh()
                  : game.wait_until(start_ms + game.refresh_ms * game.uniform(0.85, 1.15));
        last_ms = game.now_ms() - start_ms;
    });
    CHECK(game.problems().empty());
}
