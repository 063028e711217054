#include <perfring/read.hpp>

#include "report/exports.hpp"
#include "report/text_report.hpp"
#include "support/gained_keys.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"
#include "trace/lines.hpp"

#include <algorithm>
#include <random>
#include <sstream>
#include <thread>

namespace {

const char* const FIXTURE = TRACE_FIXTURES "/version-1.jsonl";
const char* const HEADER = "{\"kind\":\"header\",\"version\":1}\n";

std::string fixture_text() {
    return (std::ostringstream() << std::ifstream(FIXTURE).rdbuf()).str();
}

std::string frame_line(int frame, double time_ms, const std::string& more = {}) {
    return R"({"kind":"frame","frame":)" + std::to_string(frame) + R"(,"times":{"frame_ns":)" +
           std::to_string(ms(time_ms)) + "}" + more + "}\n";
}

ReadResult read_trace(const std::string& text, const ReadOptions& options = {}) {
    return read_file(Scratch().with(text), options);
}

/// Everything in a run, in the trace's own words.
std::string described(const Capture& capture, bool with_frames) {
    std::string text;
    detail::write_summary(text, capture.summary());
    for (const Hitch& hitch : capture.hitches()) {
        detail::write_hitch(text, hitch);
    }
    for (const FrameRecord& frame :
         capture.frames().first(with_frames ? capture.frames().size() : 0)) {
        detail::write_frame(text, frame);
    }
    return text;
}

} // namespace

TEST_CASE("the version 1 fixture opens whole") {
    const ReadResult result = read_file(FIXTURE);
    CHECK(result.error.empty());
    CHECK(result.warnings.empty());
    const std::string text = fixture_text();
    std::istringstream again(without_gained_keys(described(result.capture, true)));
    int lines = 0;
    for (std::string line; std::getline(again, line); ++lines) {
        INFO(line);
        CHECK(has(text, line + "\n"));
    }
    CHECK(lines == 26 + 2);
    const Hitch& hitch = result.capture.hitches()[0];
    CHECK(hitch.frames[2].spans[3].thread_name == "Thread 1");
    CHECK(result.capture.path_text(hitch.suspect_path) == "update/ai");
    CHECK(result.capture.heap_snapshots().back().tags.at(0).allocated_bytes == 12'288);
}

TEST_CASE("the version 1 fixture of a hung game opens whole, and is saved again whole") {
    const char* const path = TRACE_FIXTURES "/version-1-hung.jsonl";
    const std::string text = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    const ReadResult first = read_file(path);
    const ReadResult second = read_trace(trace_of(first.capture));
    for (const ReadResult* const result : {&first, &second}) {
        CHECK(result->error.empty());
        REQUIRE(result->capture.hang() != nullptr);
        REQUIRE(result->capture.hitches().size() == 1);
        std::array<std::string, 2> lines;
        detail::write_hitch(lines[0], result->capture.hitches()[0]);
        detail::write_hang(lines[1], *result->capture.hang());
        CHECK(has(text, lines[0]));
        CHECK(text.ends_with(lines[1]));
    }
    CHECK(first.capture.hitches()[0].stack[1].function == "find_path");
    CHECK(has(detail::text_report(first.capture), "\n  loader in stream: futex ← "));
    CHECK(has(markdown_of(first.capture), "- `Frame 45 hung for at least 2.1 s"));
    std::string untracked = text;
    untracked.replace(text.find("\"suspect_path\":3"), 16, "\"suspect_path\":1");
    const ReadResult again = read_trace(trace_of(read_trace(untracked).capture));
    CHECK(again.capture.summary().hitch_groups.at(0).function == "find_path");
    // Its first hang ended.
    CHECK(read_trace(text.substr(0, text.find(R"({"kind":"hang","frame":45)"))).capture.hang() ==
          nullptr);
}

TEST_CASE("a hang's names stay text, and a stack that is no tree is refused") {
    const ReadResult odd = read_trace(
        HEADER +
        std::string(
            R"({"kind":"hang","frame":1,"text":"a\u001b","threads":[{},{"name":"\n","spans":["</pre>\u001b"],)"
            R"("where":"\u001b","stack":[{"function":"\u001b","blamed":true}]}]})"
            "\n"));
    const std::string report = detail::text_report(odd.capture);
    CHECK(report.starts_with("Hung in frame 1\n"));
    CHECK(has(report, "  \\x0A in <\\/pre>\\x1B: \\x1B\n"));
    CHECK(!has(report, "\x1B"));
    CHECK(!has(html_of(odd.capture), "<\\/pre>"));
    const std::string broken = R"({"kind":"hitch","frame":1,"stack":[{"depth":0},{"depth":2}]})";
    CHECK(has(read_trace(HEADER + broken + "\n").error,
              "line 2: a stack has a function with no caller"));
}

TEST_CASE("a run that is saved and reloaded has the same figures and verdicts") {
    std::mt19937_64 random(GENERATE(1U, 2U, 3U, 4U));
    const bool full = GENERATE(false, true);
    const Scratch scratch;
    std::string live;
    {
        Rig rig({.trace_path = scratch.path(),
                 .trace_detail = full ? TraceDetail::full : TraceDetail::hitches},
                1'000'000'007);
        rig.believe_evidence();
        rig.now = (1ULL << (32 + random() % 32)) - ms(1000);
        rig.repeat(500, [&] {
            if (random() % 150 == 0) {
                rig.profiler.begin_section(std::to_string(random() % 3), random() % 4 == 0);
            }
            PERFRING_PHASE("update");
            PERFRING_COUNTER("count", static_cast<double>(random() % 100) / 7);
            rig.work("a/" + std::to_string(random() % 5), random() % 30 == 0 ? 40 : 10);
            rig.sleep(random() % 400 == 0 ? 20'000 : static_cast<double>(random() % 1000) / 999);
            rig.profiler.set_gpu_time(rig.profiler.current_frame(), random() % 9999);
        });
        live = described(rig.settled(), full);
        CHECK(rig.capture.hitches().size() > 3);
    }
    const ReadResult loaded = read_file(scratch.path());
    CHECK(loaded.error.empty());
    CHECK(described(loaded.capture, full) == live);
}

TEST_CASE("a run that is saved from memory has the same figures, verdicts and frames") {
    std::mt19937_64 random(GENERATE(1U, 2U, 3U));
    Rig rig({.frames = GENERATE(0U, 100U, 600U), .build = "b", .workload = "w"}, 3'000'000'019);
    rig.profiler.set_display("GPU", 640, 480);
    rig.repeat(500, [&] {
        if (random() % 150 == 0) {
            rig.profiler.begin_section(std::to_string(random() % 3));
        }
        rig.work("a" + std::to_string(random() % 5), random() % 30 == 0 ? 150 : 30);
        rig.pass(static_cast<double>(random() % 1000) / 999);
    });
    const Capture& live = rig.settled();
    const ReadResult loaded = read_trace(trace_of(live));
    CHECK((loaded.error.empty() && loaded.warnings.empty()));
    CHECK(described(loaded.capture, true) == described(live, true));
    CHECK(loaded.capture.summary().frames == 500);
    CHECK(has(trace_of(live), "\"context\":true") == (live.frames().size() < 500));
    CHECK(markdown_of(loaded.capture) == markdown_of(live));
    CHECK(html_of(loaded.capture) == html_of(live));
}

TEST_CASE("the version 1 fixture that was saved from memory opens whole") {
    const std::string path = TRACE_FIXTURES "/version-1-memory.jsonl";
    const Capture run = read_file(path).capture;
    CHECK(without_gained_keys(trace_of(run)) ==
          (std::ostringstream() << std::ifstream(path).rdbuf()).str());
    CHECK((run.summary().frames == 40 && run.frames().size() == 3 && run.details().gpu == "GPU"));
    CHECK(run.hitches()[0].frames.size() == 5);
    // Its summary has no stutter, but has what that is worked out from.
    CHECK(run.summary().stutter.lost_ns == run.hitches()[0].lost_ns);
    CHECK(run.summary().stutter.play_ns == run.summary().frame.total_ns);
}

TEST_CASE("a named Stats is in a streamed trace and in a saved one") {
    const Scratch scratch;
    std::string saved;
    {
        Rig rig({.trace_path = scratch.path()});
        LatencyStats audio("audio");
        rig.repeat(30, [&] { audio.record(std::chrono::nanoseconds(200)); });
        saved = trace_of(rig.settled());
    }
    for (const ReadResult& result : {read_file(scratch.path()), read_trace(saved)}) {
        REQUIRE(result.capture.latencies().size() == 1);
        CHECK(result.capture.latencies()[0].time.p95_ns == 200);
        CHECK(has(detail::text_report(result.capture), "Stats: audio"));
    }
}

TEST_CASE("the last snapshot is of the last frame, and not of what was left after it") {
    const Scratch scratch;
    {
        Rig rig({.trace_path = scratch.path()});
        std::vector<char> level;
        rig.frames(5, 10);
        rig.frame([&] { span("level", [&] { level.resize(5000); }); });
    }
    const Capture run = read_file(scratch.path()).capture;
    CHECK(run.heap_snapshots().back().frame == 6);
    CHECK(tag_row(run.heap_snapshots().back(), TagClass::span, "level").live_bytes == 5000);
}

TEST_CASE("a hitch whose verdict was never written is judged from its frames") {
    std::string text = fixture_text();
    const std::size_t line = text.find(R"({"kind":"hitch")");
    const ReadResult result = read_trace(text.erase(line, text.find('\n', line) - line));
    CHECK(result.capture.summary().hitches == 1);
    CHECK(result.capture.hitches()[0].suspect == "update/ai");
    CHECK(result.capture.hitches()[0].cause == "unknown");
}

TEST_CASE("a saved trace that is judged afresh says that it has only its last frames") {
    const ReadResult result =
        read_file(TRACE_FIXTURES "/version-1-memory.jsonl", {.budget_ms = 10});
    CHECK((result.capture.summary().frames == 3 && result.capture.hitches().empty()));
    CHECK(has(result.warnings.at(0), "only of its last 3 frames"));
}

TEST_CASE("a gap between frames is no frame when the Chrome export is read back") {
    Rig rig;
    rig.frames(30, 16);
    rig.profiler.discard_frame();
    rig.pass(3000);
    rig.frames(30, 16);
    std::ostringstream chrome;
    detail::write_chrome(chrome, rig.settled());
    const RunSummary back = read_trace(chrome.str()).capture.summary();
    CHECK((back.frames == 60 && back.frame.max_ns == ms(16)));
}

TEST_CASE("leaving the frames out changes no figure") {
    const ReadResult brief = read_file(FIXTURE, {.keep = Keep::summary});
    CHECK(brief.capture.frames().size() == 1);
    CHECK(detail::text_report(brief.capture) == detail::text_report(read_file(FIXTURE).capture));
}

TEST_CASE("a trace with no verdicts is judged from its frames whatever else is in it") {
    std::string text = HEADER;
    text += R"({"kind":"path","id":1,"parent":0,"name":"update","class":"from the future"})"
            "\n"
            R"({"kind":"path","id":2,"parent":1,"name":"ai"})"
            "\n\n"
            R"({"kind":"weather","rain":[{}]})"
            "\r\n";
    for (int frame = 1; frame <= 30; ++frame) {
        text += frame_line(frame, frame == 25 ? 50 : 10,
                           frame == 25
                               ? R"(,"spans":[[1,0,0,45000000,0],[2,0,0,41000000,0]])"
                               : R"(,"new":null,"spans":[[1,0,0,5000000,0],[2,0,0,1000000,0]])");
    }
    const ReadResult result = read_trace(text);
    REQUIRE(result.capture.hitches().size() == 1);
    CHECK(result.capture.hitches()[0].text == "Frame 25 took 50.0 ms (typical 10.0): +40.0 ms in "
                                              "update/ai, cause unknown; 1 call, typical 1");
    CHECK_FALSE(result.capture.frames()[0].heap);
}

TEST_CASE("keys may be in any order, among unknown ones, and missing ones have defaults") {
    const ReadResult result = read_trace(
        R"({"detail":"from the future","version":1,"kind":"header"})"
        "\n"
        R"({"name":"ai","new":[1],"id":70000,"kind":"path"})"
        "\n"
        R"({"paths":[[70000,2]],"spans":[[70000,1,5,6,0,9]],"heap":null,"times":{"phases_busy_ns":[3],)"
        R"("phases":{"a":4,"b":5},"frame_ns":9},"kind":"frame","frame":7})"
        "\n"
        R"({"kind":"hitch","suspect_path":70000,"frame":7})"
        "\n");
    REQUIRE(result.error.empty());
    CHECK(result.capture.details().trace_detail == TraceDetail::full);
    const FrameRecord& frame = result.capture.frames()[0];
    CHECK((frame.frame == 7 && frame.times.busy_ns == 9 && !frame.heap));
    CHECK((frame.times.phases[0].busy_ns == 3 && frame.times.phases[1].busy_ns == 5));
    CHECK((frame.spans[0].name == "ai" && frame.spans[0].ns == 6));
    CHECK((frame.paths[0].calls == 2 && frame.paths[0].total_ns == 0));
    const Hitch& hitch = result.capture.hitches()[0];
    CHECK((hitch.first_frame == 7 && hitch.frame_count == 1 && hitch.cause == "unknown"));
    CHECK(hitch.suspect_path == frame.spans[0].path);
}

TEST_CASE("a trace that is cut anywhere gives what came before") {
    const std::string text = fixture_text();
    for (std::size_t size = text.find('\n') + 1; size < text.size() - 1; size += 331) {
        const std::string cut = text.substr(0, size);
        const std::string whole_lines = cut.substr(0, cut.rfind('\n'));
        std::uint64_t frames = 0;
        for (std::size_t at = 0;
             (at = whole_lines.find(R"({"kind":"frame")", at + 1)) != std::string::npos;) {
            ++frames;
        }
        const ReadResult result = read_trace(cut);
        REQUIRE(result.error.empty());
        REQUIRE_FALSE(result.warnings.empty());
        REQUIRE(result.capture.summary().frames ==
                frames + (text[size] == '\n' && cut.ends_with("]}") ? 1 : 0));
    }
}

TEST_CASE("damage is named with its line and what came before is kept") {
    const auto [line, cause] = GENERATE(table<std::string, std::string>({
        {"{\"kind\":\"frame\",\n", "it is not JSON"},
        {frame_line(1, 10), "frame 1 is out of order"},
        {frame_line(2, 10, R"(,"spans":[[7,0,0,0,0]])"), "path 7 is used before its line"},
        {frame_line(2, 10, R"(,"start_ns":-1)"), R"("start_ns" cannot be "-1")"},
        {"{\"kind\":\"frame\",\"frame\":2}\n", R"("times" is missing)"},
        {std::string(50, '[') + "1" + std::string(50, ']') + "\n",
         "it is nested past the limit of 32"},
        {R"({"kind":"thread","id":70000})"
         "\n",
         "it is past the limit of 65,536 threads"},
        {R"({"kind":"thread","name":")" + std::string(5000, 'x') + "\"}\n",
         "it is past the limit of a million names"},
        {HEADER, "a second run starts here"},
    }));
    const ReadResult result = read_trace(HEADER + frame_line(1, 10) + line + frame_line(3, 10));
    INFO(result.error);
    CHECK(has(result.error, "trace.jsonl: line 3: " + cause));
    CHECK(result.capture.summary().frames == 1);
}

TEST_CASE("a newer version is refused by name") {
    CHECK(has(read_trace("{\"kind\":\"header\",\"version\":2}\n").error,
              "a trace of version 2, and this perfring reads up to version 1"));
}

TEST_CASE("frames can be chosen by number and section and judged by another budget") {
    CHECK(read_file(FIXTURE, {.first_frame = 5, .last_frame = 21}).capture.hitches().empty());
    const ReadResult chosen = read_file(FIXTURE, {.first_frame = 22, .section = "level 1"});
    CHECK(chosen.capture.summary().frames == 5);
    CHECK(chosen.capture.summary().hitch_groups.at(0).lost_ns == ms(40));
    CHECK(has(read_file(FIXTURE, {.section = "menu"}).error, "its sections are: \"level 1\""));
    CHECK(read_file(FIXTURE, {.budget_ms = 10}).capture.summary().over_budget == 26);
}

TEST_CASE("the exports can be read back") {
    const ReadResult original = read_file(FIXTURE);
    std::ostringstream csv;
    detail::write_csv(csv, original.capture);
    CHECK(has(csv.str(),
              "\n22,336.000000,56.000000,50.000000,4.000000,hitch,4096,0,56.000000,1234.5\n"));
    CHECK(read_trace(csv.str()).capture.summary().gpu.p50_ns == ms(4));

    std::ostringstream chrome;
    detail::write_chrome(chrome, original.capture);
    const ReadResult back = read_trace(chrome.str());
    REQUIRE(back.capture.frames().size() == 26);
    CHECK(back.capture.frames()[21].spans[1].name == "ai");
    CHECK(back.capture.frames()[21].spans[1].ns == ms(50));
}

TEST_CASE("no change of a few bytes to a file does worse than an error") {
    std::ostringstream chrome;
    std::ostringstream csv;
    detail::write_chrome(chrome, read_file(FIXTURE).capture);
    detail::write_csv(csv, read_file(FIXTURE).capture);
    const Strings scraps = {
        "0", "9", "99999999999999999", "1e300", "-", "\"", ",", "\n", "null", "\xFF", "\\u001b"};
    std::mt19937_64 random(6);
    int refused = 0;
    for (const std::string& original : {fixture_text(), chrome.str(), csv.str()}) {
        for (int round = 0; round < 150; ++round) {
            std::string text = original;
            for (int change = 0; change < 3; ++change) {
                const std::size_t digit = text.find_first_of("0123456789", random() % text.size());
                text.replace(std::min(digit, text.size()), random() % 2,
                             scraps[random() % (round % 2 == 0 ? 4 : scraps.size())]);
            }
            const ReadResult result = read_trace(text);
            std::ostringstream out;
            detail::write_chrome(out, result.capture);
            REQUIRE_FALSE(has(detail::text_report(result.capture) + result.error, "\x1B"));
            refused += result.error.empty() ? 0 : 1;
        }
    }
    CHECK((refused > 50 && refused < 400));
}

TEST_CASE("a trace that the clock writes at any moment reads back as the live run") {
    const Scratch scratch;
    std::mt19937_64 random(13);
    Capture live;
    {
        Rig rig({.budget_ms = 16, .trace_path = scratch.path()});
        rig.believe_evidence();
        detail::TraceSink& trace = *rig.trace();
        trace.set_longest_wait_ns(0);
        for (int stretch = 0; stretch < 25; ++stretch) {
            rig.repeat(static_cast<int>(random() % 40), [&] { rig.work("calm", 10); });
            // Sometimes enough for a slowdown.
            for (auto left = random() % 5 == 0 ? 35 : random() % 4; left > 0; --left) {
                rig.frame([&] { rig.work("slow", static_cast<double>(40 + random() % 60)); });
                trace.wait();
                std::this_thread::sleep_for(std::chrono::microseconds(random() % 2000));
            }
            rig.profiler.begin_section(random() % 8 == 0 ? "cave" : "city");
        }
        rig.profiler.flush();
        live = rig.profiler.capture();
    }
    const ReadResult result = read_file(scratch.path());
    CHECK(result.error.empty());
    CHECK(result.capture.details().ended == RunEnding::clean);
    CHECK(result.capture.summary().frames == live.summary().frames);
    REQUIRE(live.hitches().size() > 5);
    REQUIRE(result.capture.hitches().size() == live.hitches().size());
    for (std::size_t index = 0; index < live.hitches().size(); ++index) {
        CHECK(result.capture.hitches()[index].text == live.hitches()[index].text);
        CHECK(result.capture.hitches()[index].lost_ns == live.hitches()[index].lost_ns);
    }
}

TEST_CASE("a verdict's context and other party come back from a trace, with the same words") {
    Rig rig;
    rig.profiler.set_state("level", "\"caves\"");
    rig.frames(30, 10);
    rig.frame([&] { rig.work("first", 30); });
    rig.frame([&] {
        PERFRING_SPAN("load");
        PERFRING_TEXT("wall.png");
        rig.run(90);
    });
    const Hitch& live = rig.only_hitch();
    const ReadResult result = read_trace(trace_of(rig.capture));
    const Hitch& saved = result.capture.hitches()[0];
    CHECK(std::tuple(saved.headline, saved.detail, saved.origin, saved.confidence,
                     saved.explained_frame) ==
          std::tuple(live.headline, "wall.png", "game", "medium", 32U));
    REQUIRE(saved.state.size() == 1);
    CHECK(saved.state[0].value == "\"caves\"");

    const ReadResult locked = read_trace(
        HEADER + frame_line(1, 50) +
        R"({"kind":"hitch","frame":1,"function":"play","mechanism":"lock","culprit":{"thread":"sound","function":"decode"}})"
        "\n" +
        frame_line(2, 50) +
        R"({"kind":"hitch","frame":2,"cause":"cpu","mechanism":"from_a_later_release"})"
        "\n");
    REQUIRE(locked.capture.hitches().size() == 2);
    CHECK(locked.capture.hitches()[0].headline ==
          "play waited for a lock that the thread \"sound\" held in decode");
    CHECK(locked.capture.hitches()[1].headline == "The frame ran long on the CPU");
    CHECK(locked.capture.hitches()[1].mechanism == "from_a_later_release");
}
