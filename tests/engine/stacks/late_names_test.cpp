#include "analysis/hitch_groups.hpp"
#include "analysis/stack_text.hpp"
#include "locations.hpp"
#include "model/capture_data.hpp"
#include "model/path_table.hpp"
#include "stacks/late_names.hpp"
#include "support/scratch.hpp"

#include <dlfcn.h>

using namespace perfring::detail;

namespace {

/// What is at each offset of the build "b1".
struct MadeUpArchive : SymbolArchive {
    Locations locations_of(const StackNode& node) override {
        const auto found = places.find(node.offset);
        return node.build_id == "b1" && found != places.end()
                   ? std::make_shared<std::vector<Location>>(found->second)
                   : nullptr;
    }
    Strings misses() override { return {}; }

    std::map<std::uint64_t, std::vector<Location>> places = {
        {0x110, {in_game("main", 5), in_game("update", 9)}},
        {0x120, {in_game("main", 6), in_game("draw", 30)}},
        {0x200, {in_game("stream", 40)}},
        {0x210, {in_game("stream", 41)}},
        {0x220, {in_game("stream", 42), in_game("parse", 70)}},
        {0x230, {in_game("stream", 43)}},
        {0x300, {in_game("sprites", 50)}},
        {0x400, {{{.function = "std::_Hashtable::_M_rehash", .kind = StackKind::library}}}}};
};

/// Each function of the stripped game is 0x100 long.
Location stripped(std::uint64_t offset, const char* build_id = "b1") {
    return {{.module = "game", .build_id = build_id, .offset = offset},
            offset & ~std::uint64_t{0xFF}};
}

/// A run as it is read from a trace, with a hitch for each set of samples.
struct StrippedRun {
    explicit StrippedRun(const std::vector<std::vector<WeightedSample>>& hitches) {
        run.paths = {{}, UNTRACKED_INFO, COLLECTION_INFO};
        run.summary.paths.resize(run.paths.size());
        for (const std::vector<WeightedSample>& samples : hitches) {
            const MergedStack& stack = stacks.emplace_back(merge_samples(samples));
            const std::uint64_t frame = 100 * stacks.size();
            run.hitches.push_back({.frame = frame,
                                   .frame_ns = ms(50),
                                   .typical_ns = ms(10),
                                   .first_frame = frame,
                                   .frame_count = 1,
                                   .lost_ns = ms(40),
                                   .suspect_path = UNTRACKED_PATH,
                                   .cause = "cpu",
                                   .text = "as saved",
                                   .changes = changes,
                                   .function = stack.function,
                                   .stack = stack.nodes,
                                   .explained_frame = frame,
                                   .confidence = "high"});
        }
        group_hitches_of_file(run.hitches, run.summary);
    }
    const Hitch& name() {
        MadeUpArchive archive;
        add_late_names(capture, archive);
        return run.hitches[0];
    }

    Capture capture;
    CaptureData& run = data_of(capture);
    std::deque<MergedStack> stacks;
    std::array<PathChange, 1> changes = {{{.path = UNTRACKED_PATH, .self_ns = ms(40)}}};
};

/// Samples at these offsets, and one in a function that main calls from elsewhere.
std::vector<WeightedSample> samples_in(std::initializer_list<std::uint64_t> offsets,
                                       const char* build_id = "b1") {
    std::vector<WeightedSample> samples = {
        {{stripped(0x120, build_id), stripped(0x300, build_id)}, 10, true}};
    for (const std::uint64_t offset : offsets) {
        samples.push_back({{stripped(0x110, build_id), stripped(offset, build_id)}, 10, true});
    }
    return samples;
}

} // namespace

TEST_CASE("symbols name a stripped stack, with what was inlined on the way to the blame") {
    StrippedRun game({samples_in({0x210, 0x210, 0x230})});
    CHECK(game.run.hitches[0].function == "game+0x200");
    const Hitch& hitch = game.name();
    CHECK(hitch.headline == "stream ran long on the CPU");
    CHECK((hitch.file == "a.cpp" && hitch.line == 41));
    CHECK(hitch.text == "Frame 100 took 50.0 ms (typical 10.0): +40.0 ms in (untracked): stream "
                        "(a.cpp:41) ← update (a.cpp:9), on the CPU outside every span");
    Strings rows;
    for (const StackNode& node : hitch.stack) {
        rows.push_back(std::string(node.depth, ' ').append(node.function) + ' ' +
                       std::to_string(node.ns));
    }
    CHECK(rows == Strings{"main 40", " update 30", "  stream 30", " sprites 10"});
}

TEST_CASE("a function that was inlined where most samples fell is named, and its hitches regroup") {
    StrippedRun game({samples_in({0x210, 0x220, 0x220, 0x230}), samples_in({0x230, 0x230, 0x220})});
    CHECK(game.run.summary.hitch_groups.size() == 1);
    CHECK(game.name().headline == "parse probably ran long on the CPU");
    const std::vector<HitchGroup>& groups = game.run.summary.hitch_groups;
    REQUIRE(groups.size() == 2);
    CHECK((groups[0].function == "parse" && groups[1].function == "stream" &&
           groups[1].lost_ns == ms(40)));
}

TEST_CASE(
    "the library's code in a stripped game gives way to its caller, and tells the mechanism") {
    const WeightedSample sample{{stripped(0x110), stripped(0x210), stripped(0x400)}, 10, true};
    StrippedRun game({{sample, sample, sample}});
    const Hitch& hitch = game.name();
    CHECK(hitch.function == "stream");
    CHECK(hitch.mechanism == "container_growth");
    CHECK(has(hitch.advice, "reserve"));
}

TEST_CASE("symbols keep the hitches that a saved report counts but no longer has") {
    StrippedRun game({samples_in({0x210, 0x210, 0x210})});
    std::vector<HitchGroup>& groups = game.run.summary.hitch_groups;
    groups[0].count = 7;
    groups[0].lost_ns = ms(280);
    groups.push_back(
        {.path = UNTRACKED_PATH, .count = 2, .lost_ns = ms(20), .function = "game+0x300"});
    game.name();
    REQUIRE(groups.size() == 2);
    CHECK((groups[0].function == "stream" && groups[0].count == 7 && groups[0].lost_ns == ms(280)));
    CHECK((groups[1].function == "sprites" && groups[1].count == 2));
}

TEST_CASE("symbols name a hang and a lock's holder, and leave another build as it was") {
    StrippedRun game({samples_in({0x210, 0x210}), samples_in({0x210, 0x210}, "b2")});
    game.run.hitches[0].culprit = {.thread = "sound", .function = "game+0x300"};
    game.run.hang = {.frame = 9, .ns = ms(2000), .threads = {{.stack = game.stacks[0].nodes}}};
    CHECK(must(game.name().culprit).function == "sprites");
    CHECK(game.capture.hang()->text ==
          "Frame 9 hung for at least 2.0 s in (untracked): stream (a.cpp:41) ← update (a.cpp:9)");
    CHECK((game.run.hitches[1].function == "game+0x200" && game.run.hitches[1].text == "as saved"));
}

TEST_CASE("an archive finds a debug file by its build id, and names one that does not match") {
    const Scratch scratch;
    std::filesystem::create_directories(scratch.file("1.0/debug"));
    std::filesystem::copy(STACKS_PLUG_IN ".stripped", scratch.file("1.0/game"));
    static_cast<void>(scratch.with("\177ELF, but damaged"));
    const auto only_miss = [&](const StackNode& node) {
        const auto archive = SymbolArchive::open({scratch.folder});
        CHECK(archive->locations_of(node) == nullptr);
        return archive->misses().at(0);
    };
    void* const library = dlopen(STACKS_PLUG_IN, RTLD_NOW);
    Dl_info loaded{};
    REQUIRE(dladdr(dlsym(library, "plug_in_wait"), &loaded) != 0);
    const StackNode node{.module = "game",
                         .build_id = "0123456789abcdef",
                         .offset =
                             static_cast<std::uint64_t>(static_cast<char*>(loaded.dli_saddr) -
                                                        static_cast<char*>(loaded.dli_fbase))};
    dlclose(library);
    CHECK(only_miss(node).ends_with("game is that build, but is stripped or damaged"));

    std::filesystem::copy(STACKS_PLUG_IN ".debug", scratch.file("1.0/debug/any name"));
    const Locations found = SymbolArchive::open({scratch.folder})->locations_of(node);
    REQUIRE(found != nullptr);
    CHECK((found->front().node.function == "plug_in_wait" &&
           found->front().node.file == "plug_in.cpp"));
    CHECK(only_miss({.module = "any", .build_id = "ff", .offset = node.offset}) ==
          "no symbols for any, build id ff: any name is another build, 0123456789abcdef, and was "
          "not used");
    CHECK_THROWS(SymbolArchive::open({scratch.file("missing")}));
}
