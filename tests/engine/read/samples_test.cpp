// PERFRING_SAMPLES names a folder of real logs, which the project may not redistribute.
#include <perfring/bench.hpp>

#include "base/arithmetic.hpp"
#include "saved_text.hpp"

TEST_CASE("real logs give their known figures however they were saved") {
    const char* const folder = std::getenv("PERFRING_SAMPLES");
    if (folder == nullptr) {
        WARN("skipped: PERFRING_SAMPLES is not set");
        return;
    }
    struct Known {
        std::string file;
        ReadOptions options;
        std::uint64_t frames;
        std::array<double, 4> figures_ms;
    };
    const ReadOptions compositor{.process = "dwm.exe"};
    const std::array made = {16.3, 16.6, 16.6, 80.0};
    for (const Known& known : std::vector<Known>{
             {"presentmon-1.csv", compositor, 199, {16.675, 33.606, 285.850, 418.093}},
             {"presentmon-2.0.csv", compositor, 197, {16.678, 33.507, 285.911, 440.020}},
             {"presentmon-2.3.csv", compositor, 197, {16.675, 33.528, 285.850, 418.093}},
             {"capframex.csv", {}, 7285, {3.428, 3.782, 3.860, 8.211}},
             {"mangohud-sampled.csv", {}, 284, {16.675, 16.999, 18.496, 20.542}},
             {"mangohud-doom.csv", {}, 334, {28.549, 31.342, 89.547, 104.145}},
             {"chrome-hazel.json",
              {.frame_span = "Sandbox2D::OnUpdate"},
              347,
              {14.732, 22.043, 23.591, 89.046}},
             {"made/capframex.json", {}, 300, made},
             {"made/fraps.csv", {}, 300, made},
             {"made/unreal.csv", {}, 300, made},
             {"made/generated-frames.csv", {}, 300, made},
             {"made/generated-frames-v2.csv", {}, 300, made},
             {"made/chrome-instant.json", {}, 300, made},
             {"made/chrome-numbered.json", {}, 300, made},
             {"made/chrome-similar-names.json", {.frame_span = "Update"}, 300, made},
             {"made/afterburner.csv", {}, 121, {19, 21, 63, 63}}}) {
        INFO(known.file);
        const std::string text =
            (std::ostringstream() << std::ifstream(folder + ("/" + known.file)).rdbuf()).str();
        for (const std::string& saved :
             ways_to_save(replaced(text, '\r', ""), known.file.ends_with(".csv"))) {
            const ReadResult result = read_text(saved, known.options);
            const TimeStats& stats = result.capture.summary().frame;
            REQUIRE(times_of(result).size() == known.frames);
            const std::array figures = {stats.p50_ns, stats.p95_ns, stats.p99_ns, stats.max_ns};
            for (std::size_t index = 0; index < figures.size(); ++index) {
                CHECK(detail::to_ms(must(figures[index])) ==
                      Approx(known.figures_ms[index]).margin(0.00051).epsilon(0));
            }
            const RunSummary& run = result.capture.summary();
            CHECK((!run.beat && run.trends.empty()));
            if (known.file.starts_with("made/")) {
                const bool sampled = known.frames == 121;
                CHECK(detail::to_ms(run.duration_ns) == Approx(sampled ? 120'000 : 4953.4));
                CHECK(run.hitches == (sampled ? 0 : 1));
            }
            if (known.file.starts_with("mangohud")) {
                Times rows;
                for (const Hitch& hitch : result.capture.hitches()) {
                    if (hitch.kind != HitchKind::startup) {
                        rows.push_back(hitch.frame);
                    }
                }
                const bool sampled = known.file == "mangohud-sampled.csv";
                CHECK(rows == (sampled ? Times{} : Times{104, 139, 174, 209, 244, 264, 279, 314}));
                CHECK(result.warnings.size() == (sampled ? 1 : 0));
            }
        }
    }
}

TEST_CASE("a real fix that cut a game's stutter tenfold is found, and so is undoing it") {
    const char* const folder = std::getenv("PERFRING_SAMPLES");
    if (folder == nullptr) {
        WARN("skipped: PERFRING_SAMPLES is not set");
        return;
    }
    const auto runs_of = [&](const std::string& side) {
        std::vector<Capture> runs;
        for (const char run : std::string_view("12345")) {
            runs.push_back(
                read_file(folder + ("/flare/" + side + '-' + run + ".jsonl.gz")).capture);
        }
        return runs;
    };
    const std::vector<Capture> before = runs_of("before");
    const std::vector<Capture> after = runs_of("after");
    const std::string text = compare_runs(before, after, "").text;
    CHECK((text.starts_with("Stutter fell") && has(text.substr(0, text.find('\n')), "load_sound")));
    CHECK(compare_runs(after, before, "").difference.verdict == Verdict::slower);
}
