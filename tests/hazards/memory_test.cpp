// With little memory a part of perfring turns off and says so, and the game goes on.
#include "child.hpp"

#include <malloc.h>
#include <sys/resource.h>

namespace {

constexpr std::size_t MB = std::size_t{1} << 20U;

/// As `ulimit -v`: the process may grow by only so much.
void leave_room_for(std::size_t bytes) {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit limit{pages * 4096 + bytes, RLIM_INFINITY};
    insist(setrlimit(RLIMIT_AS, &limit) == 0, "setrlimit");
}

} // namespace

TEST_CASE("a Profiler that finds too little memory turns off what does not fit") {
    const Scratch scratch;
    std::string all_said;
    for (std::size_t room_mb = 0; room_mb <= 120; room_mb += 2) {
        std::filesystem::remove(scratch.path());
        Child child([&] {
            const Config config{.trace_path = scratch.path()};
            leave_room_for(room_mb * MB);
            Game game(config);
            game.play(30);
            game.play(1, 80);
        });
        CAPTURE(room_mb);
        REQUIRE(child.ending() == "status 0");
        CHECK((frames_in(scratch.path()) == 31 || has(child.errors(), "perfring: ")));
        all_said += child.errors();
    }
    CHECK(has(all_said, "[profiler-off]"));
    CHECK(has(all_said, "[trace-failed]"));
}

TEST_CASE("a trace's thread that runs out of memory stops and says so") {
    const Scratch scratch;
    Child child([&] {
        // Otherwise each thread has addresses set aside, which the limit does not reach.
        mallopt(M_ARENA_MAX, 1);
        Game game(
            {.max_spans = 30'000, .trace_path = scratch.path(), .trace_detail = TraceDetail::full});
        game.play(3);
        game.profiler.flush();
        leave_room_for(0);
        for (void* volatile block = &game; block != nullptr;) {
            block = std::malloc(16'384);
        }
        for (int count = 0; count < 10'000; ++count) {
            PERFRING_SPAN("a line too long for the memory that is left");
        }
        game.play(1);
        game.profiler.flush();
        game.play(3);
    });
    CHECK(child.ending() == "status 0");
    CHECK(has(child.errors(), "Cannot allocate memory; the game goes on without it"));
    CHECK(frames_in(scratch.path()) == 3);
}

TEST_CASE("a report that finds too little memory fails and says so") {
    const Scratch reports;
    int saved = 0;
    int failed = 0;
    for (std::size_t room = 0; saved == 0; room += MB / 2) {
        Child child([&] {
            mallopt(M_ARENA_MAX, 1);
            Game game;
            insist(static_cast<bool>(configure_saving(game.profiler, {.folder = reports.folder})),
                   "setup");
            game.play(100);
            // Noise, so that its PNG takes much memory to compress.
            Screenshot noise{512, 512, std::vector<std::uint8_t>(MB)};
            std::ranges::generate(noise.rgba, std::minstd_rand(1));
            leave_room_for(room);
            const bool started = static_cast<bool>(save_report(game.profiler, std::move(noise)));
            game.profiler.flush();
            game.play(3);
            insist(started || save_status(game.profiler).saved == 0, "the status is true");
        });
        CAPTURE(room, child.errors());
        REQUIRE(child.ending() == "status 0");
        ++(has(child.errors(), "[report-saved]") ? saved : failed);
        REQUIRE((saved != 0 || has(child.errors(), "[report-failed]")));
        REQUIRE(room < 200 * MB);
    }
    CHECK(failed > 5);
}
