// Each tool's layout, with the same 300 frames in it.
#include <perfring/report.hpp>

#include "report/headline.hpp"
#include "report/run_budget.hpp"
#include "saved_text.hpp"

namespace {

/// In tenths of a millisecond. The 200th is a hitch.
int length_of(int frame) {
    return frame == 199 ? 800 : 160 + frame % 7;
}

int start_of(int frame) {
    return frame == 0 ? 0 : start_of(frame - 1) + length_of(frame - 1);
}

std::string in_ms(int tenths) {
    return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10);
}

template <class Row>
std::string for_frames(int count, Row row) {
    std::string text;
    for (int frame = 0; frame < count; ++frame) {
        text += row(frame);
    }
    return text;
}

void check_is_the_run(const std::string& text, bool is_table, const ReadOptions& options = {}) {
    Times expected;
    for (int frame = 0; frame < 300; ++frame) {
        expected.push_back(ms(length_of(frame) / 10.0));
    }
    for (const std::string& saved : ways_to_save(text, is_table)) {
        INFO(saved.substr(0, 200));
        const ReadResult result = read_text(saved, options);
        CHECK(times_of(result) == expected);
        REQUIRE(result.capture.hitches().size() == 1);
        CHECK(result.capture.hitches()[0].frame == 200);
    }
}

std::string capframex_run(const std::string& more = "") {
    return R"({"CaptureData":{)" + more + R"("MsBetweenPresents":[)" +
           for_frames(300,
                      [](int frame) { return (frame != 0 ? "," : "") + in_ms(length_of(frame)); }) +
           "]}}";
}

std::string capframex(const std::string& runs) {
    return R"({"Hash":"A","Info":{"ProcessName":"game.exe","Processor":"Chip","GPU":"Card","OS":null},"Runs":[)" +
           runs + "]}";
}

/// An event at the start of each frame, and one more that ends the last.
std::string chrome(const std::string& fields, const std::string& name = "frame") {
    return "[" + for_frames(301, [&](int frame) {
               const std::string ts = std::to_string(start_of(frame) * 100);
               return R"({"name":")" + replaced(name, '#', std::to_string(frame)) + R"(","ts":)" +
                      ts + "," + replaced(fields, '#', std::to_string(frame)) + "},\n" +
                      R"({"ph":"X","name":"UpdateAI","pid":1,"tid":2,"dur":)" +
                      std::to_string(length_of(frame) * 90) + R"(,"ts":)" + ts +
                      (frame < 300 ? "},\n" : "}]");
           });
}

std::string afterburner_session(const std::string& headings, const std::string& rows) {
    return "00, 31-12-2026 23:59:58, Hardware monitoring log v1.6\n01, 31-12-2026 23:59:58, Card\n"
           "02, 31-12-2026 23:59:58, " +
           headings + "\n03, 31-12-2026 23:59:58, 0 ,ms ,0.000 ,50.000\n" + rows;
}

} // namespace

TEST_CASE("FRAPS gives the time since the start") {
    check_is_the_run("Frame, Time (ms)\n" + for_frames(301,
                                                       [](int frame) {
                                                           return "  " + std::to_string(frame + 1) +
                                                                  ",   " + in_ms(start_of(frame)) +
                                                                  "00\n";
                                                       }),
                     true);
}

TEST_CASE("only the game's own frames count in a log that has generated ones") {
    const std::string start = "Application,ProcessID,SwapChainAddress,FrameType,";
    SECTION("a driver's frame shares the game's present") {
        const bool is_version_2 = GENERATE(false, true);
        check_is_the_run(start + (is_version_2 ? "FrameTime\n" : "MsBetweenPresents\n") +
                             for_frames(300,
                                        [&](int frame) {
                                            const std::string time = in_ms(length_of(frame));
                                            return "a,1,0x1,AMD AFMF," +
                                                   (is_version_2 ? "0.0" : time) +
                                                   "\na,1,0x1,Application," + time + "\n";
                                        }),
                         true);
    }
    SECTION("an upscaler's frame has a present of its own") {
        const ReadResult result =
            read_text(start + "MsBetweenPresents,MsBetweenAppStart\n" +
                      "a,1,0x1,Intel XeSS-FG,8,NA\na,1,0x1,Application,8,16\n");
        CHECK(times_of(result) == Times{ms(16)});
        CHECK(has(result.warnings.at(0), "1 generated frame is left out"));
    }
}

TEST_CASE("Unreal's rows gain columns, which are named at the end and become suspects") {
    const std::string headings =
        "EVENTS,Exclusive/GameThread/Physics,FrameTime,GameThreadTime,GPUTime";
    const std::string text =
        headings + "\n" +
        for_frames(300,
                   [](int frame) {
                       const bool is_hitch = frame == 199;
                       return (is_hitch ? "GC##12,1.0," : ",1.0,") + in_ms(length_of(frame)) +
                              (is_hitch ? ",71.0" : ",7.0") + ",9.0" +
                              (frame < 150 ? "\n" : (is_hitch ? ",64.0\n" : ",0\n"));
                   }) +
        headings +
        ",Exclusive/GameThread/"
        "GarbageCollection\n[HasHeaderRowAtEnd],1,[platform],Windows,[cpu],Chip\n";
    check_is_the_run(text, true);
    const ReadResult result = read_text(text);
    CHECK(result.capture.hitches()[0].suspect == "GarbageCollection");
    CHECK(result.capture.frames()[199].marks[0].name == "GC");
    CHECK(result.capture.summary().gpu.max_ns == ms(9));
    CHECK(result.capture.details().os + result.capture.details().cpu == "WindowsChip");
    // A game that crashed never wrote its last headings.
    CHECK(times_of(read_text(text.substr(0, text.rfind("EVENTS")))).size() == 300);
}

TEST_CASE("each run of a CapFrameX capture is a section") {
    check_is_the_run(capframex(capframex_run()), false);
    const std::string with_gpu = capframex_run(R"("GpuActive":[5,"NaN",null],"CpuActive":[0,0],)");
    const ReadResult result = read_text(capframex(with_gpu + "," + capframex_run()));
    CHECK(result.runs == Strings{"run 1", "run 2"});
    CHECK(result.capture.summary().sections.at(2).frame.count == 300);
    CHECK(result.capture.summary().hitches == 2);
    CHECK((result.capture.summary().gpu.count == 1 && !result.capture.details().measures_busy));
    CHECK(result.capture.details().program + result.capture.details().gpu == "game.exeCard");

    const ReadResult damaged =
        read_text(capframex(with_gpu + R"(,{"CaptureData":{"MsBetweenPresents":[-1]}})"));
    CHECK(has(damaged.error, "run 2: \"MsBetweenPresents\" cannot be \"-1\""));
    CHECK(damaged.capture.summary().frames == 300);
}

TEST_CASE("a Chrome trace may mark its frames with any kind of event") {
    const auto [fields, name] = GENERATE(table<std::string, std::string>({
        {R"("ph":"i","s":"g")", "frame"},
        {R"("ph":"I","pid":1,"tid":2)", "Frame"},
        {R"("ph":"b","id":#,"pid":1)", "frame"},
        {R"("ph":"X","pid":1,"tid":2,"dur":15990,"args":{"frame":#})", "frame"},
        {R"("ph":"X","pid":1,"tid":2,"dur":15990)", "Frame #"},
    }));
    check_is_the_run(chrome(fields, name), false);
    const ReadResult result = read_text(chrome(fields, name));
    CHECK(result.capture.hitches()[0].suspect == "UpdateAI");
}

TEST_CASE("an exact name for a Chrome trace's frames wins, and several partial ones are refused") {
    const std::string text = chrome(R"("ph":"X","pid":1,"tid":2,"dur":15990)", "Update");
    check_is_the_run(text, false, {.frame_span = "Update"});
    check_is_the_run(text, false, {.frame_span = "AI"});
    CHECK(has(read_text(text, {.frame_span = "Upd"}).error,
              "several events have \"Upd\" in their name; give --frame-span one of \"Update\" (301 "
              "times), \"UpdateAI\""));
}

TEST_CASE("Afterburner's log is sampled, has its true length and gives no hitches") {
    const std::string text =
        afterburner_session(
            "Framerate ,Frametime ",
            "80, 31-12-2026 23:59:57, N/A ,N/A \n80, 31-12-2026 23:59:58, 60.000 ,17.000 \n"
            "80, 31-12-2026 23:59:59, 58.000 ,90.000 \n80, 01-01-2027 00:00:00, 60.000 ,18.000 "
            "\n") +
        afterburner_session("GPU usage ,Framerate ",
                            "80, 1/1/2027 12:59:59 PM, 90.000 ,50.000 \n80, 1/1/2027 1:00:02 PM, "
                            "90.000 ,40.000 \n");
    for (const std::string& saved : ways_to_save(text, true)) {
        INFO(saved);
        const ReadResult result = read_text(saved);
        CHECK(times_of(result) == Times{ms(17), ms(90), ms(18), ms(20), ms(25)});
        CHECK(detail::finding(result.capture) ==
              "5 samples over 5.0 s; a sampled log cannot show hitches or stutter");
        CHECK(result.capture.hitches().empty());
        CHECK(detail::check_run({"hitches", Metric::max, "count"}, result.capture, {})
                  .result.status == BudgetStatus::no_samples);
    }
    CHECK(
        has(read_text(afterburner_session("Fan ,Power ", "80, 31-12-2026 23:59:58, 1 ,2 \n")).error,
            "its headings are \"Fan\", \"Power\", so it has no frame times"));
}

TEST_CASE("a sampled MangoHud log lasts as long as it says, and its summary is no log") {
    const ReadResult result = read_text(
        "os,cpu,gpu,ram\nLinux,Chip,Card,1\nfps,frametime,elapsed\n" + for_frames(301, [](int row) {
            return "60," + in_ms(length_of(row)) + ',' + std::to_string(ms(100.0 * row)) + '\n';
        }));
    const RunDetails& details = result.capture.details();
    CHECK((details.sampled && details.os + details.cpu + details.gpu == "LinuxChipCard"));
    CHECK(result.capture.summary().duration_ns == ms(30'000));
    CHECK((result.capture.hitches().empty() && !result.capture.summary().stutter.ms_per_s()));

    const ReadResult saved = read_text(trace_of(result.capture));
    CHECK(detail::finding(saved.capture) == detail::finding(result.capture));

    const ReadResult summary =
        read_text("0.1% Min FPS,1% Min FPS,97% Percentile FPS,Average FPS\n20,30,61,59\n");
    CHECK((summary.is_summary && has(summary.error, "MangoHud's summary")));
}
