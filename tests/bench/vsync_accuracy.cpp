// The commonest stutter: one missed refresh, in a game that has no spans at all. It also scores how
// often a lock's holder and a rival process are named. It prints a Markdown table, and the misses
// on standard error. Takes a seed. Exit status 2 if a target is missed.
#include "vsync_game.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace {

[[gnu::noinline]] void play_sound(SoundThread<std::mutex>& sound, Ms time) {
    sound.decode(time);
    const std::scoped_lock lock(sound.mutex);
}

/// A process that takes a core whenever it is told to.
class Indexer {
public:
    Indexer() {
        std::array<int, 2> ends{};
        process_ = pipe(ends.data()) == 0 ? fork() : -1;
        if (process_ < 0) {
            std::abort();
        }
        if (process_ == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            prctl(PR_SET_NAME, "indexer");
            for (Ms time{}; read(ends[0], &time, sizeof time) > 0;) {
                SPIN(time)
            }
            _exit(0);
        }
        pipe_ = ends[1];
    }
    ~Indexer() {
        kill(process_, SIGKILL);
        waitpid(process_, nullptr, 0);
    }
    /// Keeps the calling thread on one core with it, and lets it have that core for `time`.
    void take_core(Ms time) const {
        cpu_set_t allowed{};
        cpu_set_t one{};
        CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
        sched_getaffinity(0, sizeof allowed, &allowed);
        sched_setaffinity(0, sizeof one, &one);
        sched_setaffinity(process_, sizeof one, &one);
        const auto end = Clock::now() + time;
        for (const bool told = write(pipe_, &time, sizeof time) > 0; told && Clock::now() < end;) {
            sched_yield();
        }
        sched_setaffinity(0, sizeof allowed, &allowed);
    }

private:
    pid_t process_ = 0;
    int pipe_ = -1;
};

} // namespace

int main(int count, char** arguments) {
    constexpr int GAMES = 10;
    constexpr int ROUNDS = 5;
    std::mt19937_64 random(count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 1);
    const Indexer indexer;
    SoundThread<std::mutex> sound([] { pthread_setname_np(pthread_self(), "sound"); });
    Score running;
    Score blocked;
    Score holders;
    Score rivals;
    Score repeats;
    for (int games = 0; games < GAMES; ++games) {
        Game game(60, random);
        for (int round = 0; round < ROUNDS; ++round) {
            const auto score = [&](Score& row, const Game::Fault& fault, std::string_view name) {
                const perfring::Hitch hitch = game.hitch_from(fault, game.one_refresh());
                row.add(hitch.function, name, hitch);
                return hitch;
            };
            score(running, scan_devices, "scan_devices");
            score(blocked, wait_for_pad, "wait_for_pad");
            score(running, rebuild_paths, "rebuild_paths");
            const perfring::Hitch lock =
                score(blocked, [&](Ms time) { play_sound(sound, time); }, "play_sound");
            holders.add(lock.culprit.value_or(perfring::Culprit{}).thread, "sound", lock);
            const perfring::Hitch starved =
                game.hitch_from([&](Ms time) { indexer.take_core(time); }, 2 * game.one_refresh());
            rivals.add(starved.culprit.value_or(perfring::Culprit{}).process, "indexer", starved);
        }
    }
    for (int games = 0; games < 2 * GAMES; ++games) {
        Game game(240, random);
        perfring::Hitch hitch;
        for (int repeat = 0; repeat < 10 && hitch.function.empty(); ++repeat) {
            hitch = game.hitch_from(scan_devices, Ms(4));
        }
        repeats.add(hitch.function, "scan_devices", hitch);
    }

    std::printf("| Planted | Count | Right | Wrong | Target |\n|---|--:|--:|--:|--:|\n");
    const std::array holds = {
        running.report("60 Hz, running: the function", 90, 3),
        blocked.report("60 Hz, blocked: the function", 90, 3),
        holders.report("60 Hz, a held lock: its holder", 95, 5),
        rivals.report("60 Hz, a rival process: its name", 95, 5),
        repeats.report("240 Hz, 4 ms: the function, within ten repeats", 90, 10)};
    return std::ranges::count(holds, false) == 0 ? 0 : 2;
}
