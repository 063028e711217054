#include "saved_text.hpp"

#include <tuple>

namespace {

const char* const PRESENTMON =
    "Application,ProcessID,SwapChainAddress,MsBetweenPresents,MsGPUBusy\n"
    "dwm.exe,4,0x1,16.6,1\ndwm.exe,4,0x1,16.6,1\ndwm.exe,4,0x1,16.6,1\n"
    "game.exe,77,0x2,10.25,4.5\nchat.exe,9,0x3,500,NA\n"
    "game.exe,77,0x2,NA,NA\ngame.exe,77,0x2,33.125\n";
const char* const CHROME = R"({"traceEvents":[
{"ph":"X","name":"ai","pid":1,"tid":4000000000,"ts":1000.5,"dur":200},
{"ph":"X","name":"Game::tick","pid":1,"tid":4000000000,"ts":1000,"dur":900},
{"ph":"M","name":"thread_name","pid":1,"tid":7,"args":{"name":"loader"}},
{"ph":"B","name":"load","pid":1,"tid":7,"ts":1500},
{"ph":"X","name":"Game::tick","pid":1,"tid":4000000000,"ts":2000,"dur":900},
{"ph":"E","pid":1,"tid":7,"ts":2250},
{"ph":"X","name":"Game::tick","pid":1,"tid":4000000000,"ts":5000,"dur":900}]})";

} // namespace

TEST_CASE("a log gives the same times however it was saved") {
    const auto text =
        GENERATE(as<std::string>(), PRESENTMON, "10.25\n33.125\n",
                 "Frame Time (us),note\n10250,a\n33125,b\n",
                 "os,cpu\nLinux,x\nfps,frametime,elapsed\n97.56,10250,1\n30.19,33125,33125001\n",
                 "os,cpu\nLinux,x\nfps,frametime,elapsed\n97.56,10.25,1\n30.19,33.125,33125001\n");
    for (const std::string& saved : ways_to_save(text, true)) {
        INFO(saved);
        CHECK(times_of(read_text(saved)) == Times{ms(10.25), ms(33.125)});
    }
}

TEST_CASE("UTF-16 keeps its byte order and its characters from one block to the next") {
    const bool big_endian = GENERATE(false, true);
    const std::u16string heading = u"\uFEFFApplication,MsBetweenPresents\n";
    // A block is 128 K units, so it ends between the two units of the name's first character.
    const std::u16string text = heading + std::u16string(131'071 - heading.size(), u' ') +
                                u"\U0001F3AE\u00E9.exe,10\ngame.exe,20\n";
    // A writer that was killed may leave half of a unit.
    const ReadResult result = read_text(utf16(text, big_endian) + GENERATE("", "g"));
    CHECK(times_of(result) == Times{ms(10), ms(20)});
    CHECK(result.capture.details().program == "\xF0\x9F\x8E\xAE\xC3\xA9.exe");
}

TEST_CASE("the longest stream that is not the compositor is taken and the rest are listed") {
    const ReadResult result = read_text(PRESENTMON);
    CHECK(result.capture.details().program == "game.exe");
    CHECK(result.capture.frames()[0].times.gpu_ns == ms(4.5));
    CHECK_FALSE(result.capture.frames()[1].times.gpu_ns);
    REQUIRE(result.warnings.size() == 2);
    CHECK(has(result.warnings[0], "1 row has no frame time"));
    CHECK(has(result.warnings[1],
              "took game.exe (process 77, 2 frames); --process picks another of chat.exe"));
    CHECK(times_of(read_text(PRESENTMON, {.process = "9"})) == Times{ms(500)});
    CHECK(times_of(read_text(PRESENTMON, {.process = "DWM"})).size() == 3);
    CHECK(has(read_text(PRESENTMON, {.process = "other"}).error,
              "no process \"other\", only dwm.exe"));
}

TEST_CASE("a log has hitches of unknown cause and a long gap is a pause") {
    std::string text;
    for (int row = 1; row <= 60; ++row) {
        text += row == 30 ? "50\n" : (row == 50 ? "30000\n" : "16.7\n");
    }
    const ReadResult result = read_text(text);
    REQUIRE(result.capture.hitches().size() == 2);
    CHECK(result.capture.hitches()[0].frame == 30);
    CHECK(result.capture.hitches()[0].cause == "unknown");
    CHECK(result.capture.hitches()[1].kind == HitchKind::pause);
    CHECK(result.capture.summary().frame.max_ns == ms(50));
}

TEST_CASE("what is ambiguous or broken is refused with its cause") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"", "it is empty"},
        {std::string("PK\3\4\0\0\0", 7), "it is not text"},
        {utf16(u"16\n17\n"), "UTF-16 without a byte-order mark, save it as UTF-8"},
        {utf16(u"\uFEFF16\n17\n\xDC00\n18\n"), "line 3: its UTF-16 is not valid"},
        {utf16(u"\uFEFF\xDC00"), "its UTF-16 is not valid"},
        {"name,score\nbob,3\n", "it has no frame times"},
        {"16700\n16800\n", "is hardly milliseconds"},
        {"1,16\n2,17\n3,16\n4,16\n5,17\n", "a frame number and a time"},
        {"frame_ms\n16\n1,234.5\n17\n", "line 3: \"1,234.5\" is not a frame time"},
        {"frame_ms\n16\n-4\n17\n", "line 3: \"-4\" is not a frame time"},
        {"{\"hello\":1}", "neither a perfring trace nor a Chrome trace"},
        {CHROME, "--frame-span, such as \"Game::tick\" (3 times)"},
        {gzipped(PRESENTMON).substr(0, 60), "the gzip data is damaged or cut short"},
    }));
    const ReadResult result = read_text(text);
    INFO(result.error);
    CHECK(has(result.error, cause));
    CHECK(has(read_file("no/such.csv").error, "no/such.csv: No such file or directory"));
}

TEST_CASE("a Chrome trace's events become nested spans clipped to frames") {
    for (const std::string& saved : ways_to_save(CHROME, false)) {
        const ReadResult result = read_text(saved, {.frame_span = "tick"});
        REQUIRE(times_of(result) == Times{ms(1), ms(3)});
        const SpanRange first = result.capture.frames()[0].spans;
        REQUIRE(first.size() == 3);
        CHECK(result.capture.path_text(first[1].path) == "Game::tick/ai");
        CHECK(first[1].start_ns == 500);
        CHECK(std::tuple(first[2].thread_name, first[2].ns, first[2].ends_later) ==
              std::tuple("loader", ms(0.5), true));
        CHECK(result.capture.frames()[1].spans[1].ns == ms(0.25));
    }
    const std::string whole = CHROME;
    const ReadResult cut = read_text(whole.substr(0, whole.size() - 20), {.frame_span = "tick"});
    CHECK(times_of(cut) == Times{ms(1)});
    CHECK(cut.warnings.size() == 1);
}

TEST_CASE("a Chrome trace that is damaged in the middle gives its line and what came before") {
    const auto [damage, cause] = GENERATE(table<std::string, std::string>({
        {R"({"ph":"X","name":"lost quote,"ts":1},)", "it is not JSON"},
        {R"({"ph":"X","a":{{{"ts":1},)", "an event is never closed"},
        {R"({"ph":"X",,},)", "it is not JSON"},
        {R"({"ph":"X","ts":"soon"},)", "\"ts\" is not a time"},
        {"junk", "an event must be an object"},
        {"{\"a\":" + std::string(300, '[') + "1" + std::string(300, ']') + "}",
         "it is nested past the limit of 256"},
    }));
    std::string text = CHROME;
    const ReadResult result =
        read_text(text.insert(text.rfind('\n'), "\n" + damage), {.frame_span = "tick"});
    INFO(result.error);
    CHECK(has(result.error, "line 8: " + cause));
    CHECK(result.capture.summary().frames == 1);
}

TEST_CASE("FrameView's and OCAT's padded cells and short rows are read, with the machine") {
    const ReadResult result = read_text(
        GENERATE("Application,GPU,CPU,Resolution,ProcessID,MsBetweenPresents,CPUCoreUtil%[ 0]\n"
                 "C:\\Users\\me\\a.exe,Card,Chip      ,2560x1440,7,0.318,NA\na.exe,Card,Chip "
                 ",2560x1440,7, 19.7, 65\n",
                 "Application,ProcessID,MsBetweenPresents,Motherboard,OS,Processor,GPU #,GPU\n"
                 "a.exe,7,0.318,\"Board, Inc.\",Windows,\"Chip\",1,Card\na.exe,7,19.7\n"));
    CHECK(times_of(result) == Times{ms(0.318), ms(19.7)});
    const RunDetails& details = result.capture.details();
    CHECK(details.program + details.cpu + details.gpu == "a.exeChipCard");
}

TEST_CASE("a table that could be misread is refused with the cause") {
    std::string timestamps;
    for (int frame = 0; frame < 30; ++frame) {
        timestamps += std::to_string(5 + frame * 16) + "\n";
    }
    const auto [text, cause] = GENERATE_COPY(table<std::string, std::string>({
        {"Score\n16\n17\n", "its heading is \"Score\", so it has no frame times"},
        {"Frame,Load\n7,16\n3,17\n", "its headings are \"Frame\", \"Load\", so"},
        {"My sensors\nWhen;Fan;Volts\n1;900;1,2\n",
         "its headings are \"When\", \"Fan\", \"Volts\", so"},
        {"Date,Time,Framerate [FPS],Frame Time [ms]\n1.3.2026,10:00:00,60,16.7\n",
         "a monitor's log that perfring does not know"},
        {"Frame,Time (ms)\n1,16\n2,17\n3,16\n", "but they fall"},
        {"FPS\n144\n143\n", "a rate cannot show a hitch"},
        {timestamps, "only rise"},
        {"frame_us\n\"16,667\"\n\"16,702\"\n", "may set off thousands"},
        {"16.7\n1,250\n", "line 2: \"1,250\" has another decimal mark"},
        {"frame,frame_ms\n1,16,9\n", "line 2: the row has more cells"},
        {"frame_ms,gpu_ms\n16,3\ngpu_ms,frame_ms\n3,16\n", "line 3: other headings start here"},
        {"frame_ms\n16\nframe_us\n16000\n", "line 3: another unit starts here"},
    }));
    INFO(text);
    CHECK(has(read_text(text).error, cause));
}

TEST_CASE("a number above the headings is a title, and a heading that is not known is named") {
    CHECK(times_of(read_text("4812\nframe_us\n700\nframe_us\n800\n")) == Times{ms(0.7), ms(0.8)});
    const ReadResult result = read_text("Delta\n16\n17\n");
    CHECK(has(result.warnings.at(0), "under \"Delta\" were taken as frame times in milliseconds"));
    CHECK((result.capture.summary().busy.count == 0 && !result.capture.details().measures_busy));
}

TEST_CASE("a gzipped Chrome trace that is cut short gives what came before") {
    std::string text = "[";
    for (int frame = 0; frame < 2000; ++frame) {
        text +=
            R"({"ph":"X","name":"frame","dur":1,"ts":)" + std::to_string(frame * 16'001) + "},\n";
    }
    const std::string whole = gzipped(text);
    const ReadResult result = read_text(whole.substr(0, whole.size() / 2));
    CHECK((has(result.error, "cut short") && result.capture.summary().frames > 500));
}
