// Plants faults in a game that has no spans, and scores their verdicts. It prints a Markdown table,
// and the misses on standard error. Takes a seed. Exit status 2 if a target is missed.
#include "../bench/vsync_game.hpp"
#include "windows_game.hpp"

#include <cstdlib>

namespace {

[[gnu::noinline]] void play_sound(SoundThread<CriticalSection>& sound, Ms time) {
    sound.decode(time);
    const std::scoped_lock lock(sound.mutex);
}

/// Reads from a pipe that is written only after that time, as a slow disk would answer.
[[gnu::noinline]] void read_level(Ms time) {
    HANDLE from = nullptr;
    HANDLE to = nullptr;
    CreatePipe(&from, &to, nullptr, 0);
    std::thread([to, end = Clock::now() + time] {
        std::this_thread::sleep_until(end);
        DWORD written = 0;
        WriteFile(to, "x", 1, &written, nullptr);
        CloseHandle(to);
    }).detach();
    char byte = 0;
    DWORD count = 0;
    ReadFile(from, &byte, 1, &count, nullptr);
    CloseHandle(from);
}

struct Planted {
    Game::Fault fault;
    std::string_view function;
    std::string_view cause = "cpu";
    std::string_view mechanism{};
};

} // namespace

int main(int count, char** arguments) {
    constexpr int GAMES = 6;
    constexpr int ROUNDS = 2;
    std::mt19937_64 random(count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 1);
    SoundThread<CriticalSection> sound([] { describe_thread(L"sound"); });
    const std::array<Planted, 6> faults = {
        {{scan_devices, "scan_devices"},
         {wait_for_pad, "wait_for_pad", "blocked", "sleep"},
         {rebuild_paths, "rebuild_paths"},
         {[&](Ms time) { play_sound(sound, time); }, "play_sound", "blocked", "lock"},
         {decode_ogg, "decode_ogg"},
         {read_level, "read_level", "blocked", "file_read"}}};
    Score brief;
    Score longer;
    Score causes;
    Score mechanisms;
    Score holders;
    for (int games = 0; games < GAMES; ++games) {
        Game game(60, random);
        for (int round = 0; round < 2 * ROUNDS; ++round) {
            const bool is_long = round % 2 == 1;
            for (const Planted& planted : faults) {
                const perfring::Hitch hitch =
                    game.hitch_from(planted.fault, is_long ? Ms(50) : game.one_refresh());
                (is_long ? longer : brief).add(hitch.function, planted.function, hitch);
                causes.add(hitch.cause, planted.cause, hitch);
                if (is_long && !planted.mechanism.empty()) {
                    mechanisms.add(hitch.mechanism, planted.mechanism, hitch);
                }
                if (is_long && planted.mechanism == "lock") {
                    holders.add(hitch.culprit.value_or(perfring::Culprit{}).thread, "sound", hitch);
                }
            }
        }
    }

    std::printf("| Planted | Count | Right | Wrong | Target |\n|---|--:|--:|--:|--:|\n");
    const std::array holds = {
        brief.report("One missed refresh: the function", 80, 10),
        longer.report("50 ms: the function", 95, 5),
        causes.report("Either: cpu or blocked", 90, 10),
        mechanisms.report("50 ms, blocked: a sleep, a lock or a read", 90, 10),
        holders.report("50 ms, a critical section: its owner", 80, 10)};
    return std::ranges::count(holds, false) == 0 ? 0 : 2;
}
