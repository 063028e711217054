// What a capture has for the panel: the whole run's outline, and a way to be taken in slices.
#include "model/capture_data.hpp"
#include "recorder/extensions.hpp"
#include "support/rig.hpp"

using detail::RunOutline;

TEST_CASE("the outline of a long run has each spike at its time, in a fixed number of stretches") {
    const std::uint64_t frames = GENERATE(100U, 4'000U, 600'000U);
    RunOutline outline;
    FrameRecord frame;
    std::uint64_t spike_ns = 0;
    for (frame.frame = 1; frame.frame <= frames; ++frame.frame) {
        const bool is_spike = frame.frame == frames / 3;
        // A longer frame beside it is no hitch, and must not hide it.
        frame.times.frame_ns = ms(is_spike ? 50 : (frame.frame == frames / 3 + 1 ? 90 : 16));
        frame.status = is_spike ? FrameStatus::hitch : FrameStatus::in_budget;
        spike_ns = is_spike ? frame.start_ns : spike_ns;
        outline.add(frame);
        frame.start_ns += frame.times.frame_ns;
    }
    REQUIRE(outline.stretches().size() <= RunOutline::MOST_STRETCHES);
    CHECK(outline.stretches().size() == (frame.start_ns - ms(16)) / outline.stretch_ns() + 1);
    const RunOutline::Stretch& found = outline.stretches()[spike_ns / outline.stretch_ns()];
    CHECK(found.frame == frames / 3);
    CHECK(found.frame_ns == ms(50));
}

TEST_CASE("a capture taken in slices gains on the game and ends up the same as a whole one") {
    Rig rig({.budget_ms = 16});
    const auto play = [&](double extra_ms) {
        rig.frame([&] {
            for (int call = 0; call < 160; ++call) {
                rig.work("ray", 0.1);
            }
            rig.work("load", extra_ms);
        });
    };
    for (int frame = 1; frame <= 700; ++frame) {
        play(frame % 100 == 0 ? 50 : 0);
    }
    Capture sliced;
    int slices = 1;
    for (; !detail::capture_a_slice(rig.profiler, sliced, 1); ++slices) {
        REQUIRE(slices < 600);
        play(0);
    }
    CHECK(slices > 100);
    const Capture whole = rig.profiler.capture();
    REQUIRE(sliced.frames().size() == 600);
    CHECK(std::ranges::equal(sliced.frames(), whole.frames(), {}, &FrameRecord::frame,
                             &FrameRecord::frame));
    CHECK(sliced.frames().front().spans.size() == 161);
    CHECK(sliced.hitches().size() == 7);
    CHECK(std::ranges::equal(sliced.hitches(), whole.hitches(), {}, &Hitch::text, &Hitch::text));
}
