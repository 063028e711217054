// Plants real faults in random games, and scores the verdicts. It prints a Markdown table, and the
// wrong verdicts on standard error. Takes a seed. Exit status 2 if a target is missed.
#include "random_game.hpp"

#include <perfring/perfring.hpp>

#include <SDL.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>

namespace bench {
namespace {

constexpr int GAMES = 25;
constexpr int ROUNDS_A_GAME = 2;

struct Expected {
    const char* what;
    std::string_view cause;
};

/// By Kind.
constexpr std::array<Expected, 12> KINDS = {{{"slow function", "cpu"},
                                             {"burst of calls", "cpu"},
                                             {"allocation storm", "allocation"},
                                             {"page faults", "page_faults"},
                                             {"cold file read", "io"},
                                             {"sleep", "blocked"},
                                             {"held lock", "blocked"},
                                             {"slow worker", "blocked"},
                                             {"rival thread", "preempted"},
                                             {"overdraw", "gpu"},
                                             {"oversleeping limiter", "present"},
                                             {"untracked work", "cpu"}}};
constexpr std::array<const char*, 9> CAUSES = {
    "cpu", "allocation", "page_faults", "io", "blocked", "preempted", "gpu", "present", "unknown"};

struct Score {
    int planted = 0;
    int crossed = 0;
    int caught = 0;
    int right_suspect = 0;
    int right_cause = 0;
    std::map<std::string, int> causes{};
};
using Scores = std::array<Score, KINDS.size()>;

struct Planted {
    Kind kind;
    std::string path;
    std::uint64_t frame;
    bool crossed;
};

void score(const Planted& planted, const perfring::Capture& capture, Scores& scores) {
    const Expected& expected = KINDS[static_cast<std::size_t>(planted.kind)];
    Score& row = scores[static_cast<std::size_t>(planted.kind)];
    ++row.planted;
    row.crossed += planted.crossed ? 1 : 0;
    for (const perfring::Hitch& hitch : capture.hitches()) {
        if (planted.crossed && planted.frame - hitch.first_frame < hitch.frame_count) {
            ++row.caught;
            ++row.causes[std::string(hitch.cause)];
            row.right_suspect += hitch.suspect == planted.path ? 1 : 0;
            row.right_cause += hitch.cause == expected.cause ? 1 : 0;
            if (hitch.suspect != planted.path || hitch.cause != expected.cause) {
                std::fprintf(stderr, "%s in %s: %s\n", expected.what, planted.path.c_str(),
                             std::string(hitch.text).c_str());
            }
        }
    }
}

void play_one_game(std::mt19937_64& random, SDL_Window* window, demo::PackFile& pack,
                   Scores& scores) {
    const double frame_ms = std::chrono::duration<double, std::milli>(FRAME).count();
    perfring::Profiler profiler({.budget_ms = frame_ms});
    perfring::SdlOverlay overlay(profiler, window);
    RandomGame game(random(), profiler, overlay, pack);
    const auto play_healthy = [&](std::uint64_t frames) {
        for (std::uint64_t frame = 0; frame < frames; ++frame) {
            game.play_frame({});
        }
    };
    play_healthy(40);
    for (std::size_t turn = 0; turn < ROUNDS_A_GAME * KINDS.size(); ++turn) {
        const Fault fault = game.choose(static_cast<Kind>(turn % KINDS.size()),
                                        1.5 + static_cast<double>(random() % 8501) / 1000);
        const std::uint64_t frame = profiler.current_frame();
        // The threshold is judged by a clock of the benchmark's own.
        const auto start = std::chrono::steady_clock::now();
        game.play_frame(fault);
        const bool crossed = std::chrono::steady_clock::now() - start >= FRAME * 1.42;
        play_healthy(4 + random() % 4);
        profiler.flush();
        score({fault.kind, game.guilty_path(fault), frame, crossed}, profiler.capture(), scores);
        play_healthy(1);
    }
}

bool report(Scores& scores) {
    std::printf("| Planted | Count | Crossed | Caught | Right suspect |");
    for (const char* cause : CAUSES) {
        std::printf(" `%s` |", cause);
    }
    std::printf("\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    Score total;
    for (std::size_t kind = 0; kind < KINDS.size(); ++kind) {
        Score& row = scores[kind];
        std::printf("| %s | %d | %d | %d | %d |", KINDS[kind].what, row.planted, row.crossed,
                    row.caught, row.right_suspect);
        for (const char* cause : CAUSES) {
            const char* const bold = cause == KINDS[kind].cause ? "**" : "";
            const std::string count =
                row.causes[cause] != 0 || *bold != '\0' ? std::to_string(row.causes[cause]) : "";
            std::printf(" %s%s%s |", bold, count.c_str(), bold);
        }
        std::printf("\n");
        for (const auto field : {&Score::planted, &Score::crossed, &Score::caught,
                                 &Score::right_suspect, &Score::right_cause}) {
            total.*field += row.*field;
        }
    }
    const auto percent = [&](int count) { return 100.0 * count / total.crossed; };
    std::printf(
        "\nOf %d planted, %d crossed the threshold. Caught %.1f%% (target 99), right suspect "
        "%.1f%% (95), right cause %.1f%% (90).\n",
        total.planted, total.crossed, percent(total.caught), percent(total.right_suspect),
        percent(total.right_cause));
    return percent(total.caught) >= 99 && percent(total.right_suspect) >= 95 &&
           percent(total.right_cause) >= 90;
}

} // namespace
} // namespace bench

int main(int count, char** arguments) {
    SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window* const window = SDL_CreateWindow("", 0, 0, 384, 384, SDL_WINDOW_OPENGL);
    if (SDL_GL_CreateContext(window) == nullptr) {
        std::fprintf(stderr, "there is no OpenGL: %s\n", SDL_GetError());
        return 1;
    }
    std::mt19937_64 random(count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 1);
    demo::PackFile pack;
    bench::Scores scores;
    for (int game = 0; game < bench::GAMES; ++game) {
        bench::play_one_game(random, window, pack, scores);
    }
    SDL_Quit();
    return bench::report(scores) ? 0 : 2;
}
