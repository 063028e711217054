#include "report/headline.hpp"
#include "report/markup.hpp"
#include "report/picture/run_picture.hpp"
#include "report/suspects.hpp"
#include "report/text_report.hpp"
#include "support/rig.hpp"

#include <algorithm>
#include <random>
#include <utility>

using namespace perfring::detail;

namespace {

struct Picture : Drawing {
    explicit Picture(const Capture& capture, const std::string& font = find_font(),
                     const ReportStyle& wanted = {}, FrameRange chosen = {})
        : Drawing(font, wanted) {
        draw_run(*this, capture, chosen);
    }
    [[nodiscard]] std::string words() const {
        std::string all;
        for (const Shape& shape : shapes) {
            all += shape.text;
        }
        return all;
    }
    /// No label leaves the picture, or covers another label, a bar or a bar's triangle.
    void check_that_it_is_tidy() const {
        const auto is_bar = [](const Shape& shape) {
            return shape.form == Shape::Form::triangle ||
                   (shape.form == Shape::Form::box &&
                    (shape.colour == HITCH || shape.colour == IN_BUDGET ||
                     shape.colour == OVER_BUDGET));
        };
        const auto is_label = [](const Shape& shape) {
            return shape.form == Shape::Form::text || shape.form == Shape::Form::disc;
        };
        for (const Shape& shape : shapes) {
            const Area& area = shape.area;
            if (area.left < 0 || area.top < 0 || area.right > width || area.bottom > height) {
                FAIL("clipped: " << shape.text);
            }
            if (!is_label(shape)) {
                continue;
            }
            REQUIRE(area.height() >= SMALL_TEXT);
            for (const Shape& other : shapes) {
                // A badge's number comes right after its disc.
                const bool is_own_number = shape.form == Shape::Form::disc && &other == &shape + 1;
                if ((is_bar(other) || (is_label(other) && &other > &shape && !is_own_number)) &&
                    other.area.overlaps(
                        {area.left + 1, area.top + 2, area.right - 1, area.bottom})) {
                    FAIL('"' << shape.text << "\" at " << area.left << ", " << area.top
                             << " covers \"" << other.text << '"');
                }
            }
        }
    }
    [[nodiscard]] auto badges() const {
        return std::ranges::count(shapes, Shape::Form::disc, &Shape::form);
    }
};

Rgb pixel(const Image& image, int x, int y) {
    const std::uint8_t* const at = &image.rgb[static_cast<std::size_t>(y * image.width + x) * 3];
    return Rgb{at[0]} << 16U | Rgb{at[1]} << 8U | at[2];
}

} // namespace

TEST_CASE("every view of a short run gives the same figures and no NaN") {
    const auto [count, p50, max] = GENERATE(table<int, std::string, std::string>(
        {{0, "n/a", "n/a"}, {1, "n/a", "10.0"}, {19, "n/a", "10.0"}, {99, "10.0", "10.0"}}));
    Rig rig;
    rig.frames(count, 10);
    const Capture& run = rig.settled();
    const Picture picture(run);
    picture.check_that_it_is_tidy();
    CHECK(has(picture.words(), "p50 " + p50 + "p95 " + p50 + "p99 n/amax " + max));
    CHECK(has(markdown_of(run), "| " + p50 + " | " + p50 + " | n/a | " + max + " ms |"));
    CHECK(has(html_of(run), "[\"p95\",\"" + p50 + "\"],[\"p99\",\"n/a\"],[\"max\",\"" + max));
    CHECK_FALSE(has(svg_of(run) + text_report(run), "nan"));
}

TEST_CASE("a lone spike among very many frames is drawn and a clipped one prints its value") {
    Rig rig({.frames = 20'000});
    for (const double spike_ms : {6000, 40, 41, 42}) {
        rig.frames(4000, 10);
        rig.frames(1, spike_ms);
    }
    rig.frames(100, 10);
    const Picture picture(rig.settled());
    picture.check_that_it_is_tidy();
    CHECK(has(picture.words(), "16000.0 (untracked)"));
    const Image image = rasterise(picture);
    int spikes = 0;
    for (int x = 1; x < image.width; ++x) {
        spikes += pixel(image, x, 470) == HITCH && pixel(image, x - 1, 470) != HITCH ? 1 : 0;
    }
    CHECK(spikes == 4);
}

TEST_CASE("no label in a picture of any size covers a bar or another label, or is clipped") {
    std::mt19937_64 random(GENERATE(range(1U, SLOW_BUILD ? 9U : 61U)));
    Rig rig({.frames = 50 + random() % 900, .build = std::string(random() % 300, 'W')});
    const double usual_ms = std::array{0.2, 7.0, 16.0, 400.0}[random() % 4];
    const std::uint64_t rarity = std::array{3U, 12U, 60U, 400U}[random() % 4];
    const std::uint64_t longest_ms = std::array{30U, 900U, 9000U}[random() % 3];
    rig.repeat(static_cast<int>(30 + random() % 1500), [&] {
        const double time_ms =
            usual_ms + static_cast<double>(random() % rarity == 0 ? 20 + random() % longest_ms : 0);
        rig.work(std::string(1 + random() % 3 * 100, 'M'), time_ms);
        if (random() % 90 == 0) {
            PERFRING_MARK("wave");
        }
        rig.pass(random() % 500 == 0 ? 30'000 : 0);
    });
    const Capture& run = rig.settled();
    const std::uint64_t frame = 1 + random() % run.summary().frames;
    const std::uint64_t hitch =
        run.hitches().empty() ? 1 : run.hitches()[random() % run.hitches().size()].frame;
    for (const FrameRange chosen :
         {FrameRange{}, {frame, frame + random() % 300}, {hitch, hitch}}) {
        const ReportStyle style{.width = static_cast<int>(640 + random() % 3200),
                                .height = static_cast<int>(360 + random() % 1800),
                                .title = std::string(random() % 2 * random() % 200, 'W')};
        INFO(style.width << 'x' << style.height << ", from frame " << chosen.first);
        const Picture picture(run, find_font(), style, chosen);
        picture.check_that_it_is_tidy();
        // Each verdict has one in the graph, and one by its text.
        CHECK(std::cmp_equal(picture.badges(), 2 * PictureSubject(run, chosen).numbered.size()));
    }
}

TEST_CASE("an hour's run is drawn whole, though only its last frames are in memory") {
    Rig rig({.budget_ms = 1000, .frames = 20});
    rig.frames(1200, 900);
    rig.profiler.begin_section("loading", true);
    rig.frames(1, 5000);
    rig.profiler.begin_section("level");
    rig.frames(2800, 900);
    const Picture picture(rig.settled());
    picture.check_that_it_is_tidy();
    CHECK(has(picture.words(), "0:0015:0030:0045:00"));
    CHECK(has(picture.words(), "Before 59:47, each bar is the slowest frame of its stretch."));
    // The slow frame is no hitch, and came 30% of the way through the part on the left.
    const auto tallest = std::ranges::min(picture.shapes, {}, [](const Shape& shape) {
        return shape.form == Shape::Form::box && shape.colour == IN_BUDGET ? shape.area.top : 1e6F;
    });
    CHECK(tallest.area.left == Approx(130 + 0.3 * 707).margin(4));
}

TEST_CASE("a picture may be of a range of frames, or of one hitch") {
    Rig rig;
    for (const char* const name : {"save", "load"}) {
        rig.frames(200, 10);
        rig.frame([&] { rig.work(name, name[0] == 's' ? 90 : 50); });
    }
    rig.frames(30, 10);
    const Capture& run = rig.settled();
    const std::string range = Picture(run, find_font(), {}, {301, 410}).words();
    CHECK(range.starts_with("From 0:03 to 0:04, frames 301 to 410: 1 hitch; worst 50 ms at 0:04"));
    CHECK((has(range, "max 50.0") && !has(range, "save")));
    CHECK(Picture(run, find_font(), {}, {201, 201})
              .words()
              .starts_with("90 ms at 0:02: save was slow"));
    CHECK(has(Picture(run, find_font(), {}, {5, 50}).words(), "frames 5 to 50: no hitches"));
}

TEST_CASE("a small picture loses no spike, and a light one has no colour of the dark") {
    Rig rig({.frames = 5000});
    rig.frames(2000, 10);
    rig.frames(1, 60);
    rig.frames(2000, 10);
    const Picture picture(rig.settled(), find_font(), {640, 360, ColourScheme::light});
    const Image image = rasterise(picture);
    int in_spike = 0;
    for (int x = 0; x < image.width; ++x) {
        in_spike += pixel(image, x, 170) == in_scheme(HITCH, ColourScheme::light) ? 1 : 0;
    }
    CHECK(in_spike > 0);
    CHECK(pixel(image, 639, 359) == 0xFFFFFF);
    for (const Shape& shape : picture.shapes) {
        REQUIRE(in_scheme(shape.colour, ColourScheme::light) != shape.colour);
    }
}

TEST_CASE("text is anti-aliased with a font and still drawn without one") {
    const Picture picture(Capture(), GENERATE(find_font(), std::string()));
    const Image image = rasterise(picture);
    std::map<Rgb, int> shades;
    for (int index = 0; index < 400 * 110; ++index) {
        ++shades[pixel(image, index % 400, index / 400 + 20)];
    }
    CHECK(shades[TEXT] > 300);
    CHECK(shades.size() > 8);
}

TEST_CASE("a name stays text in the picture, the page and the summary") {
    const auto [name, in_svg, in_markdown] = GENERATE(table<std::string, std::string, std::string>({
        {"<script>", "&#60;script&#62;", "in <script>, "},
        {"%s%n & \"q\"", "%s%n &#38; &#34;q&#34;", "in %s%n & \"q\", "},
        {"a\nb\xFF", "a\\x0Ab\\xFF", "in a\\x0Ab\\xFF, "},
        {"``{{run}}", "``{{run}}", "- ``` Frame 31"},
        {"\xEF\xBF\xBF", "in \xEF\xBF\xBD", "- `Frame 31"},
    }));
    Rig rig({.build = name});
    rig.frames(30, 10);
    rig.frame([&, &text = name] { rig.work(text, 50); });
    const Capture& run = rig.settled();
    CHECK(has(svg_of(run), in_svg));
    CHECK(has(markdown_of(run), in_markdown));
    CHECK(std::ranges::count(html_of(run), '<') == std::ranges::count(html_of(Capture()), '<'));
}

TEST_CASE("the page gets each colour from the palette") {
    const std::string page = html_of(Capture());
    for (const Rgb colour : {SURFACE, RAISED, TEXT, LABEL, GRID, SELECTED, HITCH, ACCENT}) {
        const std::size_t first = page.find(colour_text(colour));
        CHECK((first != std::string::npos && first == page.rfind(colour_text(colour))));
    }
}

TEST_CASE("the suspects of several runs are matched by name, whatever their path ids") {
    SuspectTotals suspects;
    for (const Strings& stutters : {Strings{"save", "load"}, Strings{"load", "load"}}) {
        Rig rig;
        for (const std::string& name : stutters) {
            rig.frames(30, 10);
            rig.frame([&] { rig.work(name, 50); });
        }
        rig.frames(30, 10);
        suspects.add(rig.settled());
    }
    const std::vector<SuspectTotal> ranked = suspects.ranked();
    REQUIRE(ranked.size() == 2);
    CHECK((ranked[0].text == "load" && ranked[0].count == 3 && ranked[0].runs == 2));
    CHECK((ranked[1].text == "save" && ranked[1].count == 1 && ranked[1].runs == 1));
}

TEST_CASE("a time in a file's name is in UTC, to the second") {
    CHECK(utc_text(1'709'251'199, TimeStyle::file_name) == "2024-02-29-235959");
    CHECK(utc_text(UINT64_MAX) == "9999-12-31 23:59:59");
}

TEST_CASE("a run's details leave out what is not known") {
    CHECK(details_text({}).empty());
    CHECK(details_text({.program = "game",
                        .cpu = "C",
                        .os = "O",
                        .width = 8,
                        .height = 6,
                        .started_unix_s = 1'709'251'199}) ==
          "game · C, O · 8 × 6 · 2024-02-29 23:59 UTC");
}
