#include "screen.hpp"
#include "support/given_sites.hpp"

#include <algorithm>
#include <cstring>

namespace {

// Where things are in ImGui's own 13-pixel font.
const ImVec2 FREEZE(50, 27);
const ImVec2 FREEZE_ON_HITCH(100, 27);
const ImVec2 PREVIOUS_HITCH(260, 27);
const ImVec2 NEXT_HITCH(330, 27);
const ImVec2 BUDGET(455, 27);
const ImVec2 SPANS(110, 187);
const ImVec2 FUNCTIONS(175, 187);
const ImVec2 HEAP(245, 187);
const ImVec2 COUNTERS(305, 187);
const ImVec2 DISTRIBUTION(395, 187);
const ImVec2 STATS(480, 187);
const ImVec2 BUDGETS(555, 187);
const ImVec2 FILTER(60, 211);
const ImVec2 SNAPSHOT(260, 284);
const ImVec2 FIRST_TAG(27, 324);
const ImVec2 WHOLE_RUN(275, 50);
const ImVec2 COPY(910, 207);

/// Of a frame among 600.
ImVec2 bar(int index) {
    return {19 + static_cast<float>(index) * 869 / 600, 147};
}

/// 600 frames of 16 ms, with hitches at frames 200 and 400.
struct Played : Screen {
    Played() : Screen(OverlayMode::panel) {
        believe_evidence();
        play(199);
        play(1, "pathfind", 30);
        play(199);
        play(1, "load_chunk", 60);
        play(200);
        read();
    }

    void play(int count, std::string_view extra = "ai", double extra_ms = 0) {
        repeat(count, [&] {
            PERFRING_PHASE("update");
            PERFRING_COUNTER("enemies", 1234);
            work("ai", 16);
            work(extra, extra_ms);
        });
    }
};

} // namespace

TEST_CASE("the panel opens on the worst hitch after the ring has turned over") {
    Played screen;
    screen.play(700);
    CHECK_SHOWS(screen, "Frame 400 took 76.0 ms (typical 16.0): +60.0 ms in update/load_chunk");
    CHECK_SHOWS(screen, "load_chunk 60.0 ms");
    CHECK_SHOWS(screen, "+60.00");
    CHECK_SHOWS(screen, "2 hitches in");
}

TEST_CASE("a click on a bar selects its frame and freezes while recording goes on") {
    Played screen;
    screen.click(bar(99));
    CHECK_SHOWS(screen, "Frame 100 took 16.0 ms (typical 16.0), busy for 16.0: in budget");
    screen.play(700);
    CHECK_SHOWS(screen, "Frozen");
    CHECK_SHOWS(screen, "Last 600 frames, 2 over budget");
    screen.click(bar(201));
    CHECK_SHOWS(screen, "Frame 200 took 46.0 ms");
    screen.click(FREEZE);
    CHECK_SHOWS(screen, "Last 600 frames, 0 over budget");
}

TEST_CASE("a drag selects a range and gives its figures") {
    Played screen;
    screen.drag(bar(299), bar(99));
    CHECK_SHOWS(screen, "Frames 100 to 300, 1 over budget");
    CHECK_SHOWS(screen, "p99 16.0 max 46.0");
}

TEST_CASE("previous and next step through the hitches") {
    Played screen;
    screen.click(PREVIOUS_HITCH);
    screen.click(PREVIOUS_HITCH);
    CHECK_SHOWS(screen, "Frame 200 took");
    screen.click(NEXT_HITCH);
    CHECK_SHOWS(screen, "Frame 400 took");
}

TEST_CASE("freeze on hitch waits for a new one") {
    Played screen;
    screen.click(FREEZE_ON_HITCH);
    screen.click(SPANS);
    CHECK_FALSE(has(screen.read(), "Frozen"));
    screen.play(1, "spawn", 20);
    screen.play(10);
    CHECK_SHOWS(screen, "Frame 601 took 36.0 ms");
    CHECK_SHOWS(screen, "Frozen");
}

TEST_CASE("the wheel zooms the timeline at the cursor and a drag pans it") {
    Played screen;
    CHECK_SHOWS(screen, "ai 16.0 ms");
    detail::feed_position(ImGui::GetIO(), {800, 330});
    screen.draw();
    detail::feed_wheel(ImGui::GetIO(), 5);
    CHECK_FALSE(has(screen.read(), "ai 16.0 ms"));
    CHECK_SHOWS(screen, "Frozen");
    for (int pull = 0; pull < 5; ++pull) {
        screen.drag({400, 330}, {900, 330});
    }
    CHECK_SHOWS(screen, "ai 16.0 ms");
}

TEST_CASE("a budget typed with a point or a comma is used and junk is not") {
    Played screen;
    for (const char* typed : {"8,5", "fast", "-3"}) {
        screen.click(BUDGET);
        screen.type(typed);
        screen.play(1);
        CHECK(screen.last().budget_ns == ms(8.5));
    }
}

TEST_CASE("the spans tab filters and keeps a match's parents") {
    Played screen;
    screen.drag(bar(0), bar(599));
    screen.click(SPANS);
    CHECK_SHOWS(screen, "pathfind");
    screen.click(FILTER);
    screen.type("LOAD");
    CHECK_SHOWS(screen, "load_chunk");
    CHECK_SHOWS(screen, "60.00");
    CHECK_FALSE(has(screen.read(), "pathfind"));
}

TEST_CASE("the heap tab shows what grew since a snapshot") {
    Played screen;
    screen.click(HEAP);
    screen.click(SNAPSHOT);
    std::vector<char> texture;
    screen.frame([&] {
        PERFRING_ASSET("texture");
        texture.resize(3'355'444);
    });
    CHECK_SHOWS(screen, "texture");
    CHECK_SHOWS(screen, "+3.2 MB");
}

TEST_CASE("a tag opens into its sites, which show what they grew by since a snapshot") {
    const detail::TagId tag = detail::intern_tag({TagClass::asset, "texture"}, false);
    const auto list_of = [&](std::uint64_t frame, std::uint64_t bytes) {
        return std::make_shared<const detail::SiteList>(detail::SiteList{
            frame, {{.tag = tag, .site = {"load_atlas", "atlas.cpp", 31}, .live_bytes = bytes}}});
    };
    auto sites = list_of(1, 1U << 20U);
    GivenSites::give(sites);
    Played screen;
    std::vector<char> texture;
    screen.frame([&] {
        PERFRING_ASSET("texture");
        texture.resize(std::size_t{64} << 20U);
    });
    screen.click(HEAP);
    CHECK_FALSE(has(screen.read(), "load_atlas"));
    screen.click(FIRST_TAG);
    CHECK_SHOWS(screen, "load_atlas (atlas.cpp:31)");
    CHECK_SHOWS(screen, "~1.0 MB");
    screen.click(SNAPSHOT);
    sites = list_of(610, 6U << 20U);
    screen.play(20);
    CHECK_SHOWS(screen, "+5.0 MB");
}

TEST_CASE("the counters and distribution tabs have their figures") {
    Played screen;
    screen.click(COUNTERS);
    CHECK_SHOWS(screen, "1,234");
    screen.click(DISTRIBUTION);
    // 600 frames in 9,690 ms; the slowest six take 186 ms.
    CHECK_SHOWS(screen, "61.9 fps · 1% low 62.5 fps as 1000/p99, or 32.3 fps");
}

TEST_CASE("names are shown as text and never as formats or ids") {
    Screen screen(OverlayMode::panel);
    const Strings names = {"100% s", "%s%n", "a##1", "a##2", "a###x", "</script>"};
    screen.frame([&] {
        for (const std::string& name : names) {
            screen.work(name, 1);
        }
        screen.work("new\nline\xFF", 1);
    });
    screen.read();
    screen.click(SPANS);
    for (const std::string& name : names) {
        CHECK_SHOWS(screen, name);
    }
    CHECK_SHOWS(screen, "new\\x0Aline\\xFF");
}

TEST_CASE("every tab copes with few frames and any size and leaves the game's style alone") {
    const int frames = GENERATE(0, 1, 19, 99);
    Screen screen(OverlayMode::panel);
    const ImGuiStyle style = ImGui::GetStyle();
    screen.repeat(frames, [&] {
        PERFRING_COUNTER("huge", -1e308);
        screen.work("work", 0);
    });
    for (const ImVec2 tab : {SPANS, FUNCTIONS, HEAP, COUNTERS, DISTRIBUTION, bar(599)}) {
        ImGui::GetIO().DisplaySize = {1280, 720};
        screen.read();
        screen.click(tab);
        for (const ImVec2 size : {ImVec2(1280, 720), ImVec2(320, 180), ImVec2(1, 1)}) {
            ImGui::GetIO().DisplaySize = size;
            CHECK_FALSE(has(screen.read(), " nan"));
        }
    }
    CHECK(std::ranges::equal(std::as_bytes(std::span(style.Colors)),
                             std::as_bytes(std::span(ImGui::GetStyle().Colors))));
    CHECK(style.WindowPadding.x == ImGui::GetStyle().WindowPadding.x);
}

TEST_CASE("the Functions tab says what a game without stacks must link") {
    Played screen;
    screen.click(FUNCTIONS);
    CHECK_SHOWS(screen, "link perfring::stacks");
}

TEST_CASE("a panel that was closed while frozen opens on the present") {
    Played screen;
    screen.click(bar(99));
    screen.overlay.set_mode(OverlayMode::off);
    screen.play(1, "spawn", 200);
    screen.play(10);
    screen.overlay.set_mode(OverlayMode::panel);
    CHECK_SHOWS(screen, "Frame 601 took 216.0 ms");
}

TEST_CASE("resuming does not freeze again on a hitch that came meanwhile") {
    Played screen;
    screen.click(FREEZE_ON_HITCH);
    screen.click(FREEZE);
    screen.play(1, "spawn", 20);
    screen.play(10);
    screen.click(FREEZE);
    CHECK_FALSE(has(screen.read(), "Frozen"));
}

TEST_CASE("the panel shows named Stats, and budgets as they start to fail") {
    Screen screen(OverlayMode::panel, {.workload = "city"});
    Monotonic::Stats audio("audio %s");
    audio.record(std::chrono::microseconds(1250));
    screen.overlay.set_budgets(std::vector<Budget>{{"frame", Metric::max, "ms", 12, 0, "city"},
                                                   {"frame", Metric::max, "ms", 1, 0, "forest"}});
    screen.frames(30, 10);
    CHECK_SHOWS(screen, "Budgets");
    CHECK_FALSE(has(screen.read(), "failing"));
    screen.frames(1, 13);
    CHECK_SHOWS(screen, "Budgets: 1 failing");
    screen.click(STATS);
    CHECK_SHOWS(screen, "1.250");
    CHECK_SHOWS(screen, "audio %s");
    screen.click(BUDGETS);
    CHECK_SHOWS(screen, "FAIL");
}

TEST_CASE("the whole run has the hitches that have left the ring, and a click selects one") {
    Played screen;
    screen.play(3000);
    CHECK_FALSE(has(screen.read(), "0:10"));
    screen.click(WHOLE_RUN);
    CHECK_SHOWS(screen, "3,600 frames, 2 over budget");
    CHECK_SHOWS(screen, "0:10");
    // The first is 3.2 s into 57.7.
    screen.click({19 + 869 * 3.2F / 57.7F, 130});
    CHECK_SHOWS(screen, "Frame 200 took 46.0 ms");
}

TEST_CASE("Copy puts the whole verdict on the clipboard") {
    Played screen;
    screen.click(COPY);
    CHECK(screen.text.starts_with("76 ms at 0:06   load_chunk"));
    CHECK(
        has(screen.text, "\nFrame 400 took 76.0 ms (typical 16.0): +60.0 ms in update/load_chunk"));
    CHECK_SHOWS(screen, "Copied");
}

TEST_CASE("the HUD and the Heap tab give the same heap") {
    Played screen;
    const auto heap_shown = [&] {
        const std::string& text = screen.read();
        const std::size_t figure = text.find_first_of("0123456789", text.find(" heap "));
        return text.substr(figure, text.find('B', figure) - figure);
    };
    // So large that what the test itself allocates does not show.
    std::vector<char> texture;
    screen.frame([&] { texture.resize(std::size_t{200} << 20U); });
    screen.click(HEAP);
    const double in_tab = std::stod(heap_shown());
    CHECK_SHOWS(screen, "perfring's own");
    screen.overlay.set_mode(OverlayMode::hud);
    CHECK(std::stod(heap_shown()) == Approx(in_tab).margin(0.25));
    CHECK(in_tab >= 200);
}

TEST_CASE("a group's long list of hitches leaves the next group in view") {
    Played screen;
    for (int hitch = 0; hitch < 40; ++hitch) {
        screen.play(1, "load_chunk", 60);
        screen.play(30);
    }
    screen.read();
    // The first group takes two lines, and its list a quarter of the tab.
    screen.click({100, 362});
    CHECK_SHOWS(screen, "Frame 200 took 46.0 ms");
}

TEST_CASE("a panel opened by its key shows the HUD until it has copied a long history") {
    Screen screen(OverlayMode::hud);
    screen.repeat(600, [&] {
        for (int call = 0; call < 160; ++call) {
            screen.work("ray", 0.1);
        }
    });
    screen.overlay.next_mode();
    CHECK_FALSE(has(screen.read(), "Freeze"));
    const bool is_interrupted = GENERATE(false, true);
    if (is_interrupted) {
        screen.overlay.set_mode(OverlayMode::off);
        screen.overlay.set_mode(OverlayMode::panel);
    }
    for (int frame = 0; frame < 20 && !is_interrupted; ++frame) {
        screen.draw();
    }
    CHECK_SHOWS(screen, "Last 600 frames");
}

TEST_CASE("the panel leads with stutter, and explains judder until a frame is selected") {
    Played screen;
    // 90 ms lost in 9.69 s.
    CHECK_SHOWS(screen, "Stutter 9.2 ms/s (noticeable)");
    for (int frame = 0; frame < 300; ++frame) {
        screen.profiler.set_game_time(0.016 * (frame - frame % 2));
        screen.play(1);
    }
    CHECK_SHOWS(screen, "100% of frames");
    screen.click({100, 212});
    CHECK_SHOWS(screen, "Try: interpolate");
    screen.click(bar(99));
    CHECK_SHOWS(screen, "Frame 400 took");
}
