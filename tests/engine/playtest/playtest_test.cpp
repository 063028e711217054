#include "playtest/playtest_tables.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"

using namespace perfring::detail;

namespace {

/// Plays runs of ten seconds, and reads them back as `perfring report` does.
struct Testers : Scratch {
    /// Each of `faults` loses 40 ms, and a millisecond more than in the run before.
    void play(const std::string& build, std::uint64_t started_unix_s, const Strings& faults) {
        {
            Rig rig({.trace_path = path(), .build = build});
            rig.profiler.begin_section("caves");
            rig.profiler.set_state("weather", "rain");
            for (const std::string& name : faults) {
                rig.frames(30, 10);
                rig.frame([&] { rig.work(name, 50 + static_cast<double>(runs.size())); });
            }
            rig.frames(1000 - 35 * static_cast<int>(faults.size()), 10);
            saved_report = trace_of(rig.settled());
        }
        read(path(), started_unix_s);
    }
    PlaytestRun& read(const std::string& file, std::uint64_t started_unix_s) {
        const ReadResult result = read_file(file, {.keep = Keep::hitches});
        PlaytestRun& run = runs.emplace_back("run " + std::to_string(runs.size() + 1), result);
        run.details.started_unix_s = started_unix_s;
        examples.offer(runs.size(), run, result.capture);
        return run;
    }
    [[nodiscard]] Strings changes() const {
        Strings lines;
        for (const RankedSuspect& suspect : Playtest(runs, examples).suspects) {
            lines.push_back(suspect.text + ": " + suspect.change_text());
        }
        return lines;
    }

    std::vector<PlaytestRun> runs;
    WorstExamples examples{true};
    std::string saved_report;
};

} // namespace

TEST_CASE("a playtest ranks its suspects, and says which came or went with the latest build") {
    Testers testers;
    // The latest is told by when it was played, and not by its name or the order of the files.
    for (int run = 0; run < 5; ++run) {
        testers.play("alpha", 2000,
                     run == 0 ? Strings{"save", "load", "load", "rare"}
                              : Strings{"save", "load", "load"});
    }
    for (int run = 0; run < 5; ++run) {
        testers.play("beta", 1000, run == 0 ? Strings{"save"} : Strings{"parse"});
    }
    CHECK(testers.changes() == Strings{"load: new", "save: ", "parse: gone", "rare: perhaps new"});

    const Playtest playtest(testers.runs, testers.examples);
    CHECK(playtest.latest_build_text() ==
          "The latest build, alpha, stutters more than beta: 13.3 against 4.6 ms/s.");
    CHECK(share_of_runs_text(playtest, playtest.suspects[1]) == "6 of 10 runs (60%)");
    CHECK(worst_text(playtest.suspects[1]) == "55.0 ms at 0:00, frame 31 of run 6");
    CHECK(has(playtest.suspects[0].example->page_json, R"("name":"load")"));
    CHECK((playtest.sections.size() == 1 && playtest.sections[0].each_run.size() == 10));
    CHECK(
        (playtest.states.at(0).first == "weather: rain" && playtest.states[0].second.count == 21));
    for (const std::string& text :
         {playtest_text(playtest), playtest_markdown(playtest, {}), playtest_page(playtest, {})}) {
        CHECK((has(text, "perhaps new") && has(text, "Stutter by build") &&
               has(text, "weather: rain")));
    }
}

TEST_CASE("nothing is called new when the builds cannot be matched or put in order") {
    Testers testers;
    const bool is_stripped = GENERATE(false, true);
    testers.play("a", 1000, {"update"});
    testers.play("b", is_stripped ? 2000 : 1000, {"update"});
    testers.runs[0].suspects[0].function = is_stripped ? "game+0x10" : "load";
    testers.runs[1].suspects[0].function = "parse";
    const Playtest playtest(testers.runs, testers.examples);
    CHECK(testers.changes() == Strings{"update: ", "update: "});
    CHECK(playtest.warnings.size() == (is_stripped ? 1 : 0));
    CHECK(has(playtest.latest_build_text(), "not clearly better or worse") == is_stripped);
}

TEST_CASE("a suspect that only gained its function's name is neither new nor gone") {
    Testers testers;
    testers.play("a", 1000, {"update", "draw"});
    testers.play("b", 2000, {"update", "update", "update", "update", "update", "draw"});
    testers.play("log", 0, {"undated"});
    for (SuspectTotal& suspect : testers.runs[1].suspects) {
        suspect.function = "load";
    }
    // The little that update lost before cannot have been all of that.
    CHECK(testers.changes() ==
          Strings{"update: perhaps new", "undated: ", "draw: ", "draw: ", "update: "});
}

TEST_CASE("a report stands for a run whose trace stops early") {
    Testers testers;
    testers.play("a", 1000, {"save"});
    const std::string whole = must(os::read_whole_file(testers.path()));
    testers.runs.clear();
    testers.read(testers.with(whole.substr(0, whole.find(R"({"kind":"frame","frame":20,)"))), 1000);
    testers.read(testers.with(testers.saved_report), 1000);
    CHECK(merge_reports_into_their_runs(testers.runs) == 1);
    CHECK((testers.runs.at(0).suspects.size() == 1 && testers.runs[0].has_crashed_or_hung()));
}

TEST_CASE("a report of a run that was also streamed adds only its note") {
    Testers testers;
    testers.play("a", 1000, {"save"});
    const std::string report =
        testers.with(testers.saved_report + R"({"kind":"note","text":"it froze"})" + '\n');
    testers.read(report, 1000);
    testers.read(report, 5000);
    testers.play("a", 1000, {"save"});
    CHECK(merge_reports_into_their_runs(testers.runs) == 1);
    const Playtest playtest(testers.runs, testers.examples);
    CHECK(playtest.suspects.at(0).count == 3);
    const std::string notes = playtest_tables(playtest)[1].text();
    CHECK((has(notes, "run 3  it froze") && std::ranges::count(notes, 'z') == 2));
}

TEST_CASE("a playtest lists the runs that crashed or hung") {
    Testers testers;
    testers.play("a", 1000, {});
    const std::string whole = must(os::read_whole_file(testers.path()));
    testers.read(testers.with(whole.substr(0, whole.find(R"({"kind":"summary")"))), 1000);
    testers.read(TRACE_FIXTURES "/version-1-hung.jsonl", 1000);
    const Playtest playtest(testers.runs, testers.examples);
    CHECK(playtest.finding().ends_with("; 1 run was cut short; 1 hung"));
    const ReportTable endings = playtest_tables(playtest)[0];
    REQUIRE(endings.rows.size() == 2);
    CHECK(endings.rows[0][0].text == "run 2");
    CHECK(has(endings.rows[1][3].text, "hung for at least"));
}
