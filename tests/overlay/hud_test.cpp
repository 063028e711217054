#include "screen.hpp"

TEST_CASE("the HUD fills and then gives p50 and p95 of the last 120 frames") {
    Screen screen(OverlayMode::hud, {.budget_ms = 500});
    CHECK_SHOWS(screen, "filling 0/20");
    screen.frames(12, 400);
    CHECK_SHOWS(screen, "filling 12/20");
    for (int time_ms = 1; time_ms <= 120; ++time_ms) {
        screen.frames(1, time_ms / 2.0);
    }
    CHECK_SHOWS(screen, "p50 30.0 p95 57.0 max 60.0 ms 33 fps");
    CHECK_SHOWS(screen, "no hitches");
    CHECK_FALSE(has(screen.read(), "bound"));
}

TEST_CASE("the HUD has the last hitch and what the game is bound by") {
    Screen screen(OverlayMode::hud);
    screen.believe_evidence();
    screen.frames(30, 16);
    screen.frame([&] { span("stream", [&] { screen.work("load", 71); }); });
    screen.repeat(200, [&] {
        screen.run(16);
        screen.profiler.set_gpu_time(screen.profiler.current_frame(), ms(3));
    });
    CHECK_SHOWS(screen, "71 ms load , CPU 3 s ago");
    CHECK_SHOWS(screen, "CPU-bound");
}

TEST_CASE("the HUD takes no input") {
    Screen screen(OverlayMode::hud);
    screen.frames(30, 16);
    screen.click({60, 60});
    CHECK_FALSE(ImGui::GetIO().WantCaptureMouse);
    CHECK_FALSE(ImGui::GetIO().WantCaptureKeyboard);
}

TEST_CASE("once warm recording a frame and drawing the HUD allocate nothing") {
    Screen screen(OverlayMode::hud);
    const auto allocs_in = [&](int frames) {
        const std::uint64_t before = all_allocs();
        for (int frame = 0; frame < frames; ++frame) {
            screen.frame([&] {
                PERFRING_PHASE("update");
                PERFRING_COUNTER("count", frame);
                screen.work("ai", frame % 50 == 49 ? 80 : 16);
                screen.draw();
            });
        }
        return all_allocs() - before;
    };
    CHECK(allocs_in(300) > 0);
    CHECK(allocs_in(1000) == 0);
    CHECK(screen.settled().summary().hitches == 26);
}

TEST_CASE("with debug tools off there is only a notice and then nothing") {
    Screen screen(OverlayMode::hud);
    screen.frames(30, 16);
    screen.overlay.toggle_debug_tools();
    CHECK(screen.read() == " Debug tools are off. Shift+F3 turns them on.\n");
    for (int frame = 0; frame < 20; ++frame) {
        screen.draw();
    }
    CHECK(ImGui::GetDrawData()->TotalVtxCount == 0);
    screen.overlay.toggle_debug_tools();
    CHECK_SHOWS(screen, "p50 16.0");
}

TEST_CASE("keys are rebound whole or not at all") {
    constexpr std::int32_t F3 = 0x4000'003C;
    constexpr std::int32_t F5 = 0x4000'003E;
    constexpr std::uint16_t RIGHT_SHIFT = 0x2;
    constexpr std::uint16_t LEFT_CTRL = 0x40;
    constexpr std::uint16_t NUM_LOCK = 0x1000;
    detail::KeyBindings keys;
    CHECK(keys.find(F3, NUM_LOCK) == detail::Action::overlay);
    CHECK(keys.find(F3, RIGHT_SHIFT) == detail::Action::tools);
    CHECK_FALSE(keys.find(F3, LEFT_CTRL));
    for (const char* bad :
         {"overlay=F5,tools=Hyper+F5", "overlay=F5,panel=F6", "F5", "overlay=F5,tools=f5"}) {
        CHECK_FALSE(keys.rebind(bad).error.empty());
        CHECK_FALSE(keys.find(F5, 0));
    }
    CHECK(keys.rebind("Overlay = ctrl + f5, tools=none").error.empty());
    CHECK(keys.find(F5, LEFT_CTRL) == detail::Action::overlay);
    CHECK_FALSE(keys.find(F3, RIGHT_SHIFT));
}

TEST_CASE("bad keys in the environment are reported") {
    const Variable keys("PERFRING_KEYS", "overlay=F99");
    const Screen screen(OverlayMode::off);
    CHECK(screen.said == Strings{"bad-keys"});
    CHECK(has(screen.last_words, "PERFRING_KEYS was ignored: \"overlay=F99\""));
}
