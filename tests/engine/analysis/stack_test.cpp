// The verdict's side of stacks, with a stand-in for the sampler.
#include "recorder/extensions.hpp"
#include "report/words.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"
#include "support/worker.hpp"

#include <deque>
#include <thread>

namespace {

using detail::StackAnswer;
using detail::StackQuestion;

struct FakeSource final : detail::StackSource {
    static inline std::deque<StackQuestion> asked;
    static inline bool answering = true;
    static inline bool slept = false;
    static inline std::string function = "load";
    static inline detail::Mechanism mechanism = detail::Mechanism::none;
    static inline std::optional<detail::Origin> rivals_origin;
    static inline std::optional<detail::Cause> cause;

    [[nodiscard]] bool is_working() const noexcept override { return true; }
    void watch(const Frame&) noexcept override {}
    void on_wait_begin() noexcept override {}
    void on_wait_end() noexcept override {}
    bool ask(const StackQuestion& question) noexcept override {
        asked.push_back(question);
        return true;
    }
    void take_answers(const std::function<void(const StackAnswer&)>& take) noexcept override {
        static constexpr std::array<StackNode, 1> STACK = {{{.function = "load", .ns = 7}}};
        for (; answering && answered < asked.size(); ++answered) {
            StackAnswer answer{.serial = asked[answered].serial,
                               .where = "inflate ← load (a.cpp:8)",
                               .function = function,
                               .stack = STACK,
                               .call = slept ? StackAnswer::Call::sleep_or_lock
                                             : StackAnswer::Call::none,
                               .mechanism = mechanism};
            answer.origin = rivals_origin;
            answer.cause = cause;
            answer.culprit = rivals_origin ? std::optional(Culprit{"rival"}) : std::nullopt;
            take(answer);
        }
    }
    void report(detail::Diagnostics&) noexcept override {}
    void stop() noexcept override {}
    [[nodiscard]] std::uint64_t samples_lost() const noexcept override { return 0; }
    void add_stacks(Hang&) override {}
    void update_profile(std::shared_ptr<const detail::FunctionProfile>&) noexcept override {}

    std::size_t answered = 0;
};

Config with_fake_source() {
    detail::set_stack_maker([](const Config&) -> std::shared_ptr<detail::StackSource> {
        return std::make_shared<FakeSource>();
    });
    return {.budget_ms = 16};
}

/// The last question's, in whole milliseconds.
Strings blamed_times() {
    Strings times;
    const StackQuestion& question = FakeSource::asked.back();
    for (const detail::Stretch& stretch :
         std::span(question.stretches).first(question.stretch_count)) {
        times.push_back(std::to_string(stretch.start_ns / ms(1)) + "-" +
                        std::to_string(stretch.end_ns / ms(1)));
    }
    return times;
}

} // namespace

TEST_CASE("a verdict names the stack after the path") {
    Rig rig(with_fake_source());
    rig.believe_evidence();
    rig.frames(30, 16);
    rig.frames(1, 64);
    const Hitch& hitch = rig.only_hitch();
    CHECK(hitch.text == "Frame 31 took 64.0 ms (typical 16.0): +48.0 ms in (untracked): inflate ← "
                        "load (a.cpp:8), on the CPU outside every span");
    CHECK(hitch.function == "load");
    REQUIRE(hitch.stack.size() == 1);
    CHECK(hitch.stack[0].ns == 7);
}

TEST_CASE("a sleep beside a write to a log is not the disk's fault, once a stack shows it") {
    FakeSource::slept = GENERATE(false, true);
    FakeSource::asked.clear();
    Rig rig(with_fake_source());
    rig.believe_evidence();
    rig.repeat(30, [&] { rig.work("save", 16); });
    rig.frame([&] {
        PERFRING_SPAN("save");
        rig.run(16);
        rig.sleep(48);
        Rig::add(rig.totals.io_blocks, 8);
    });
    const Hitch& hitch = rig.only_hitch();
    CHECK(hitch.suspect == "save");
    CHECK(hitch.changes[0].self_ns == ms(64));
    CHECK(hitch.cause == (FakeSource::slept ? "blocked" : "io"));
    CHECK(rig.capture.summary().hitch_groups[0].cause == hitch.cause);
    CHECK(hitch.text.ends_with(FakeSource::slept
                                   ? "(a.cpp:8), blocked; 1 call, typical 1"
                                   : "(a.cpp:8), blocked on disk; 1 call, typical 1"));
}

TEST_CASE("another thread's work is not blamed, once samples show that the frame thread ran") {
    const bool ran = GENERATE(false, true);
    FakeSource::cause = ran ? std::optional(detail::Cause::cpu) : std::nullopt;
    FakeSource::asked.clear();
    Rig rig(with_fake_source());
    rig.believe_evidence();
    Worker worker;
    rig.repeat(30, [&] { rig.work("think", 16); });
    rig.frame([&] {
        PERFRING_SPAN("think");
        rig.run(16);
        worker.run([&] { span("save", [&] { rig.sleep(48); }); });
    });
    const Hitch& hitch = rig.only_hitch();
    CHECK(hitch.suspect == (ran ? "think" : "save"));
    CHECK(hitch.cause == (ran ? "cpu" : "blocked"));
    CHECK(has(hitch.text, "which probably blocked") == !ran);
    CHECK(rig.capture.summary().hitch_groups.size() == 1);
}

TEST_CASE("hitches outside every span are grouped by their function") {
    Rig rig(with_fake_source());
    rig.frames(30, 16);
    const auto hitch_in = [&](const std::string& function, double time_ms) {
        FakeSource::function = function;
        rig.frames(1, time_ms);
        rig.frames(3, 16);
        rig.profiler.flush();
    };
    hitch_in("load", 66);
    hitch_in("sort", 96);
    hitch_in("load", 76);
    hitch_in("", 36);
    Strings groups;
    for (const HitchGroup& group : rig.settled().summary().hitch_groups) {
        groups.push_back(detail::group_text(rig.capture, group) + " " +
                         std::to_string(group.lost_ns / ms(1)));
    }
    CHECK(groups == Strings{"(untracked): load 110", "(untracked): sort 80", "(untracked) 20"});

    // Past the limit they share the path's group.
    for (int index = 0; index < 130; ++index) {
        hitch_in("f" + std::to_string(index), 36);
    }
    const std::vector<HitchGroup>& all = rig.settled().summary().hitch_groups;
    CHECK(all.size() == 129);
    CHECK(std::ranges::find(all, "", &HitchGroup::function)->count == 1 + 4);
}

TEST_CASE("hitches in one span are grouped by function and mechanism, and a collector's as one") {
    using enum detail::Mechanism;
    Rig rig(with_fake_source());
    rig.frames(30, 16);
    const auto hitch_in = [&](const char* name, const char* function, detail::Mechanism mechanism,
                              double time_ms) {
        FakeSource::function = function;
        FakeSource::mechanism = mechanism;
        rig.frame([&] { rig.work(name, time_ms); });
        rig.frames(3, 16);
        rig.profiler.flush();
    };
    hitch_in("update", "save", file_write, 96);
    hitch_in("update", "save", join, 86);
    hitch_in("update", "run_ai", garbage_collection, 36);
    hitch_in("draw", "run_ui", garbage_collection, 36);
    Strings groups;
    for (const HitchGroup& group : rig.settled().summary().hitch_groups) {
        groups.push_back(detail::group_text(rig.capture, group) + " " +
                         std::string(group.mechanism) + " " + std::to_string(group.count));
    }
    CHECK(groups == Strings{"update: save file_write 1", "update: save join 1",
                            "(anywhere) garbage_collection 2"});
    CHECK(rig.capture.hitches()[0].headline == "save wrote a file");
    CHECK(rig.capture.hitches()[0].advice == "write it on a worker, and sync once at the end");
}

TEST_CASE("with stacks off nothing is asked") {
    Config config = with_fake_source();
    config.stacks = false;
    Rig rig(config);
    rig.frames(30, 16);
    rig.frames(1, 64);
    CHECK(rig.only_hitch().stack.empty());
    CHECK(FakeSource::asked.empty());
}

TEST_CASE("a hitch is shown and announced once it has its stack, and no frame waits for that") {
    Rig rig(with_fake_source());
    Strings heard;
    rig.profiler.on_hitch([&](const Hitch& hitch) { heard.emplace_back(hitch.function); });
    FakeSource::answering = false;
    rig.frames(30, 16);
    rig.frames(1, 64);
    rig.frames(20, 16);
    CHECK(heard.empty());
    CHECK(rig.profiler.capture().hitches().empty());
    FakeSource::answering = true;
    rig.frames(1, 16);
    CHECK(heard == Strings{"load"});
    CHECK(rig.losses().stacks == 0);
}

TEST_CASE("a hitch whose names are late is written without them, and amended") {
    const Scratch scratch;
    Config config = with_fake_source();
    config.trace_path = scratch.path();
    const auto lines_of_kind = [&](const std::string& kind) {
        Strings lines;
        std::ifstream file(scratch.path());
        for (std::string line; std::getline(file, line) && !file.eof();) {
            if (line.starts_with("{\"kind\":\"" + kind)) {
                lines.push_back(line);
            }
        }
        return lines;
    };
    Rig rig(config);
    rig.trace()->set_longest_wait_ns(0);
    FakeSource::answering = false;
    rig.frames(30, 16);
    rig.frames(1, 64);
    rig.frames(20, 16);
    while (lines_of_kind("hitch").empty()) {
        std::this_thread::yield();
    }
    FakeSource::answering = true;
    rig.profiler.flush();
    REQUIRE(lines_of_kind("hitch").size() == 1);
    REQUIRE(lines_of_kind("verdict").size() == 1);
    CHECK(!has(lines_of_kind("hitch")[0], "inflate"));
    CHECK(has(lines_of_kind("verdict")[0], "inflate ← load"));
}

TEST_CASE("hitches whose stacks never come are announced without, and counted") {
    Rig rig(with_fake_source());
    int heard = 0;
    rig.profiler.on_hitch([&](const Hitch&) { ++heard; });
    FakeSource::answering = false;
    rig.frames(30, 16);
    for (int hitch = 0; hitch < 40; ++hitch) {
        rig.frames(1, 64);
        rig.frames(10, 16);
    }
    CHECK(heard >= 40 - 32);
    CHECK(recorder_of(rig.profiler)->history().stacks().exchange(UINT64_MAX / 2));
    CHECK(rig.losses().stacks == 40);
    CHECK(heard == 40);
    CHECK(rig.said == Strings{"stacks-behind"});
}

TEST_CASE("only the suspect's self time can be blamed on a function") {
    Rig rig(with_fake_source());
    rig.believe_evidence();
    const auto play = [&](double before_ms, double in_ai_ms, double after_path_ms) {
        rig.run(before_ms);
        span("ai", [&] {
            rig.run(in_ai_ms);
            rig.work("path", 3);
            rig.run(after_path_ms);
        });
        rig.run(4);
    };
    rig.repeat(30, [&] { play(2, 5, 2); });

    // It runs 2-32 and 35-57, and typically for 7 ms.
    rig.frame([&] { play(2, 30, 22); });
    rig.settled();
    CHECK(blamed_times() == Strings{"2-32", "35-57"});
    CHECK(FakeSource::asked.back().running_ns == ms(45));

    rig.frame([&] { play(2, 5, 2); });
    rig.frame([&] { play(42, 5, 2); });
    rig.settled();
    CHECK(blamed_times() == Strings{"0-42", "52-56"});
}

TEST_CASE("a frame is late from the moment that it would be a hitch") {
    detail::FrameJudge judge(1.4);
    const auto play = [&](int count, double time_ms) {
        for (FrameRecord frame{.times = {ms(time_ms)}}; count > 0; --count) {
            judge.judge(frame, {ms(16)});
        }
    };
    play(19, 10);
    CHECK(judge.threshold_ns({ms(16)}) == ms(48));
    play(1, 10);
    CHECK(judge.threshold_ns({ms(16)}) == ms(16.8) + 1);
    CHECK(judge.threshold_ns({ms(10)}) == ms(14));
    CHECK(!judge.threshold_ns({ms(16), true}));
}

TEST_CASE("a game's unmarked sleeps are waits, and blocked when they are what grew") {
    Rig rig({.budget_ms = 30});
    rig.believe_evidence();
    detail::adapt_to_attached_game(rig.profiler, "SDL_Delay");
    const auto play = [&](double work_ms, int sleeps) {
        rig.run(work_ms);
        for (int sleep = 0; sleep < sleeps; ++sleep) {
            PERFRING_WAIT("SDL_Delay");
            rig.sleep(0.5);
        }
    };
    rig.repeat(30, [&] { play(10, 40); });
    CHECK(rig.last().times.busy_ns == ms(10));

    // The work would not have fitted either, and is much the smaller part.
    rig.frame([&] { play(35, 240); });
    rig.frame([&] { play(10, 40); });
    rig.frame([&] { play(90, 40); });
    rig.frame([&] { play(10, 40); });
    // The work just misses a beat, and the limiter waits for the next.
    rig.frame([&] { play(31, 58); });
    rig.repeat(130, [&] { play(27, 6); });
    rig.frame([&] { play(31, 58); });
    const std::span<const Hitch> hitches = rig.settled().hitches();
    REQUIRE(hitches.size() == 4);
    CHECK(hitches[2].suspect == "(untracked)");
    CHECK(hitches[3].suspect == "(untracked)");
    CHECK(hitches[0].suspect == "SDL_Delay");
    CHECK(hitches[0].mechanism == "sleep");
    CHECK(hitches[0].cause == "blocked");
    CHECK(hitches[1].suspect == "(untracked)");
    CHECK(hitches[1].cause == "cpu");
}

TEST_CASE(
    "an overlay that lost its core owns up for the driver's threads, and not for the game's") {
    using detail::Origin;
    const auto [rival, origin] =
        GENERATE(std::pair(Origin::driver, "perfring"), std::pair(Origin::game, "game"),
                 std::pair(Origin::system, "system"));
    FakeSource::asked.clear();
    FakeSource::rivals_origin = rival;
    Rig rig(with_fake_source());
    rig.believe_evidence();
    rig.frames(30, 16);
    rig.frame([&] {
        rig.run(16);
        PERFRING_DETAIL_SCOPE("(perfring overlay)", profiler, Scope, open_site, 0);
        rig.pass(40);
        Rig::add(rig.totals.queue_ns, ms(40));
    });
    CHECK(rig.only_hitch().origin == origin);
    FakeSource::rivals_origin.reset();
}
