#include "analysis/stack_question.hpp"
#include "locations.hpp"

namespace {

MergedStack merged(const std::vector<WeightedSample>& samples) {
    return merge_samples(samples);
}

Strings outline(const MergedStack& stack) {
    Strings lines;
    for (const StackNode& node : stack.nodes) {
        lines.push_back(std::string(node.depth, ' ') + std::string(node.function) + " " +
                        std::to_string(node.ns) + (node.blamed ? "!" : ""));
    }
    return lines;
}

} // namespace

TEST_CASE("samples merge into a tree, and the game's call into a library is named") {
    const Location start = in_library("start");
    const Location top = in_game("main");
    const MergedStack stack =
        merged({{{start, top, in_game("load_texture", 80), in_library("malloc")}, 1, true},
                {{start, top, in_game("load_texture", 88), in_library("inflate"),
                  in_library("inner"), in_library("fast")},
                 4,
                 true},
                {{start, top, in_game("load_texture", 88), in_library("inflate")}, 4, true},
                {{start, top, in_game("draw")}, 20, false}});
    CHECK(outline(stack) == Strings{"main 29!", " draw 20", " load_texture 9!", "  inflate 8!",
                                    "   fast 4", "  malloc 1"});
    CHECK(stack.where == "inflate ← load_texture (a.cpp:88)");
    CHECK(stack.function == "load_texture");
    CHECK(stack.nodes[0].samples == 4);
}

TEST_CASE("the blame stops at the function that has over half of the time that counts") {
    const Location top = in_game("main", 3);
    const Location tick = in_game("tick", 9);
    CHECK(merged({{{top, tick, in_game("a")}, 5, true}, {{top, tick, in_game("b")}, 5, true}})
              .where == "tick (a.cpp:9) ← main (a.cpp:3)");
    const MergedStack unblamed = merged({{{top, tick}, 5, false}});
    CHECK(unblamed.where.empty());
    CHECK(outline(unblamed) == Strings{"main 5", " tick 5"});
    CHECK(merged({}).nodes.empty());
}

TEST_CASE("a lambda is named with the function that it belongs to") {
    const MergedStack stack = merged({{{in_game("main"), in_game("spawn", 7), in_game("operator()"),
                                        in_game("spawn::lambda", 9), in_library("malloc")},
                                       1,
                                       true}});
    CHECK(stack.where == "malloc ← spawn::lambda (a.cpp:9) ← spawn (a.cpp:7)");
    CHECK(stack.function == "spawn");
}

TEST_CASE("a blocked thread's verdict has its system call and file") {
    const Location load = in_game("load", 4);
    CHECK(merged({{{load, in_library("fread"), in_library("read"), in_call("read", "a\nb.pak")},
                   1,
                   true}})
              .where == "read \"a\\x0Ab.pak\" ← fread ← load (a.cpp:4)");
    CHECK(merged({{{load, in_library("pread"), in_call("pread64")}, 1, true}}).where ==
          "pread64 ← load (a.cpp:4)");
}

TEST_CASE("a stripped function's samples merge, and it is named by module, build and offset") {
    const auto at = [](std::uint64_t function, std::uint64_t offset) {
        return Location{{.module = "doom", .build_id = "0123456789abcdef", .offset = offset},
                        function};
    };
    const MergedStack stack = merged({{{at(0x100, 0x11f)}, 2, true},
                                      {{at(0x100, 0x120)}, 2, true},
                                      {{at(0x200, 0x204)}, 3, true}});
    CHECK(stack.where == "doom+0x120 (build 01234567)");
    CHECK(stack.nodes.size() == 2);
    const Location in_sdl{
        {.module = "libSDL2-2.0.so.0.2600.5", .offset = 9, .kind = StackKind::library}};
    CHECK(merged({{{at(0x100, 0x11f), in_sdl}, 1, true}}).where ==
          "libSDL2 ← doom+0x11f (build 01234567)");
}

TEST_CASE("a stack of any depth or width fits, with its innermost function") {
    Strings names;
    for (int index = 0; index < 300; ++index) {
        names.push_back("f" + std::to_string(index));
    }
    std::vector<WeightedSample> samples = {{{}, 1000, true}};
    for (const std::string& name : names) {
        samples[0].locations.insert(samples[0].locations.end(), 2, in_game(name));
        samples.push_back({{in_game("f0"), in_game("other"), in_game(name)}, 1, true});
    }
    const MergedStack stack = merged(samples);
    CHECK(stack.nodes.size() == detail::MAX_STACK_NODES);
    CHECK(stack.where == "f299 (a.cpp:1) ← f298 (a.cpp:1)");
    CHECK(stack.nodes[8].kind == StackKind::omitted);
}

TEST_CASE("a stack that lacks its outer functions joins the tree of a whole one") {
    const MergedStack stack = merged({{{in_game("tick"), in_game("a")}, 4, true},
                                      {{in_game("main"), in_game("tick"), in_game("a")}, 4, true}});
    CHECK(outline(stack) == Strings{"main 8!", " tick 8!", "  a 8!"});
}
