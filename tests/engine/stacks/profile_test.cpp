// From made-up samples to the call trees of the Functions tab.
#include "locations.hpp"
#include "report/call_tree.hpp"
#include "stacks/profile_builder.hpp"

namespace {

/// A game whose frames start 20 ms apart.
struct Profiled {
    /// Plays a frame with a sample of 4 ms for each of these functions, which `main` calls.
    void play(std::initializer_list<std::string_view> functions,
              FrameStatus status = FrameStatus::in_budget) {
        FrameRecord& frame = frames.emplace_back();
        frame.frame = frames.size();
        frame.times.frame_ns = ms(20);
        frame.status = status;
        builder.begin_frame(frame.frame, frame.frame * ms(20));
        for (const std::string_view function : functions) {
            builder.add({.calls = {std::make_shared<std::vector<Location>>(
                             std::vector{in_game("main"), in_game(function)})},
                         .frame_start_ns = frame.frame * ms(20),
                         .weight_ns = ms(4)});
        }
    }
    [[nodiscard]] detail::FunctionProfile profile() const { return builder.profile(frames.size()); }

    ProfileBuilder builder;
    std::vector<FrameRecord> frames;
};

/// "depth function ms/typical ms"
Strings rows_of(const detail::CallTree& tree) {
    Strings rows;
    for (const StackNode& node : tree.nodes) {
        rows.push_back(std::to_string(node.depth) + " " + std::string(node.function) + " " +
                       std::to_string(node.ns / ms(1)) + "/" +
                       std::to_string(node.typical_ns / ms(1)));
    }
    return rows;
}

} // namespace

TEST_CASE("the typical frame is the mean of the healthy ones, and a range is set against it") {
    Profiled game;
    game.play({"draw", "physics"});
    game.play({"physics"});
    game.play({"physics", "load", "load", "load"}, FrameStatus::hitch);
    const detail::FunctionProfile profile = game.profile();
    const detail::CallTree typical = detail::typical_call_tree(profile, game.frames);
    CHECK(rows_of(typical) == Strings{"0 main 6/6", "1 physics 4/4", "1 draw 2/2"});
    CHECK(typical.frames == 2);
    CHECK(typical.samples == 3);
    CHECK(rows_of(detail::call_tree_of(profile, std::span(game.frames).last(2), game.frames)) ==
          Strings{"0 main 10/6", "1 load 6/0", "1 physics 4/4"});
}

TEST_CASE("a frame that lost samples to make room is left out of the profile") {
    Profiled game;
    for (int frame = 0; frame < 2000; ++frame) {
        game.play({"draw", "draw", "draw"});
    }
    const detail::CallTree typical = detail::typical_call_tree(game.profile(), game.frames);
    CHECK(typical.frames == ProfileBuilder::MAX_SAMPLES / 3);
    CHECK(typical.running_ns == ms(12));
}

TEST_CASE("a profile stays the same size however many functions come and go") {
    std::deque<std::string> names;
    Profiled game;
    for (int frame = 0; frame < 5000; ++frame) {
        game.play({"draw", names.emplace_back("script_" + std::to_string(frame)),
                   names.emplace_back("native_" + std::to_string(frame))});
    }
    const detail::FunctionProfile profile = game.profile();
    CHECK(profile.calls.size() <= ProfileBuilder::MAX_CALLS + 2);
    CHECK(rows_of(detail::typical_call_tree(profile, game.frames))[1] == "1 draw 4/4");
    CHECK(rows_of(detail::call_tree_of(profile, std::span(game.frames).last(1), game.frames))[0] ==
          "0 main 12/12");
}
