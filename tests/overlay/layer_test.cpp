// The layer that keeps the overlay's drawing from frame to frame. These need a display.
#include "desktop.hpp"

namespace {

/// Draws until the figures and the graphs have caught up with the last frame.
std::vector<int> draw_settled(SdlGame& game) {
    for (int frame = 0; frame < 5; ++frame) {
        game.pass(300);
        game.overlay.draw();
    }
    return draw_afresh(game);
}

/// How many pixels differ by more than `tolerance` in their green.
int differences(const std::vector<int>& a, const std::vector<int>& b, int tolerance = 0) {
    REQUIRE(a.size() == b.size());
    int count = 0;
    for (std::size_t index = 0; index < a.size(); ++index) {
        count += std::abs((a[index] >> 8 & 0xFF) - (b[index] >> 8 & 0xFF)) > tolerance ? 1 : 0;
    }
    return count;
}

void play_with_hitches(SdlGame& game, bool draws) {
    for (int frame = 1; frame <= 150; ++frame) {
        game.frame([&] {
            game.work("update", frame % 60 == 0 ? 70 : 10 + frame % 7);
            if (draws) {
                game.overlay.draw();
            }
        });
    }
}

} // namespace

TEST_CASE("between refreshes the last picture is shown, and a key is answered at once") {
    SdlGame game;
    game.overlay.set_mode(OverlayMode::hud);
    game.frames(30, 16);
    const std::vector<int> before = draw_settled(game);
    game.frames(1, 100);
    CHECK(differences(draw_afresh(game), before) == 0);
    game.frames(2, 16);
    CHECK(differences(draw_afresh(game), before) > 50);

    CHECK(game.overlay.handle(key_event(SDL_KEYDOWN, SDLK_F3)));
    game.overlay.draw();
    CHECK(differences(draw_afresh(game), before) > 400'000);
}

TEST_CASE("painting only the rows that changed gives the same picture as painting all") {
    SdlGame game;
    const OverlayMode mode = GENERATE(OverlayMode::hud, OverlayMode::panel);
    game.overlay.set_mode(mode);
    play_with_hitches(game, true);
    const std::vector<int> in_steps = draw_settled(game);
    game.overlay.set_mode(mode == OverlayMode::hud ? OverlayMode::panel : OverlayMode::hud);
    CHECK(differences(draw_settled(game), in_steps) > 400'000);
    game.overlay.set_mode(mode);
    CHECK(differences(draw_settled(game), in_steps) == 0);
}

TEST_CASE("perfring's own rasteriser paints what OpenGL does") {
    const auto panel_on = [](const char* renderer) {
        const Variable name("force_gl_renderer", renderer);
        SdlGame game;
        game.overlay.set_mode(OverlayMode::panel);
        play_with_hitches(game, false);
        std::vector<int> pixels = draw_settled(game);
        REQUIRE(game.settled().details().gpu == renderer);
        return pixels;
    };
    // They may round the smoothed edge of a corner or a triangle differently.
    CHECK(differences(panel_on("llvmpipe"), panel_on("a GPU"), 24) < 200);
}
