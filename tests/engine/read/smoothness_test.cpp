// Stutter, trends and pacing, in other tools' logs and through a trace.
#include <perfring/report.hpp>

#include "report/headline.hpp"
#include "report/smoothness.hpp"
#include "saved_text.hpp"

namespace {

/// How long frame `index` of a 60 fps cap is shown for at 144 Hz.
double beat_ms(int index) {
    return (std::ceil(2.4 * (index + 1) - 0.1) - std::ceil(2.4 * index - 0.1)) * 1000 / 144;
}

template <class Row>
ReadResult read_rows(std::string text, int count, Row row) {
    for (int index = 0; index < count; ++index) {
        text += row(index) + '\n';
    }
    return read_text(text);
}

Strings problems_in(const Capture& capture) {
    Strings texts;
    for (const detail::RunProblem& problem : detail::run_problems(capture)) {
        texts.push_back(problem.text);
    }
    return texts;
}

} // namespace

TEST_CASE("a beat in a log that has no busy time is probable, and has no hitches") {
    const ReadResult result =
        read_rows("frame_ms\n", 480, [](int index) { return std::to_string(beat_ms(index)); });
    CHECK(
        problems_in(result.capture).at(0).starts_with("Probably a 60 fps cap on a 144 Hz display"));
    CHECK(result.capture.hitches().empty());
    // This could as well be work that misses every other refresh.
    CHECK_FALSE(read_rows("frame_ms\n", 480,
                          [](int index) { return std::string(index % 2 == 0 ? "16.67" : "33.33"); })
                    .capture.summary()
                    .beat);
}

TEST_CASE("PresentMon's display times show a beat, and its animation error shows judder") {
    const std::string headings =
        "Application,MsBetweenPresents,MsCPUBusy,MsBetweenDisplayChange,MsAnimationError\n";
    const ReadResult beat = read_rows(headings, 480, [](int index) {
        return "a,16.667,5," + std::to_string(beat_ms(index)) + ',' +
               std::to_string(16.667 - beat_ms(index));
    });
    CHECK(problems_in(beat.capture) ==
          Strings{"A 60 fps cap on a 144 Hz display: frames alternate between 13.9 and 20.8 ms"});

    const ReadResult judder = read_rows(headings, 480, [](int index) {
        constexpr std::array ERRORS = {"0", "0", "0", "-12", "12"};
        return std::string("a,16.667,5,16.667,") + ERRORS[static_cast<std::size_t>(index) % 5];
    });
    REQUIRE(problems_in(judder.capture).size() == 1);
    CHECK(has(problems_in(judder.capture)[0], "in 40% of frames"));
}

TEST_CASE("an uncapped game whose frames are often dropped has no beat") {
    const ReadResult result =
        read_rows("Application,MsBetweenPresents,MsBetweenDisplayChange\n", 2000, [](int index) {
            return std::string(index % 5 % 2 == 1 ? "a,3.5,8.33" : "a,3.9,0");
        });
    CHECK_FALSE(result.capture.summary().beat);
}

TEST_CASE("a log that has no spans shows a period among other hitches, and a trend") {
    const ReadResult periodic = read_rows("frame_ms\n", 1000, [](int index) {
        return std::string(index % 99 == 50 || index == 700 || index == 870 ? "20" : "10");
    });
    // The two others each lengthen one gap by 1%.
    CHECK(periodic.capture.summary().hitch_groups.at(0).period_ns == ms(1000));

    const ReadResult rising =
        read_rows("frame_ms\n", 4000, [](int index) { return std::to_string(8 + index * 0.003); });
    CHECK(problems_in(rising.capture).at(0).starts_with("A frame's work keeps getting slower"));
}

TEST_CASE("a trace keeps a run's stutter, trends and pacing, however it was saved or ended") {
    const Scratch scratch;
    Capture live;
    {
        Rig rig({.trace_path = scratch.path()});
        rig.profiler.begin_section("caves");
        for (int index = 0; index < 2400; ++index) {
            rig.frame([&] {
                const double work_ms = 2 + index * 0.002;
                rig.profiler.set_game_time((index - (index % 4 == 0 ? 1 : 0)) / 60.0);
                rig.work("particles", index == 100 ? 70 : work_ms);
                PERFRING_WAIT("present");
                rig.pass((index < 600 ? beat_ms(index) : 1000.0 / 60) - work_ms);
            });
            if (index % 500 == 0) {
                rig.profiler.flush();
            }
        }
        rig.profiler.flush();
        live = rig.profiler.capture();
    }
    REQUIRE(has(detail::finding(live), "; a beat, judder and a trend"));
    const std::string streamed =
        (std::ostringstream() << std::ifstream(scratch.path()).rdbuf()).str();
    const std::string killed = streamed.substr(0, streamed.rfind("{\"kind\":\"summary\""));
    for (const std::string& text : {streamed, trace_of(live), killed}) {
        const ReadResult read = read_text(text);
        CHECK(read.error.empty());
        CHECK(problems_in(read.capture) == problems_in(live));
        CHECK(read.capture.summary().stutter.ms_per_s() == live.summary().stutter.ms_per_s());
        CHECK(read.capture.summary().sections.at(1).stutter.lost_ns ==
              live.summary().stutter.lost_ns);
    }
    CHECK_FALSE(read_text(streamed, {.first_frame = 1000}).capture.summary().beat);
}
