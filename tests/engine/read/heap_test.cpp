// What is shown of a trace that has allocation sites.
#include <perfring/read.hpp>

#include "bench/compare/run_digest.hpp"
#include "report/heap_report.hpp"
#include "support/rig.hpp"
#include "trace/lines.hpp"

#include <nlohmann/json.hpp>

#include <fstream>
#include <sstream>

namespace {

const char* const SITES_TRACE = TRACE_SEEDS "/sites.jsonl";

Capture run_with_sites() {
    ReadResult result = read_file(SITES_TRACE);
    REQUIRE(result.error.empty());
    return std::move(result.capture);
}

} // namespace

TEST_CASE("a snapshot's sites are written as they are read") {
    const Capture run = run_with_sites();
    const std::string text = (std::ostringstream() << std::ifstream(SITES_TRACE).rdbuf()).str();
    REQUIRE(run.heap_snapshots().size() == 3);
    for (const HeapSnapshot& snapshot : run.heap_snapshots()) {
        std::string line;
        detail::write_snapshot(line, snapshot);
        INFO(line);
        CHECK(has(text, line));
    }
}

TEST_CASE("the heap's report is of the game's heap, and names what leaks, grew and churns") {
    const Capture run = run_with_sites();
    const std::string text = heap_report(run, detail::HeapStretch(run));
    INFO(text);
    CHECK(has(text, "60.0 KB a second, over the last 12.0 s, mostly in log_event (log.cpp:12)"));
    CHECK(has(text, "outside the counted heap: resident memory is growing by 1.0 MB a second"));
    CHECK(has(text, "At frame 120: 102.0 KB\n"));
    CHECK(has(text, "leaves out the graphics driver's 4.0 KB and perfring's own 8.0 KB."));
    CHECK(has(text, "Since frame 1: +100.0 KB, and +2.0 MB resident"));
    const auto leader_under = [&](const char* title) {
        const std::size_t row = text.find('\n', text.find("site\n", text.find(title))) + 1;
        return text.substr(row, text.find('\n', row) - row);
    };
    CHECK(leader_under("allocate most, estimated").ends_with("lambda (sparks.cpp:41)"));
    CHECK(has(leader_under("grew most since frame 10"), "+100.0 KB"));
}

TEST_CASE("the heap's JSON has each site's rate and change over the stretch that was asked for") {
    const Capture run = run_with_sites();
    auto whole = nlohmann::json::parse(heap_json(run, detail::HeapStretch(run)));
    CHECK(whole["live_bytes"] == 104'448);
    CHECK(whole["tags"][2]["allocs_per_frame"] == 300);
    CHECK(whole["sites"][0] == R"({"function": "log_event", "file": "log.cpp", "line": 12,
        "tag": "update", "class": "span", "live_bytes": 104448, "live_error_bytes": 3264,
        "live_blocks": 408, "allocs_per_frame": 4, "change_bytes": 102400})"_json);
    CHECK(whole["sites"][1]["file"].is_null());
    CHECK(whole["sites"][3]["function"] == "load_menu");
    CHECK(whole["sites"][3]["change_bytes"] == -8192);
    CHECK(whole["leaks"][0]["line"] == 12);
    CHECK(whole["leaks"][1]["tag"].is_null());

    auto early = nlohmann::json::parse(heap_json(run, detail::HeapStretch(run, 0, 119)));
    CHECK(early["sites"][0]["function"] == "load_menu");
    CHECK(early["sites"][0]["change_bytes"].is_null());
}

TEST_CASE("a comparison knows a site by its function and file, whatever line it has moved to") {
    const detail::RunDigest digest(run_with_sites());
    CHECK(digest.site_bytes.at("log_event (log.cpp)") == 104'448);
    CHECK(digest.site_bytes.at("draw_<b>, in the driver") == 4096);
    CHECK(digest.site_allocs.at("lambda (sparks.cpp)") == 296);
}
