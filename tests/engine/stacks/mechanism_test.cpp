// Stutters that real games had, played for real, each with the verdict that it should get.
#include "sampled.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <csignal>
#include <future>
#include <latch>
#include <shared_mutex>
#include <unordered_map>

namespace {

void burn() {
    for (int step = 0; step < 100'000; ++step) {
    }
}

void decode_ogg(const Sampled& game) {
    // clang-format off
    while (!game.has_enough()) { for (int step = 0; step < 100'000; ++step) {} }
    // clang-format on
}
constexpr std::uint32_t DECODE_LINE = __LINE__ - 3;

void wait_until_sampled(const Sampled& game) {
    while (!game.has_enough()) {
        usleep(20'000);
    }
}

template <class Lock, class Mutex>
void play_sound(Mutex& mutex) {
    const Lock lock(mutex);
}

/// The frame thread takes a `Lock` on a mutex that a thread called "sound" holds while it works.
template <class Mutex, class Lock>
const Hitch& hitch_behind_lock(Sampled& game, void (*work)(const Sampled&)) {
    return game.unhindered_hitch_of([&] {
        Mutex mutex;
        std::latch is_held(1);
        const std::jthread sound([&] {
            pthread_setname_np(pthread_self(), "sound");
            const std::scoped_lock lock(mutex);
            is_held.count_down();
            work(game);
        });
        is_held.wait();
        play_sound<Lock>(mutex);
    });
}

void save_in_background(const Sampled& game) {
    // NOLINTNEXTLINE(bugprone-unused-return-value): that is the fault
    static_cast<void>(std::async(std::launch::async, wait_until_sampled, std::cref(game)));
}

void save_game(const Sampled& game) {
    const std::vector<char> record(std::size_t{1} << 16U);
    const int file = open(game.scratch.file("save.dat").c_str(), O_WRONLY | O_CREAT | O_SYNC, 0600);
    while (!game.has_enough() && pwrite(file, record.data(), record.size(), 0) > 0) {
    }
    close(file);
}

void ask_server(int socket) {
    char byte = 0;
    REQUIRE(recv(socket, &byte, 1, 0) == 1);
}

void run_converter() {
    // NOLINTNEXTLINE(cert-env33-c): that is the fault
    REQUIRE(std::system("sleep 0.2") == 0);
}

void nap_in_frame() {
    usleep(200'000);
}

void parse_by_throwing(const Sampled& game) {
    while (!game.has_enough()) {
        try {
            throw game.wanted;
        } catch (std::uint64_t) {
            continue;
        }
    }
}

void reload_plug_in(const Sampled& game) {
    while (!game.has_enough()) {
        dlclose(dlopen(STACKS_PLUG_IN, RTLD_NOW));
    }
}

void read_cached(const Sampled& game) {
    std::vector<char> bytes(std::size_t{4} << 20U);
    const int file = open("/proc/self/exe", O_RDONLY);
    while (!game.has_enough() && pread(file, bytes.data(), bytes.size(), 0) > 0) {
    }
    close(file);
}

void unload_chunk(std::vector<std::vector<std::string>>& chunks, const Sampled& game) {
    while (!chunks.empty() && !game.has_enough()) {
        chunks.pop_back();
    }
}

void index_entities(std::unordered_map<int, int>& entities, const Sampled& game) {
    for (std::size_t more = 2; !game.has_enough(); more ^= 1U) {
        entities.rehash(entities.size() * more);
    }
}

/// Keeps the calling thread, and any that it starts, on the core that it is on.
void stay_on_one_core() {
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
}

/// Plays until the frame thread loses its core to `is_rival`. A busy machine has other rivals too.
template <class IsRival>
const Hitch& hitch_beside_rival(Sampled& game, IsRival is_rival) {
    for (;;) {
        const Hitch& hitch = game.hitch_of([&] {
            while (detail::os::steady_ns() < game.late_at_ns) {
                sched_yield();
            }
        });
        if (hitch.cause == "preempted" && is_rival(hitch)) {
            return hitch;
        }
        game.play_healthy();
    }
}

} // namespace

TEST_CASE("a lock's holder is named, with its function and line") {
    using Shared = std::shared_mutex;
    Sampled game;
    const int kind = GENERATE(0, 1, 2);
    const Hitch& hitch =
        kind == 0   ? hitch_behind_lock<std::mutex, std::scoped_lock<std::mutex>>(game, decode_ogg)
        : kind == 1 ? hitch_behind_lock<Shared, std::scoped_lock<Shared>>(game, decode_ogg)
                    : hitch_behind_lock<Shared, std::shared_lock<Shared>>(game, decode_ogg);
    INFO(hitch.text);
    CHECK(hitch.headline ==
          "play_sound waited for a lock that the thread \"sound\" held in decode_ogg");
    CHECK(hitch.mechanism == "lock");
    CHECK(must(hitch.culprit).line == DECODE_LINE);
}

TEST_CASE("a lock's holder is named while it is blocked itself") {
    Sampled game;
    const Hitch& hitch =
        hitch_behind_lock<std::mutex, std::scoped_lock<std::mutex>>(game, wait_until_sampled);
    CHECK(must(hitch.culprit).function == "wait_until_sampled");
}

TEST_CASE("a discarded future is a join, and the thread that it waits for is named") {
    Sampled game;
    const Hitch& hitch = game.unhindered_hitch_of([&] { save_in_background(game); });
    CHECK(hitch.function == "save_in_background");
    CHECK(hitch.mechanism == "join");
    CHECK(must(hitch.culprit).function == "wait_until_sampled");
}

TEST_CASE("a discarded future and a save that syncs are two groups, though in one span") {
    // A sanitizer puts functions of its own in place of the C library's.
    if (SANITIZED) {
        return;
    }
    Sampled game;
    const auto verdict_in_update = [&](void (*fault)(const Sampled&)) {
        return game.verdict_of([&] {
            PERFRING_SPAN("update");
            fault(game);
        });
    };
    CHECK(verdict_in_update(save_in_background) == "save_in_background join");
    // A fast disk's waits can all be too short to sample. The verdict then names no function.
    std::string verdict = " ";
    for (int attempt = 0; attempt < 20 && verdict == " "; ++attempt) {
        verdict = verdict_in_update(save_game);
    }
    CHECK(verdict == "save_game file_write");
    for (const char* const function : {"save_in_background", "save_game"}) {
        CHECK(std::ranges::count(game.capture.summary().hitch_groups, function,
                                 &HitchGroup::function) == 1);
    }
}

TEST_CASE("a wait on a condition is put down to the thread that was working") {
    Sampled game;
    // On a busy machine, no thread may have been clearly working.
    for (bool is_named = false; !is_named; game.play_healthy()) {
        const Hitch& hitch = game.unhindered_hitch_of([&] {
            std::promise<void> done;
            const std::jthread worker([&] {
                name_thread("worker");
                decode_ogg(game);
                done.set_value();
            });
            done.get_future().wait();
        });
        INFO(hitch.headline);
        is_named = hitch.culprit.has_value();
        CHECK(hitch.mechanism == "join");
        CHECK((!is_named || has(hitch.headline, " probably waited for the thread \"worker\"")));
    }
}

TEST_CASE("a blocked thread's mechanism is told from its system call") {
    Sampled game;
    CHECK(game.verdict_of(nap_in_frame) == "nap_in_frame sleep");
    CHECK(game.verdict_of(run_converter) == "run_converter process_spawn");
    CHECK(game.verdict_of([&] {
        std::array<int, 2> ends{};
        REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
        const std::jthread server([&] {
            wait_until_sampled(game);
            send(ends[1], "x", 1, 0);
        });
        ask_server(ends[0]);
    }) == "ask_server network");
}

TEST_CASE("the process at the other end of a socket is named, unless that is turned off") {
    const bool with_names = GENERATE(true, false);
    const Scratch scratch;
    sockaddr_un address{.sun_family = AF_UNIX};
    scratch.file("socket").copy(address.sun_path, sizeof address.sun_path - 1);
    const auto* const place = reinterpret_cast<const sockaddr*>(&address);
    const pid_t server = fork();
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_NAME, "launcher");
        const int listener = socket(AF_UNIX, SOCK_STREAM, 0);
        const bool is_up = bind(listener, place, sizeof address) == 0 && listen(listener, 1) == 0;
        const int client = is_up ? accept(listener, nullptr, nullptr) : -1;
        for (char byte = 0; recv(client, &byte, 1, 0) == 1;) {
            send(client, &byte, 1, 0);
        }
        _exit(0);
    }
    const int client = socket(AF_UNIX, SOCK_STREAM, 0);
    while (connect(client, place, sizeof address) != 0) {
        usleep(1000);
    }
    Sampled game(100, with_names);
    const Hitch& hitch = game.unhindered_hitch_of([&] {
        const std::jthread asker([&] {
            wait_until_sampled(game);
            send(client, "x", 1, 0);
        });
        ask_server(client);
    });
    close(client);
    waitpid(server, nullptr, 0);
    CHECK(hitch.function == "ask_server");
    CHECK(has(hitch.headline, with_names ? "probably waited for the process \"launcher\""
                                         : "waited for the network"));
}

TEST_CASE("a running thread's mechanism is told from the functions that it is in") {
    // A sanitizer puts functions of its own in place of the C library's.
    if (SANITIZED) {
        return;
    }
    Sampled game;
    CHECK(game.verdict_of([&] { parse_by_throwing(game); }) == "parse_by_throwing exception");
    CHECK(game.verdict_of([&] { reload_plug_in(game); }) == "reload_plug_in library_load");
    CHECK(game.verdict_of([&] { read_cached(game); }) == "read_cached file_read");

    std::unordered_map<int, int> entities;
    for (int entity = 0; entity < 200'000; ++entity) {
        entities[entity * 7919] = entity;
    }
    CHECK(game.verdict_of([&] { index_entities(entities, game); }) ==
          "index_entities container_growth");

    std::vector<std::vector<std::string>> chunks;
    const auto unload = [&] {
        // The frame starts only once there is something to free.
        game.profiler.discard_frame();
        chunks.assign(2000, std::vector<std::string>(1000, std::string(40, 'x')));
        game.wanted = game.taken() + 12;
        game.late_at_ns = 0;
        game.profiler.set_budget_ms(1);
        game.profiler.begin_frame();
        unload_chunk(chunks, game);
    };
    CHECK(game.verdict_of(unload) == "unload_chunk mass_free");
}

TEST_CASE("a thread that had the core is named") {
    Sampled game;
    stay_on_one_core();
    const std::jthread rival([](const std::stop_token& stop) {
        pthread_setname_np(pthread_self(), "baker");
        while (!stop.stop_requested()) {
            burn();
        }
    });
    const Hitch& hitch = hitch_beside_rival(game, [](const Hitch& each) {
        return each.mechanism == "rival_thread" && must(each.culprit).thread != "perfring";
    });
    CHECK(has(hitch.headline, "The thread \"baker\" had the core"));
    CHECK(hitch.origin == "game");
}

TEST_CASE("a process that had the core is named, unless that is turned off") {
    const bool with_names = GENERATE(true, false);
    stay_on_one_core();
    const pid_t rival = fork();
    if (rival == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_NAME, "indexer");
        for (;;) {
            burn();
        }
    }
    Sampled game(100, with_names);
    const Hitch& hitch = hitch_beside_rival(game, [&](const Hitch& each) {
        return each.mechanism == "rival_process" &&
               (!with_names || must(each.culprit).process == "indexer");
    });
    kill(rival, SIGKILL);
    waitpid(rival, nullptr, 0);
    CHECK(hitch.headline == (with_names ? "Not the game: the process \"indexer\" had the core"
                                        : "Not the game: another program had the core"));
    CHECK(hitch.origin == "system");
    CHECK(hitch.culprit.has_value() == with_names);
}
