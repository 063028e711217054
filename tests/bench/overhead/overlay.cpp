// What the overlay adds to an empty OpenGL game, beside what MangoHud adds. It needs a display.
#include "measures.hpp"
#include "scratch.hpp"
#include "table.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <sstream>

namespace overhead {
namespace {

/// A frame's mean CPU time in each run of the game, in milliseconds.
struct FrameCosts {
    Series frame_thread;
    Series in_all;
};

/// Plays the empty game once. `pixels` is how many the overlay must have drawn on.
void play_empty_game(const std::string& command, long pixels, FrameCosts& costs) {
    // NOLINTNEXTLINE(cert-env33-c): it is our own command
    const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(command.c_str(), "r"), pclose);
    std::array<char, 100> line{};
    require(output && std::fgets(line.data(), line.size(), output.get()) != nullptr,
            "the empty game did not run");
    double own_ns = 0;
    double all_ns = 0;
    long drawn = 0;
    std::istringstream(line.data()) >> own_ns >> all_ns >> drawn;
    require(drawn >= pixels, "an overlay was not drawn");
    costs.frame_thread.push_back(own_ns / 1e6);
    costs.in_all.push_back(all_ns / 1e6);
}

} // namespace

void measure_overlay() {
    if (std::string_view(OVERHEAD_ATTACH).empty() || std::getenv("DISPLAY") == nullptr) {
        skip("The overlay beside MangoHud", "it needs perfring-attach and an X display");
        return;
    }
    const Scratch scratch;
    // NOLINTNEXTLINE(cert-env33-c)
    const bool has_mangohud = std::system("command -v mangohud >/dev/null") == 0;
    const std::string game = "'" OVERHEAD_EMPTY_GAME "' ";
    const std::string attach = "2>/dev/null PERFRING_LAYOUT=none '" OVERHEAD_ATTACH "' --trace '" +
                               scratch.folder + "/trace.jsonl' -- ";
    FrameCosts bare;
    FrameCosts mangohud;
    FrameCosts hud;
    FrameCosts panel;
    for (int round = 0; round < 8; ++round) {
        play_empty_game(game + "60 300", 0, bare);
        if (has_mangohud) {
            play_empty_game("2>/dev/null MANGOHUD_DLSYM=1 mangohud " + game + "180 300", 10'000,
                            mangohud);
        }
        play_empty_game(attach + game + "180 300", 10'000, hud);
        // The panel opens on a full history.
        play_empty_game(attach + game + "600 300 F3", 400'000, panel);
    }
    const auto print_added = [&](const std::string& what, const FrameCosts& costs) {
        FrameCosts added{difference(costs.frame_thread, bare.frame_thread),
                         difference(costs.in_all, bare.in_all)};
        row(what + ", in ms on the frame thread", added.frame_thread);
        row("The same on all threads", added.in_all);
        return added;
    };
    hud = print_added("What perfring-attach adds with the HUD", hud);
    panel = print_added("What it adds with the panel", panel);
    if (!has_mangohud) {
        skip("What MangoHud adds", "it is not installed");
        return;
    }
    mangohud = print_added("What MangoHud adds", mangohud);
    // A single round's difference is too noisy to divide by.
    const auto against = [](const Series& ours, const Series& theirs) {
        return scaled(ours, 1 / perfring::summarize(theirs).mean);
    };
    row("The HUD against MangoHud, on the frame thread",
        against(hud.frame_thread, mangohud.frame_thread), 0.8);
    row("The same on all threads", against(hud.in_all, mangohud.in_all), 0.8);
    row("The panel against MangoHud, on all threads", against(panel.in_all, mangohud.in_all), 4);
}

} // namespace overhead
