// However the game ends, it ends as it would have, and the trace has what happened.
#include "child.hpp"

#include <pthread.h>
#include <sys/time.h>

namespace {
std::atomic<int> exit_handlers_from_other_threads = 0;
}

// The linker sends every call of __cxa_atexit here.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __real___cxa_atexit(void (*handler)(void*), void* object, void* module);
extern "C" int __wrap___cxa_atexit(void (*handler)(void*), void* object, void* module) {
    exit_handlers_from_other_threads += gettid() != getpid() ? 1 : 0;
    return __real___cxa_atexit(handler, object, module);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

TEST_CASE("a hitch reaches the trace though no more frames come") {
    const auto [frame_ms, frames_after] = GENERATE(std::pair(16, 1), std::pair(100, 0));
    const Scratch scratch;
    Child child([&, frame_ms = frame_ms, frames_after = frames_after] {
        Game game({.budget_ms = 1.0 * frame_ms, .trace_path = scratch.path(), .hang_ms = 0});
        game.play(30, frame_ms);
        game.play(1, 500, "load");
        game.play(frames_after, frame_ms);
        stand_still();
    });
    REQUIRE(eventually([&] {
        return has(text_of(scratch.path()), "\"kind\":\"hitch\"") &&
               frames_in(scratch.path()) == 31U + frames_after;
    }));
    child.kill();

    const ReadResult run = read_file(scratch.path());
    REQUIRE(run.capture.hitches().size() == 1);
    CHECK(run.capture.hitches()[0].suspect == "load");
    CHECK(run.capture.find_frame(29)->spans.size() == 1);
    const std::string when = frame_ms == 16 ? "0:00" : "0:03";
    CHECK(has(markdown_of(run.capture), "worst 500.0 ms at " + when + "; the run was cut short"));
}

TEST_CASE("a hitch that goes on after it was written is amended and still counts once") {
    const Scratch scratch;
    const auto has_line = [&](const char* kind) {
        return eventually([&] { return has(text_of(scratch.path()), kind); });
    };
    Child child([&] {
        Game game({.trace_path = scratch.path(), .hang_ms = 0});
        game.play(30);
        game.play(1, 200, "load");
        insist(has_line("\"kind\":\"hitch\""), "the first frame is written");
        game.play(1, 900, "load");
        stand_still();
    });
    REQUIRE(has_line("\"kind\":\"verdict\""));
    child.kill();
    const ReadResult run = read_file(scratch.path());
    CHECK(run.capture.summary().hitches == 1);
    CHECK(run.capture.hitches()[0].text.starts_with("Frame 32 took 900.0 ms (typical 10.0), the "
                                                    "worst of 2 in a row"));
}

TEST_CASE("exit in mid-frame completes the trace and the report that is being saved") {
    const bool from_on_hitch = GENERATE(false, true);
    const Scratch scratch;
    const Scratch reports;
    Child child([&] {
        Game game({.trace_path = scratch.path()});
        const auto save_and_exit = [&] {
            insist(configure_saving(game.profiler, {.folder = reports.folder}) &&
                       save_report(game.profiler),
                   "it starts to save");
            std::exit(0);
        };
        game.play(30);
        game.play(1, 80);
        if (from_on_hitch) {
            game.profiler.on_hitch([&](const Hitch&) { save_and_exit(); });
            game.profiler.flush();
        }
        game.profiler.begin_frame();
        span("quit", save_and_exit);
    });
    CHECK(child.ending() == "status 0");
    const ReadResult run = read_file(scratch.path());
    CHECK(run.ended_cleanly);
    CHECK(run.capture.summary().frames == 31);
    CHECK(run.capture.summary().hitches == 1);
    CHECK(report_files_in(reports.folder) == 4);
}

TEST_CASE("exit on a worker ends a game whose static Profiler is in use") {
    const Scratch scratch;
    for (int round = 0; round < 10; ++round) {
        Child child([&] {
            // Registered first, so it runs last: the frames go on well past the destructor.
            static std::atomic<int> frames = 0;
            std::atexit([] {
                insist(eventually([last = frames + 100] { return frames >= last; }),
                       "the frames go on");
            });
            static Game game({.trace_path = scratch.path()});
            game.play(30);
            std::thread([] { std::exit(3); }).detach();
            for (Capture capture;; game.profiler.capture(capture, CaptureDetail::brief)) {
                game.play(1);
                const PerfRing& ring = game.profiler.ring();
                insist(ring[ring.size() - 1].frame >= 30, "the ring is still there");
                ++frames;
                usleep(100);
            }
        });
        REQUIRE(child.ending() == "status 3");
        CHECK(read_file(scratch.path()).ended_cleanly);
    }
}

TEST_CASE("exit in a signal's handler ends the game wherever the frame thread is") {
    const Scratch scratch;
    for (int round = 0; round < 12; ++round) {
        Child child([&] {
            Game game({.trace_path = scratch.path()});
            game.play(30);
            std::signal(SIGALRM, [](int) { std::exit(4); });
            const itimerval soon{{}, {0, 500 + 97 * round}};
            setitimer(ITIMER_REAL, &soon, nullptr);
            game.play(1'000'000);
        });
        REQUIRE(child.ending() == "status 4");
        CHECK(frames_in(scratch.path()) >= 30);
    }
}

TEST_CASE("after pthread_exit in main the process ends with the game's last thread") {
    const Scratch scratch;
    // A Child's own frames may not be unwound, so the game gets a thread that forks again.
    Child child([&] {
        const auto fork_and_wait = [](void* trace) -> void* {
            if (fork() == 0) {
                static Game game({.trace_path = *static_cast<std::string*>(trace)});
                game.play(30);
                std::thread([] {
                    // Longer than perfring takes to look whether the game has a thread left.
                    usleep(700'000);
                    game.play(5);
                }).detach();
                pthread_exit(nullptr);
            }
            int status = -1;
            wait(&status);
            _exit(status == 0 ? 0 : 1);
        };
        std::string trace = scratch.path();
        pthread_t thread{};
        pthread_create(&thread, nullptr, fork_and_wait, &trace);
        stand_still();
    });
    CHECK(child.ending() == "status 0");
    CHECK(read_file(scratch.path()).ended_cleanly);
    CHECK(frames_in(scratch.path()) == 35);
}

TEST_CASE("a forked child records nothing, never blocks and leaves the parent's files alone") {
    const Scratch scratch;
    const Scratch reports;
    Child child([&] {
        static Game game({.trace_path = scratch.path()});
        static Monotonic::Stats stats("named");
        insist(static_cast<bool>(configure_saving(game.profiler, {.folder = reports.folder})),
               "setup");
        game.play(100);
        static std::array<char, 4096> pool;
        const auto use_everything = [] {
            for (const char& block : pool) {
                track_allocation(&block, 1);
            }
            static_cast<void>(game.profiler.capture());
            static_cast<void>(save_report(game.profiler));
        };
        std::atomic<bool> is_done = false;
        std::thread busy([&] {
            while (!is_done) {
                use_everything();
            }
        });
        for (int round = 0; round < 40; ++round) {
            const pid_t forked = fork();
            if (forked == 0) {
                alarm(100);
                use_everything();
                game.play(50);
                game.profiler.flush();
                insist(game.profiler.ring().next_seq() == 100U + round,
                       "the child records nothing");
                std::exit(0);
            }
            int status = -1;
            insist(waitpid(forked, &status, 0) == forked && status == 0, "the child exits");
            game.play(1);
        }
        is_done = true;
        busy.join();
        std::exit(0);
    });
    CHECK(child.ending() == "status 0");
    CHECK(!has(child.errors(), "trace-"));
    const ReadResult run = read_file(scratch.path());
    CHECK(run.error.empty());
    CHECK(run.capture.summary().frames == 140);
}

// That takes a lock in the C library. If the game forks meanwhile, its child can never exit.
TEST_CASE("perfring's threads register no exit handlers") {
    const Scratch scratch;
    const Scratch reports;
    Child child([&] {
        Game game({.trace_path = scratch.path()});
        insist(static_cast<bool>(configure_saving(game.profiler, {.folder = reports.folder})),
               "setup");
        game.play(30);
        game.play(1, 200, "load");
        game.play(5);
        insist(static_cast<bool>(save_report(game.profiler)), "saving");
        game.profiler.flush();
        insist(report_files_in(reports.folder) != 0, "a report");
        insist(exit_handlers_from_other_threads == 0, "no exit handlers");
    });
    CHECK(child.ending() == "status 0");
}
