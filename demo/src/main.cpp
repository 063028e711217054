// A glider in a valley at sunset. play() is the frame loop to copy into your own game.
#include "game.hpp"
#include "options.hpp"
#include "pace.hpp"
#include "window.hpp"

#include <perfring/perfring.hpp>

#if defined(_WIN32)
#include <windows.h>
#endif

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>

namespace demo {
namespace {

void print_verdict(const perfring::Hitch& hitch) {
    std::printf("%.*s\n", static_cast<int>(hitch.text.size()), hitch.text.data());
    std::fflush(stdout);
}

void play(const Options& options, const Level& level, const Window& window) {
    perfring::Profiler profiler({
        .clock = options.sdl_clock ? perfring::sdl_clock() : perfring::PerfClock(),
        .debug_tools = options.debug_tools,
        .budget_ms = 16.67,
        .trace_path = options.trace,
        .workload = options.workload,
    });
    profiler.on_hitch(print_verdict);
    perfring::SdlOverlay overlay(profiler, window.get());
    overlay.set_mode(static_cast<perfring::OverlayMode>(options.overlay));
    if (!options.budgets.empty()) {
        const perfring::BudgetFile file = perfring::load_budgets(options.budgets);
        if (!file.error.empty()) {
            throw std::runtime_error(file.error);
        }
        overlay.set_budgets(file.budgets);
    }

    Game game(options, level);
    Pace pace(options.frames != 0, game.stutters());
    for (std::uint64_t frame = 1; game.running(); ++frame) {
        profiler.begin_frame();
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (!overlay.handle(event)) {
                game.handle(event);
            }
        }
        game.housekeeping();
        {
            PERFRING_PHASE("update");
            game.update(pace.steps_due());
            profiler.set_game_time(pace.game_seconds());
        }
        {
            PERFRING_PHASE("draw");
            game.draw(window.pixels());
        }
        overlay.draw();

        if (frame == options.frames || !game.running()) {
            if (!options.screenshot.empty()) {
                if (const perfring::Outcome saved = overlay.save_screenshot(options.screenshot);
                    !saved) {
                    throw std::runtime_error(saved.error);
                }
                std::printf("Saved a screenshot to %s\n", options.screenshot.c_str());
            }
            break;
        }
        {
            PERFRING_WAIT("present");
            window.present();
        }
        if (!options.unlimited) {
            PERFRING_WAIT("limiter");
            pace.wait();
        }
        profiler.end_frame();
    }

    profiler.flush();
    const perfring::Capture run = profiler.capture();
    if (const perfring::TimeStats& frames = run.summary().frame; frames.p50_ns && frames.p95_ns) {
        std::printf("frames=%" PRIu64 " p50_ms=%.1f p95_ms=%.1f hitches=%" PRIu64 "\n",
                    frames.count, static_cast<double>(*frames.p50_ns) / 1e6,
                    static_cast<double>(*frames.p95_ns) / 1e6, run.summary().hitches);
    }
    std::printf("state_hash=%016" PRIx64 "\n", game.state_hash());
}

} // namespace
} // namespace demo

int main(int count, char** arguments) {
#if defined(_WIN32)
    // Verdicts are UTF-8. The console outlives the game, so it gets its code page back.
    static const UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] { SetConsoleOutputCP(code_page); });
#endif
    try {
        static_cast<void>(perfring::count_sdl_allocations());
        std::optional<demo::Options> options = demo::parse_options(count, arguments);
        if (options) {
            const demo::Level level = demo::load_level(options->workload);
            const demo::Window window(options->headless);
            demo::fit_to_display(*options, window.has_display());
            demo::play(*options, level, window);
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "perfring-demo: %s\n", error.what());
        return 1;
    }
}
