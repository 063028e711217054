// Games that use OpenGL in older ways, or beside an SDL_Renderer. These need a display.
#include "desktop.hpp"

#include <thread>

namespace {

/// The HUD's labels over a cleared window, which are the same from frame to frame.
std::vector<int> hud_pixels(SdlGame& game) {
    return draw_afresh(game, {10, 10, 110, 30});
}

bool is_dark(int pixel) {
    return (pixel & 0xFF) < 0x40;
}

} // namespace

TEST_CASE("the HUD is whole under an alpha test, which the game keeps") {
    SdlGame game;
    game.overlay.set_mode(OverlayMode::hud);
    const std::vector<int> plain = hud_pixels(game);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.99F);
    CHECK(hud_pixels(game) == plain);
    CHECK(glIsEnabled(GL_ALPHA_TEST) == GL_TRUE);
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("a game that picks its own texture names keeps its textures, and the HUD its font") {
    SdlGame game;
    game.overlay.set_mode(OverlayMode::hud);
    const std::vector<int> plain = hud_pixels(game);
    constexpr GLuint NAMES = 6;
    for (GLuint name = 1; name <= NAMES; ++name) {
        glBindTexture(GL_TEXTURE_2D, name);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &name);
        CHECK(hud_pixels(game) == plain);
    }
    for (GLuint name = 1; name <= NAMES; ++name) {
        GLuint texel = 0;
        glBindTexture(GL_TEXTURE_2D, name);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
        CHECK(texel == name);
    }
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("an OpenGL game whose window also has a renderer keeps its context and gets the HUD") {
    const Desktop desktop;
    SDL_Renderer* const renderer = make_renderer(desktop.window);
    REQUIRE(renderer != nullptr);
    REQUIRE(SDL_GL_MakeCurrent(desktop.window, desktop.context) == 0);
    Rig rig;
    {
        SdlOverlay overlay(rig.profiler, desktop.window, {.mode = OverlayMode::hud});
        const auto play = [&](int frames) {
            rig.repeat(frames, [&] {
                rig.run(16);
                REQUIRE(SDL_GL_GetCurrentContext() == desktop.context);
                glClearColor(0, 0, 1, 1);
                glClear(GL_COLOR_BUFFER_BIT);
                overlay.draw();
            });
            return must(rig.last().heap).live_bytes;
        };
        const std::uint64_t warm_bytes = play(130);
        CHECK(play(100) < warm_bytes + 100'000);
        int pixel = 0;
        glReadPixels(14, 701 - 40, 1, 1, GL_BGRA, GL_UNSIGNED_BYTE, &pixel);
        CHECK(is_dark(pixel));
    }
    CHECK(SDL_GL_GetCurrentContext() == desktop.context);
    SDL_DestroyRenderer(renderer);
}

TEST_CASE("a game that presents with a renderer may have a context of its own current") {
    const Desktop desktop;
    SDL_Renderer* const renderer = make_renderer(desktop.window);
    Rig rig;
    {
        SdlOverlay overlay(rig.profiler, desktop.window, {.mode = OverlayMode::hud});
        rig.repeat(5, [&] {
            SDL_RenderPresent(renderer);
            SDL_GL_MakeCurrent(desktop.window, desktop.context);
            SDL_SetRenderDrawColor(renderer, 0, 0, 255, 255);
            SDL_RenderClear(renderer);
            overlay.draw();
        });
        CHECK(rig.settled().details().gpu ==
              reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
        CHECK(is_dark(Picture::of(overlay).at(14, 40)));
    }
    SDL_DestroyRenderer(renderer);
}

TEST_CASE(
    "the thread that had the context leaves the overlay alone once another has destroyed it") {
    const Desktop desktop;
    Rig rig;
    auto overlay = std::make_unique<SdlOverlay>(rig.profiler, desktop.window);
    rig.repeat(2, [&] { overlay->draw(); });
    SDL_GL_MakeCurrent(desktop.window, nullptr);
    std::atomic<bool> is_gone = false;
    std::thread render_thread([&] {
        SDL_GL_MakeCurrent(desktop.window, desktop.context);
        for (int frame = 0; frame < 20; ++frame) {
            PERFRING_GPU_SPAN("scene");
            overlay->draw();
        }
        overlay.reset();
        SDL_GL_MakeCurrent(desktop.window, nullptr);
        is_gone = true;
    });
    // The sanitizers see a race in these frames, or a use of freed memory in the last.
    while (!is_gone) {
        rig.frames(1, 1);
    }
    render_thread.join();
    rig.frame([] { PERFRING_GPU_SPAN("too late"); });
    CHECK(rig.last().gpu_passes.empty());
}
