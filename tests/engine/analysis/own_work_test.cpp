// Hitches that perfring itself caused, and those that only look so.
#include "report/headline.hpp"
#include "report/text_report.hpp"
#include "support/rig.hpp"

namespace {

/// Work, the overlay, and a wait for vsync at 60 Hz.
struct OverlaidGame : Rig {
    struct Times {
        double work_ms = 8;
        double overlay_ms = 0.1;
        double driver_ms = 0; ///< in the wait, before it can see a vsync
        double gpu_ms = 4;
    };

    OverlaidGame() : Rig({.budget_ms = 16.67}) {
        believe_evidence();
        play_healthy();
    }

    void play_healthy() {
        for (int frame = 0; frame < 60; ++frame) {
            play(Times());
        }
    }
    void play(const Times& times) {
        frame([&] {
            const std::uint64_t start = now;
            work("update", times.work_ms);
            {
                PERFRING_DETAIL_SCOPE("(perfring overlay)", profiler, Scope, open_site, 0);
                run(times.overlay_ms);
            }
            PERFRING_WAIT("present");
            sleep(times.driver_ms);
            now += VSYNC_NS - (now - start) % VSYNC_NS;
            profiler.set_gpu_time(profiler.current_frame(), ms(times.gpu_ms));
        });
    }

    static constexpr std::uint64_t VSYNC_NS = 16'666'667;
};

} // namespace

TEST_CASE("an overlay that makes the frame miss vsync owns up, though the wait grew more") {
    OverlaidGame game;
    game.play({.overlay_ms = 5, .driver_ms = 4.5});
    const Hitch& hitch = game.only_hitch();
    CHECK(hitch.origin == "perfring");
    CHECK(hitch.headline == "Not the game: perfring was drawing its overlay");
}

TEST_CASE("the overlay is not blamed for the game's GPU or for the game's larger growth") {
    OverlaidGame game;
    const auto [times, suspect] = GENERATE(
        std::pair(OverlaidGame::Times{.overlay_ms = 5, .driver_ms = 14, .gpu_ms = 18}, "present"),
        std::pair(OverlaidGame::Times{.work_ms = 33, .overlay_ms = 18}, "update"),
        std::pair(OverlaidGame::Times{.overlay_ms = 1, .driver_ms = 12}, "present"));
    game.play(times);
    CHECK(game.only_hitch().suspect == suspect);
    CHECK(game.only_hitch().origin != "perfring");
}

TEST_CASE("perfring's hitches are counted apart and listed last, however large") {
    OverlaidGame game;
    game.play({.overlay_ms = 80});
    game.play_healthy();
    game.play({.work_ms = 30});
    const Capture& capture = game.settled();
    REQUIRE(capture.summary().hitch_groups.size() == 2);
    CHECK(capture.summary().hitch_groups[0].origin == "game");
    CHECK(has(detail::finding(capture), "1 caused by perfring; worst 33.3 ms at 0:02"));
    CHECK(has(detail::text_report(capture), "perfring's own  (perfring overlay)"));
}
