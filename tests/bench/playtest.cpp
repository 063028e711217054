#include "playtest.hpp"

#include <perfring/perfring.hpp>

#include <SDL.h>

#include <cstdio>
#include <cstdlib>

namespace bench {
namespace {

constexpr int GAMES = 25;
constexpr std::size_t ROUNDS_A_GAME = 2;

void play_one_game(std::mt19937_64& random, SDL_Window* window, demo::PackFile& pack,
                   const std::function<void(const Planted&)>& score) {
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
    for (std::size_t turn = 0; turn < ROUNDS_A_GAME * KIND_NAMES.size(); ++turn) {
        const Fault fault = game.choose(static_cast<Kind>(turn % KIND_NAMES.size()),
                                        1.5 + static_cast<double>(random() % 8501) / 1000);
        const std::uint64_t frame = profiler.current_frame();
        const auto start = std::chrono::steady_clock::now();
        game.play_frame(fault);
        Planted planted{fault.kind, game.guilty_path(fault),
                        std::chrono::steady_clock::now() - start, game.fault_ended - start};
        play_healthy(4 + random() % 4);
        profiler.flush();
        const perfring::Capture capture = profiler.capture();
        for (const perfring::Hitch& hitch : capture.hitches()) {
            planted.hitch = frame - hitch.first_frame < hitch.frame_count ? &hitch : planted.hitch;
        }
        score(planted);
        play_healthy(1);
    }
}

} // namespace

bool playtest(int count, char** arguments, const std::function<void(const Planted&)>& score) {
    SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window* const window = SDL_CreateWindow("", 0, 0, 384, 384, SDL_WINDOW_OPENGL);
    if (SDL_GL_CreateContext(window) == nullptr) {
        std::fprintf(stderr, "there is no OpenGL: %s\n", SDL_GetError());
        return false;
    }
    std::mt19937_64 random(count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 1);
    demo::PackFile pack;
    for (int game = 0; game < GAMES; ++game) {
        play_one_game(random, window, pack, score);
    }
    SDL_Quit();
    return true;
}

} // namespace bench
