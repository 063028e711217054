// What is kept when there is too little room.
#include "screen.hpp"
#include "support/scratch.hpp"
#include "ui/draw/canvas.hpp"
#include "ui/draw/table.hpp"

#include <set>

TEST_CASE("text that is cut short never ends inside a number") {
    Screen screen(OverlayMode::off);
    std::set<std::string> seen;
    for (int width = 40; width < 200; ++width) {
        screen.instead = [&] {
            detail::Canvas(detail::main_foreground())
                .text_within({0, 0}, static_cast<float>(width), 0, "a.cpp:176 12.5 ms so far");
        };
        seen.insert(screen.read());
    }
    const auto was_seen = [&](const char* part) {
        return std::ranges::any_of(seen, [&](const std::string& text) { return has(text, part); });
    };
    for (const char* const whole : {"a.cpp:...", ":176...", "12.5..."}) {
        CHECK(was_seen(whole));
    }
    for (const char* const cut : {":1...", ":17...", " 1...", " 12..."}) {
        CHECK_FALSE(was_seen(cut));
    }
}

TEST_CASE("a narrow table leaves out minor columns first, and never the one that it is sorted by") {
    Screen screen(OverlayMode::off);
    constexpr std::array<detail::Column, 5> COLUMNS = {
        {{"name"}, {"minor", 5, true}, {"first", 5}, {"second", 5}, {"sorted", 5}}};
    detail::Table table(4);
    table.set_rows({{.name = "row", .cells = std::vector(4, detail::number_cell(1))}});
    const auto headings_at = [&](float width) {
        screen.instead = [&] {
            ImGui::SetNextWindowSize({width, 200});
            ImGui::Begin("table");
            table.draw("table", COLUMNS);
            ImGui::End();
        };
        std::string shown;
        for (const detail::Column& column : std::span(COLUMNS).subspan(1)) {
            shown += has(screen.read(), column.title) ? std::string(column.title) + " " : "";
        }
        return shown;
    };
    Strings steps;
    for (int width = 700; width > 120; width -= 10) {
        const std::string shown = headings_at(static_cast<float>(width));
        if (steps.empty() || steps.back() != shown) {
            steps.push_back(shown);
        }
    }
    CHECK(steps == Strings{"minor first second sorted ", "first second sorted ", "first sorted ",
                           "sorted "});
}

TEST_CASE("Save can be clicked at 640 by 480") {
    const Scratch scratch;
    Screen screen(OverlayMode::panel);
    ImGui::GetIO().DisplaySize = {640, 480};
    REQUIRE(configure_saving(screen.profiler, {.folder = scratch.folder}));
    screen.frames(30, 16);
    screen.read();
    screen.click({415, 27});
    screen.profiler.flush();
    CHECK(save_status(screen.profiler).saved == 1);
    CHECK_SHOWS(screen, "Saved a report");
}

TEST_CASE("the one-line HUD has p50, p95 and the last hitch, in two lines' height") {
    const Scratch scratch;
    const Variable layout("PERFRING_LAYOUT", scratch.with("hud_one_line=1\n"));
    Screen screen(OverlayMode::hud);
    screen.frames(30, 16);
    screen.frame([&] { screen.work("load", 71); });
    screen.frames(30, 16);
    CHECK_SHOWS(screen, "p50 16.0 p95 16.0 ms 71 ms load");
    float lowest = 0;
    for (const ImDrawList* const list : detail::lists_of(*ImGui::GetDrawData())) {
        for (const ImDrawVert& vertex : list->VtxBuffer) {
            lowest = std::max(lowest, vertex.pos.y);
        }
    }
    CHECK(lowest <= 3 * 13);
}
