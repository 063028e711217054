#include "support/rig.hpp"
#include "support/scratch.hpp"
#include "trace/trace_folder.hpp"

#include <algorithm>

namespace {

Strings traces_in(const std::string& folder) {
    Strings texts;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
        if (file.path().filename().string().starts_with("perfring-20")) {
            texts.push_back(must(detail::os::read_whole_file(file.path().string())));
        }
    }
    return texts;
}

} // namespace

TEST_CASE("each run gets a dated trace of its own in a folder") {
    const Scratch scratch;
    const std::string folder = scratch.file("new/runs");
    // The first makes the folder, and after that it needs no slash.
    for (const auto& [path, build] :
         {std::pair(folder + "/", "first"), {folder, "second"}, {folder, "third"}}) {
        Rig rig({.trace_path = path, .build = build});
        rig.frames(3, 10);
        CHECK(rig.said.empty());
    }
    const Strings traces = traces_in(folder);
    CHECK(traces.size() == 3);
    for (const char* const build : {"first", "second", "third"}) {
        CHECK(std::ranges::count_if(traces, [&](const std::string& text) {
                  return has(text, build) && has(text, "summary");
              }) == 1);
    }
}

TEST_CASE("a folder of traces stops growing at its limit, and loses no file") {
    const Scratch scratch;
    static_cast<void>(scratch.with(std::string(50'000, 'x'))); // not one of perfring's dated traces
    const Config config{.trace_path = scratch.folder, .trace_folder_bytes = 20'000};
    {
        Rig rig(config);
        rig.frames(500, 10);
        rig.profiler.flush();
        CHECK(rig.said == Strings{"traces-full"});
        CHECK(rig.settled().summary().losses.trace_records > 300);
    }
    const std::uint64_t bytes = detail::trace_bytes_in(scratch.folder);
    CHECK((bytes >= 20'000 && bytes < 23'000));
    {
        Rig rig(config);
        rig.frames(5, 10);
        rig.profiler.flush();
        CHECK(rig.said == Strings{"traces-full"});
    }
    const Strings traces = traces_in(scratch.folder);
    REQUIRE(traces.size() == 1);
    CHECK(traces[0].size() == bytes);
    // So it is not taken for a crash.
    CHECK(has(traces[0], "{\"kind\":\"summary\",\"frames\":500,"));
}
