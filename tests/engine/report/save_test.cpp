#include "report/files.hpp"
#include "report/save/saver.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"

#include <future>
#include <set>

namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

Names names_in(const std::string& folder) {
    Names names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        names.insert(entry.path().filename().string());
    }
    return names;
}

struct Saving : Scratch, Rig {
    explicit Saving(SaveSettings settings = {}) {
        settings.folder = folder;
        REQUIRE(configure_saving(profiler, settings));
        frames(30, 10);
    }
    SaveStatus done() {
        profiler.flush();
        return save_status(profiler);
    }
    SaveStatus hitch(double time_ms) {
        frames(1, time_ms);
        frames(12, 10);
        return done();
    }
};

} // namespace

TEST_CASE("a report is one dated folder and never replaces an earlier one") {
    Saving game;
    REQUIRE(save_report(game.profiler));
    const std::string first = game.done().folder;
    CHECK(fs::path(first).filename().string().starts_with("perfring-20"));
    CHECK(names_in(first) == Names{"frames.png", "report.html", "summary.md", "trace.jsonl"});
    CHECK(game.last_words == "saved a report to " + first);

    REQUIRE(save_report(game.profiler, {2, 1, {1, 2, 3, 4, 5, 6, 7, 8}}));
    CHECK(names_in(game.done().folder).contains("screenshot.png"));
    CHECK(names_in(game.folder).size() == 2);
    CHECK(game.said == Strings{"report-saved", "report-saved"});
    CHECK(has(save_report(game.profiler, {2, 2, {1}}).error, "width × height × 4 bytes"));
}

TEST_CASE("a report that is under way when the game ends is completed") {
    const Scratch scratch;
    const Variable out("PERFRING_OUT", scratch.folder + "/new/deeper");
    {
        Rig rig;
        REQUIRE(configure_saving(rig.profiler, {.folder = "ignored"}));
        REQUIRE(save_report(rig.profiler));
    }
    CHECK(
        names_in(fs::directory_iterator(scratch.folder + "/new/deeper")->path().string()).size() ==
        4);
}

TEST_CASE("a hitch saves by itself within the limits on length and rate") {
    Saving game({.on_hitch = true, .min_hitch_ms = 50, .min_interval_s = 2});
    CHECK(game.hitch(49).saved == 0);
    CHECK(game.hitch(50).folder.ends_with("-auto"));
    CHECK(game.hitch(90).skipped == 1);
    game.frames(200, 10);
    CHECK(game.hitch(90).saved == 2);
    CHECK_FALSE(configure_saving(game.profiler, {.min_interval_s = -1}));
}

TEST_CASE("hitches stop saving at the limit on disk and delete nothing") {
    Saving game({.on_hitch = true, .min_interval_s = 0, .max_bytes = 1'000'000});
    const std::string earlier = game.hitch(60).folder;
    std::ofstream(earlier + "/notes.txt") << std::string(900'000, 'x');
    game.hitch(60);
    CHECK(game.hitch(60).skipped == 2);
    CHECK(names_in(game.folder).size() == 1);
    CHECK(game.said == Strings{"report-saved", "reports-full"});
    REQUIRE(save_report(game.profiler));
    CHECK(game.done().saved == 2);
}

TEST_CASE("a folder that cannot be made or a full disk gives one warning and a count") {
    Saving game;
    const bool is_full = GENERATE(false, true);
    if (is_full) {
        detail::Saver::of(game.profiler)->inject([](const std::string&, std::string_view bytes) {
            return detail::write_file("/dev/full", bytes, detail::Existing::replace);
        });
    } else {
        REQUIRE(configure_saving(game.profiler, {.folder = game.with("a file") + "/reports"}));
    }
    for (std::uint64_t count = 1; count <= 2; ++count) {
        REQUIRE(save_report(game.profiler));
        CHECK(game.done().failed == count);
    }
    INFO(game.done().error);
    CHECK(has(game.done().error, is_full ? "No space left on device" : "Not a directory"));
    CHECK(game.said == Strings{"report-failed"});
    CHECK(names_in(game.folder).size() == (is_full ? 0 : 1));
}

TEST_CASE("no frame waits for a disk that blocks a report") {
    std::promise<void> reached;
    std::promise<void> released;
    Saving game;
    detail::Saver::of(game.profiler)->inject([&](const std::string& path, std::string_view) {
        if (path.ends_with("trace.jsonl")) {
            reached.set_value();
            released.get_future().wait();
        }
        return Outcome{};
    });
    REQUIRE(save_report(game.profiler));
    reached.get_future().wait();
    game.frames(1000, 10);
    CHECK(save_report(game.profiler).error == "the last report is still being saved");
    const SaveStatus stuck = game.done();
    CHECK((stuck.busy && stuck.skipped == 1 && game.said == Strings{"report-stuck"}));
    released.set_value();
    while (save_status(game.profiler).busy) {
        std::this_thread::yield();
    }
    CHECK(game.done().saved == 1);
}

TEST_CASE("a note goes into the report that was asked for, even while that is being saved") {
    Saving game({.on_hitch = true});
    detail::Saver& saver = *detail::Saver::of(game.profiler);
    CHECK(saver.add_note("too soon").error == "there is no report to add the note to");
    REQUIRE(save_report(game.profiler));
    REQUIRE(saver.add_note("it froze <b>here</b>"));
    const std::string report = game.done().folder;
    const std::string automatic = game.hitch(80).folder;
    REQUIRE(saver.add_note("and \"again\""));
    CHECK(game.done().saved == 2);

    const auto text_of = [](const std::string& path) {
        return must(detail::os::read_whole_file(path));
    };
    CHECK(text_of(report + "/summary.md")
              .ends_with("> Note: `it froze <b>here</b>`\n\n> Note: `and \"again\"`\n"));
    CHECK(has(text_of(report + "/report.html"), ">it froze &#60;b&#62;here&#60;/b&#62;</p>"));
    CHECK(text_of(report + "/trace.jsonl")
              .ends_with("{\"kind\":\"note\",\"text\":\"and \\\"again\\\"\"}\n"));
    CHECK_FALSE(has(text_of(automatic + "/summary.md"), "Note"));
}

TEST_CASE("a note for a report that has been deleted fails and says so") {
    Saving game;
    REQUIRE(save_report(game.profiler));
    fs::remove_all(game.done().folder);
    REQUIRE(detail::Saver::of(game.profiler)->add_note("late"));
    CHECK(game.done().error.starts_with("cannot write"));
    CHECK(game.said == Strings{"report-saved", "report-failed"});
}
