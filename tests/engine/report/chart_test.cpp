#include "report/chart.hpp"
#include "report/figures.hpp"
#include "report/text_report.hpp"
#include "report/words.hpp"
#include "support/rig.hpp"

using namespace detail;

TEST_CASE("a lone spike survives zooming out") {
    const std::size_t items = GENERATE(1U, 120U, 601U, 200'000U);
    const float width = GENERATE(1.0F, 261.0F, 1003.5F);
    const Columns columns(items, 600, width);
    for (const std::size_t spike : {std::size_t{0}, items / 3, items - 1}) {
        const std::size_t column = columns.column_of(spike);
        CHECK(columns.tallest(column, [&](std::size_t item) { return item == spike; }) == spike);
        CHECK(columns.left(column + 1) >= columns.left(column) + 1);
    }
    CHECK(columns.first_item(0) == 0);
    CHECK(columns.first_item(columns.size()) == items);
}

TEST_CASE("the column under a pixel is the one that is drawn there") {
    const Columns columns(600, 600, GENERATE(250.0F, 600.0F, 1003.0F, 2111.0F));
    for (std::size_t column = 0; column < columns.size(); ++column) {
        REQUIRE(columns.column_at(columns.left(column)) == column);
        REQUIRE(columns.column_at(columns.left(column + 1) - 0.5F) == column);
    }
    CHECK(columns.column_at(-50) == 0);
    CHECK(columns.column_at(1e30F) == columns.size() - 1);
}

TEST_CASE("an axis does not rescale for a wobble") {
    SteadyAxis axis;
    CHECK(axis.fit(39) == 40);
    CHECK(axis.fit(41) == 50);
    CHECK(axis.fit(39) == 50);
    CHECK(axis.fit(9) == 10);
    CHECK(SteadyAxis().fit(0) == 1);
}

TEST_CASE("a path that did not run counts as 0 in its figures") {
    Rig rig({.budget_ms = 100});
    for (int frame = 0; frame < 40; ++frame) {
        rig.frame([&] {
            if (frame % 4 == 0) {
                rig.work("sometimes", 8);
            }
        });
    }
    const Capture& capture = rig.settled();
    const std::vector<PathFigures> figures = path_figures(capture.frames(), capture.paths().size());
    REQUIRE(figures.size() == 1);
    CHECK(figures[0].total.p50_ns == 0U);
    CHECK(figures[0].total.p95_ns == ms(8));
    CHECK(figures[0].calls == 0.25);
    CHECK(compare_with_typical(capture, capture.frames()[36]).has_typical);
    CHECK_FALSE(compare_with_typical(capture, capture.frames()[16]).has_typical);
}

TEST_CASE("a group's pattern is put in words") {
    Line text;
    write_pattern(text, {.lost_ns = ms(210), .cause = "io", .period_ns = ms(5020)});
    CHECK(text.view() == "disk, 210 ms lost, every 5.0 s");
    CHECK(cause_word("a later cause") == "a later cause");
}
