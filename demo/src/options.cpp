#include "options.hpp"

#include "assets.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <sstream>

namespace demo {
namespace {

std::vector<Fault> parse_faults(const std::string& list) {
    std::vector<Fault> faults;
    std::istringstream names(list);
    for (std::string name; std::getline(names, name, ',');) {
        const std::size_t before = faults.size();
        std::string known = "none, all";
        for (std::size_t index = 0; index < FAULT_KINDS.size(); ++index) {
            known.append(", ").append(FAULT_KINDS[index].name);
            if (name == FAULT_KINDS[index].name ||
                (name == "all" && !is_of_pacing(static_cast<Fault>(index)))) {
                faults.push_back(static_cast<Fault>(index));
            }
        }
        if (faults.size() == before && name != "none") {
            throw std::runtime_error(
                std::string("--stutter: ").append(name).append(" is not one of ").append(known));
        }
    }
    return faults;
}

std::string keys_help() {
    std::string help =
        "Arrows or WASD fly; left alone, it flies itself. F3 shows the HUD or the "
        "panel,\nShift+F3 turns debug tools off and on, F4 saves a report and Escape quits.\nThese "
        "plant a fault:\n";
    for (const FaultKind& kind : FAULT_KINDS) {
        help.append("  ").append(1, kind.key).append("  ").append(kind.name);
        help.append(11 - kind.name.size(), ' ').append(kind.what).append("\n");
    }
    return help;
}

} // namespace

std::optional<Options> parse_options(int count, const char* const* arguments) {
    const std::vector<std::string> overlays = {"off", "hud", "panel"};
    const CLI::Range frame_count(1, 1'000'000'000);
    Options options;
    std::string stutters;
    std::string overlay;
    std::string clock;
    CLI::App app("A small game with perfring in it.", "perfring-demo");
    app.option_defaults()->take_last();
    app.footer(keys_help());
    app.add_flag("--headless", options.headless, "Draw with no window, for 600 frames by default");
    app.add_option("--frames", options.frames, "Stop after this many, at one step a frame")
        ->check(frame_count.description(""));
    app.add_option("--seed", options.seed, "Picks the valley and the flock");
    app.add_option("--stutter", stutters,
                   "Faults to plant in turn: KIND,... or none, or all but beat and judder");
    app.add_option("--stutter-every", options.stutter_every, "Frames between them (180)")
        ->check(frame_count.description(""));
    app.add_option("--overlay", overlay, "What is up at the start (hud)")
        ->check(CLI::IsMember(overlays));
    app.add_option("--workload", options.workload, "The level: small, medium or stress (medium)");
    app.add_flag("--no-debug-tools{false}", options.debug_tools, "Start with debug tools off");
    app.add_option("--clock", clock, "The profiler's clock")
        ->check(CLI::IsMember({"default", "sdl"}));
    app.add_option("--trace", options.trace,
                   "Stream a trace to this file, or to a new one in this folder");
    app.add_option("--screenshot", options.screenshot, "Save the last frame to this PNG file");
    app.add_option("--budgets", options.budgets, "Show this budget file in the panel");
    app.add_flag("--unlimited", options.unlimited, "Do not wait for the next sixtieth of a second");
    app.add_option("--slow-ai", options.slow_ai_ms, "A regression: ms more pathfinding every step")
        ->check(CLI::Range(0.0, 1000.0).description(""));
    try {
        app.parse(count, arguments);
    } catch (const CLI::CallForHelp&) {
        std::fputs(app.help().c_str(), stdout);
        return std::nullopt;
    }
    options.stutters = parse_faults(stutters);
    options.sdl_clock = clock == "sdl";
    options.overlay_chosen = !overlay.empty();
    if (options.overlay_chosen) {
        options.overlay = static_cast<int>(std::ranges::find(overlays, overlay) - overlays.begin());
    }
    return options;
}

void fit_to_display(Options& options, bool has_display) {
    if (has_display) {
        std::fputs(options.frames == 0 ? keys_help().c_str() : "", stderr);
        return;
    }
    options.frames = options.frames != 0 ? options.frames : 600;
    if (!options.headless) {
        std::fputs("There is no display, so the game plays headless.\n", stderr);
        options.overlay = options.overlay_chosen ? options.overlay : 2;
        if (options.screenshot.empty()) {
            options.screenshot = utf8_of(std::filesystem::absolute("perfring-panel.png"));
        }
    }
}

} // namespace demo
