#include "c/handles.hpp"
#include "support/rig.hpp"

#include <cstddef>

TEST_CASE("C's spans have their kinds and its values arrive") {
    Rig rig;
    std::string name = "update";
    rig.frame([&] {
        const perfring_span phase = perfring_begin_kind(PERFRING_KIND_PHASE, name.c_str());
        name = "reused";
        const perfring_span odd = perfring_begin_kind(99, nullptr);
        rig.run(2);
        perfring_end(odd);
        const perfring_span asset = perfring_begin_kind(PERFRING_KIND_ASSET, "mesh");
        perfring_track_allocation(&name, 77);
        perfring_end(asset);
        perfring_end(phase);
        const perfring_span wait = perfring_begin_kind(PERFRING_KIND_WAIT, "present");
        rig.sleep(5);
        perfring_end(wait);
        perfring_end(0);
        perfring_counter("enemies", 3);
        perfring_mark("wave");
    });
    CHECK(rig.spans() == Strings{"0 update 0+2", "1  0+2", "0 present 2+5"});
    CHECK(rig.last().times.busy_ns == ms(2));
    CHECK(rig.last().times.phases[0].name == "update");
    CHECK(rig.last().counters[0].value == 3);
    CHECK(rig.last().marks[0].name == "wave");
    CHECK(tag_row(rig.profiler.heap_snapshot(), TagClass::asset, "mesh").live_bytes == 77);
    CHECK(rig.said.empty());
}

TEST_CASE("a script that fails inside a span spoils no later frame") {
    Rig rig;
    const int kind =
        GENERATE(as<int>{}, PERFRING_KIND_SPAN, PERFRING_KIND_WAIT, PERFRING_KIND_ASSET);
    rig.frame([&] { perfring_begin_kind(kind, "script"); });
    rig.frame([&] { rig.work("next", 4); });
    CHECK(rig.spans().at(0) == "0 next 0+4");
    CHECK(rig.last().times.busy_ns == ms(4));
}

TEST_CASE("C's config may be shorter than today's and a null handle does nothing") {
    Strings heard;
    perfring_config config{.size = sizeof config, .budget_ms = -1, .frames = 2};
    config.diagnostic = [](void* list, const char* id, const char*) {
        static_cast<Strings*>(list)->emplace_back(id);
    };
    config.user = &heard;
    const auto frames_kept = [&] {
        perfring_profiler* const profiler = perfring_create(&config);
        for (int frame = 0; frame < 5; ++frame) {
            perfring_begin_frame(profiler);
            perfring_end_frame(profiler);
        }
        const std::size_t kept = profiler->inner.ring().size();
        perfring_destroy(profiler);
        return kept;
    };
    CHECK(frames_kept() == 2);
    CHECK(heard == Strings{"bad-config"});
    config.size = offsetof(perfring_config, frames);
    config.budget_ms = 0;
    CHECK(frames_kept() == 5);

    perfring_end_frame(nullptr);
    perfring_destroy(nullptr);
    CHECK_FALSE(perfring_debug_tools(nullptr));
}

TEST_CASE("a C game's text reaches its verdict") {
    Rig rig;
    rig.frames(30, 10);
    rig.frame([&] {
        const perfring_span load = perfring_begin("load");
        perfring_text(nullptr);
        perfring_text("wall.png");
        rig.run(50);
        perfring_end(load);
    });
    CHECK(rig.only_hitch().detail == "wall.png");
}

TEST_CASE("C gives the game's time") {
    perfring_profiler* const profiler = perfring_create(nullptr);
    for (const double seconds : {5.0, 7.0}) {
        perfring_begin_frame(profiler);
        perfring_set_game_time(profiler, seconds);
        perfring_end_frame(profiler);
    }
    const FrameRecord frame = profiler->inner.ring()[1];
    CHECK(frame.animation_error_ns ==
          2'000'000'000 - static_cast<std::int64_t>(frame.times.frame_ns));
    perfring_set_game_time(nullptr, 1);
    perfring_destroy(profiler);
}
