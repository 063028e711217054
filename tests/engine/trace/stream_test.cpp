#include "support/gained_keys.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"
#include "support/worker.hpp"

#include <nlohmann/json.hpp>

#include <sys/stat.h>

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <fstream>
#include <locale>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <utility>

namespace {

using nlohmann::json;

Strings lines_of(const std::string& path) {
    Strings lines;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        lines.push_back(line);
    }
    return lines;
}

std::vector<json> read(const std::string& path, std::string_view kind = {}) {
    std::vector<json> found;
    for (const std::string& line : lines_of(path)) {
        REQUIRE(line.starts_with("{\"kind\":"));
        if (json parsed = json::parse(line); kind.empty() || parsed["kind"] == kind) {
            found.push_back(std::move(parsed));
        }
    }
    return found;
}

/// A short run that has a line of every kind, and gives the same bytes each time.
void play_the_fixture(const std::string& path) {
    const MemoryScopes memory{.read = [](void*) { return MemoryReading{4096, 8192, 2}; },
                              .read_tag =
                                  [](void*, std::uint32_t tag) {
                                      return tag == 0 ? MemoryReading{4096, 8192, 2, 1, 12'288}
                                                      : MemoryReading{};
                                  }};
    Rig rig({.budget_ms = 16.5, .trace_path = path, .memory = memory});
    Worker worker;
    rig.believe_evidence();
    rig.profiler.begin_section("level 1");
    for (int frame = 1; frame <= 26; ++frame) {
        rig.frame([&] {
            PERFRING_PHASE("update");
            PERFRING_COUNTER("enemies", frame == 22 ? 1234.5 : 3);
            rig.work("ai", frame == 22 ? 50 : 10);
            if (frame == 22) {
                PERFRING_MARK("wave");
                worker.run([&] { rig.work("job", 0); });
            }
            PERFRING_WAIT("present");
            rig.sleep(6);
            const std::array passes = {GpuPass{"scene", 0, ms(3)}};
            rig.profiler.set_gpu_time(rig.profiler.current_frame(), ms(4), passes);
        });
    }
}

/// But for the header, which has the time and the machine, and the line numbers of this file.
Strings body_of(const std::string& path) {
    Strings lines = lines_of(path);
    REQUIRE(lines.size() > 30);
    lines.erase(lines.begin());
    for (std::string& line : lines) {
        line = without_gained_keys(line.substr(0, line.find(",\"line\":")));
    }
    return lines;
}

} // namespace

TEST_CASE("version 1 is still written as its fixture has it") {
    const Scratch scratch;
    play_the_fixture(scratch.path());
    CHECK(body_of(scratch.path()) == body_of(TRACE_FIXTURES "/version-1.jsonl"));
}

TEST_CASE("a trace has the documented lines") {
    const Scratch scratch;
    play_the_fixture(scratch.path());
    const std::vector<json> lines = read(scratch.path());
    CHECK(lines.front()["version"] == 1);
    CHECK(lines.front()["program"] == "engine_tests");
    CHECK(lines.front()["budget_ns"] == 16'500'000);
    CHECK(lines.back()["frames"] == 26);
    CHECK(lines.back()["frame_time"]["p50_ns"] == ms(16));

    const json frame = read(scratch.path(), "frame").at(21);
    CHECK(frame["start_ns"] == ms(21 * 16));
    CHECK(frame["times"]["busy_ns"] == ms(50));
    CHECK(frame["times"]["phases"] == json{{"update", ms(56)}});
    CHECK(frame["spans"][2] == json{5, 0, ms(50), ms(6), 0});
    CHECK(frame["counters"]["enemies"] == 1234.5);
    const json hitch = read(scratch.path(), "hitch").at(0);
    CHECK(hitch["suspect"] == "update/ai");
    CHECK(hitch["cause"] == "cpu");
    CHECK(hitch["activity"]["cpu_ns"] == ms(50));
}

TEST_CASE("a trace agrees with the live run and names a path before it uses it") {
    const auto detail = GENERATE(TraceDetail::hitches, TraceDetail::full);
    const Scratch scratch;
    std::mt19937_64 random(4);
    Capture live;
    {
        Rig rig({.frames = 1300, .trace_path = scratch.path(), .trace_detail = detail},
                3'579'545'001);
        rig.now = (1ULL << 63U) - 5'000'000'000;
        rig.repeat(1300, [&] {
            span(std::to_string(random() % 50), [&] {
                rig.now += (random() % 40 == 0 ? 200'000'000 : 35'000'000) + random() % 999;
            });
            if (random() % 2 == 0) {
                rig.profiler.set_gpu_time(rig.profiler.current_frame(), random() % 1000);
            }
        });
        rig.profiler.flush();
        CHECK(read(scratch.path(), "frame").size() == 1300);
        live = rig.profiler.capture();
    }
    std::map<std::uint32_t, std::string> paths;
    std::size_t frames = 0;
    std::size_t hitches = 0;
    Strings heap_lines;
    for (const json& line : read(scratch.path())) {
        if (line["kind"] == "path") {
            paths[line["id"]] = line["name"];
        } else if (line["kind"] == "frame") {
            const FrameRecord& frame = live.frames()[frames++];
            const bool near_a_hitch = std::ranges::any_of(live.hitches(), [&](const Hitch& hitch) {
                return frame.frame + 2 >= hitch.first_frame &&
                       frame.frame < hitch.first_frame + hitch.frame_count + 2;
            });
            REQUIRE(line["frame"] == frame.frame);
            REQUIRE(line["times"]["frame_ns"] == frame.times.frame_ns);
            REQUIRE(line["times"].contains("gpu_ns") == frame.times.gpu_ns.has_value());
            REQUIRE(line.contains("spans") == (near_a_hitch || detail == TraceDetail::full));
            if (line.contains("spans")) {
                REQUIRE(paths.at(line["spans"][0][0]) == frame.spans[0].name);
                REQUIRE(line["spans"][0][3] == frame.spans[0].ns);
            }
        } else if (line["kind"] == "hitch") {
            REQUIRE(line["text"] == live.hitches()[hitches++].text);
        } else if (line["kind"] == "snapshot" || line["kind"] == "diff") {
            heap_lines.push_back(line["kind"].get<std::string>() + " " + std::to_string(frames));
        }
    }
    CHECK(hitches == live.summary().hitches);
    CHECK(hitches > 10);
    CHECK(heap_lines == Strings{"snapshot 1", "snapshot 600", "diff 600", "snapshot 1200",
                                "diff 1200", "snapshot 1300", "diff 1300"});
}

TEST_CASE("a trace whose name is not UTF-8 is written all the same") {
    const Scratch scratch;
    {
        Rig rig({.trace_path = scratch.file("caf\xE9.jsonl")});
        rig.frames(3, 16);
    }
    const std::filesystem::directory_iterator file(scratch.folder);
    REQUIRE(file != std::filesystem::directory_iterator());
    CHECK(std::filesystem::file_size(file->path()) > 0);
}

TEST_CASE("names stay text in a trace") {
    const Scratch scratch;
    const Strings names = {"100% s", "%s%n", "a\"b\\", "</script>", "new\nline\x01", "", "日本語"};
    {
        Rig rig({.trace_path = scratch.path()});
        rig.frame([&] {
            for (const std::string& name : names) {
                rig.work(name, 1);
            }
            rig.work("broken\xFF\xC3", 1);
        });
    }
    const std::vector<json> paths = read(scratch.path(), "path");
    for (std::size_t index = 0; index < names.size(); ++index) {
        CHECK(paths.at(index + 2)["name"] == names[index]);
    }
    CHECK(paths.back()["name"] == "broken\\xFF\\xC3");
}

TEST_CASE("a full disk or a missing folder gives one warning and a count") {
    const auto [path, cause] =
        GENERATE(std::pair("/dev/full", "No space left on device"),
                 std::pair("no/such/folder.jsonl", "No such file or directory"));
    Rig rig({.trace_path = path});
    for (int round = 0; round < 3; ++round) {
        rig.frames(100, 10);
        rig.profiler.flush();
    }
    CHECK(rig.said == Strings{"trace-failed"});
    CHECK(has(rig.last_words, std::filesystem::path(path).filename().string()));
    CHECK(has(rig.last_words, cause));
    CHECK(rig.losses().trace_records >= 300);
    CHECK(rig.last().frame == 300);
}

TEST_CASE("the environment chooses the trace and its detail") {
    const Scratch scratch;
    const Variable trace("PERFRING_TRACE", scratch.path());
    for (const std::string detail : {"full", "verbose"}) {
        const Variable chosen("PERFRING_TRACE_DETAIL", detail);
        std::filesystem::remove(scratch.path());
        CHECK(Rig({.trace_path = "no/such/folder.jsonl"}).said ==
              (detail == "full" ? Strings{} : Strings{"bad-environment"}));
        CHECK(read(scratch.path(), "header").at(0)["detail"] ==
              (detail == "full" ? "full" : "hitches"));
    }
}

TEST_CASE("messages of any size come out of the queue as they went in") {
    detail::MessageQueue<std::string_view> queue(64);
    std::deque<std::string> model;
    std::mt19937_64 random(8);
    int refused = 0;
    for (int step = 0; step < 5000; ++step) {
        const std::string text(random() % 200, static_cast<char>('a' + step % 26));
        if (random() % 2 == 0) {
            REQUIRE(queue.pop([&](std::string_view message) {
                REQUIRE(message == model.front());
            }) == !model.empty());
            model.erase(model.begin(), model.begin() + (model.empty() ? 0 : 1));
        } else if (queue.push([&](detail::Packer& packer) {
                       return packer.put(std::string_view(text));
                   })) {
            model.push_back(text);
        } else {
            REQUIRE_FALSE(model.empty());
            ++refused;
        }
    }
    CHECK(refused > 100);
}

// These need pipes and locales as POSIX has them.
#if !defined(_WIN32)

TEST_CASE("a decimal-comma locale changes no byte of a trace and is left alone") {
    const Scratch scratch;
    // The build makes this locale, since few machines have it installed.
    const Variable locpath("LOCPATH", TEST_LOCALES);
    REQUIRE(std::setlocale(LC_ALL, "de_DE.UTF-8") != nullptr);
    struct Comma : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] std::string do_grouping() const override { return "\3"; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
    play_the_fixture(scratch.path());
    const std::string c_text = std::to_string(0.5);
    const std::string stream_text = (std::ostringstream() << 0.5).str();
    std::locale::global(before);
    CHECK(c_text == "0,500000");
    CHECK(stream_text == "0,5");
    CHECK(body_of(scratch.path()) == body_of(TRACE_FIXTURES "/version-1.jsonl"));
}

TEST_CASE("no frame waits for a disk that blocks and the trace goes on when it answers") {
    const Scratch scratch;
    // Opening a pipe blocks until someone reads it.
    REQUIRE(mkfifo(scratch.path().c_str(), 0600) == 0);
    std::vector<json> lines;
    std::uint64_t lost = 0;
    std::jthread reader;
    {
        Rig rig({.trace_path = scratch.path()});
        rig.frames(20'000, 10);
        CHECK(rig.said == Strings{"trace-behind"});
        reader = std::jthread([&] {
            for (const std::string& line : lines_of(scratch.path())) {
                if (!has(line, "\"in_budget\"") || has(line, "\"frame\":20001,")) {
                    lines.push_back(json::parse(line));
                }
            }
        });
        lost = rig.losses().trace_records;
        rig.frame([&] { rig.work("after", 10); });
    }
    reader.join();
    CHECK(lost > 1000);
    CHECK(std::ranges::count_if(lines, [](const json& line) { return line["kind"] == "frame"; }) ==
          1);
    CHECK(lines.back()["frames"] == 20'001);
    CHECK(lines.back()["losses"]["trace_records"] >= lost);
}

TEST_CASE("a game still exits if the disk never answers") {
    const Scratch scratch;
    REQUIRE(mkfifo(scratch.path().c_str(), 0600) == 0);
    Strings said;
    {
        Profiler profiler({.trace_path = scratch.path(),
                           .diagnostics = {[](void* list, const Diagnostic& diagnostic) {
                                               static_cast<Strings*>(list)->emplace_back(
                                                   diagnostic.id);
                                           },
                                           &said}});
        profiler.begin_frame();
        profiler.end_frame();
    }
    CHECK(said == Strings{"trace-behind"});
}

#endif
