// What a game's frame pays: for recording, for the views, and at its very worst.
#include <perfring/perfring.hpp>

#include "measures.hpp"
#include "scratch.hpp"
#include "table.hpp"
#include "ui/draw/imgui_versions.hpp"
#include "work.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace overhead {
namespace {

using Clock = std::chrono::steady_clock;

void spin(std::chrono::microseconds time) {
    for (const Clock::time_point end = Clock::now() + time; Clock::now() < end;) {
    }
}

[[gnu::noinline]] void record_spans(int count) {
    OVERHEAD_SPANS(PERFRING_SPAN, count)
}

[[gnu::noinline]] void allocate(bool counted) {
    for (std::size_t index = 0; index < 1000; ++index) {
        const std::size_t size = 16 + index * 211 % 497;
        void* volatile const block = counted ? ::operator new(size) : std::malloc(size);
        counted ? ::operator delete(block) : std::free(block);
    }
}

/// Works until it has had that much time to itself. A sampling signal's time is a gap in its
/// reading of the clock, which does not count as work, and so adds to the frame's CPU time.
void work_for(Clock::duration time) {
    Clock::duration worked{};
    for (Clock::time_point last = Clock::now(); worked < time;) {
        const Clock::time_point now = Clock::now();
        worked += now - last < std::chrono::microseconds(1) ? now - last : Clock::duration();
        last = now;
    }
}

/// All threads' CPU time a frame, at a true 60 fps, so that the background threads wake as often as
/// they do in a game.
double play_at_60_fps(perfring::Profiler* profiler, int frames) {
    Clock::time_point next = Clock::now();
    const auto frame = [&] {
        work_for(std::chrono::milliseconds(8));
        allocate(profiler != nullptr);
        if (profiler != nullptr) {
            record_spans(1000);
        }
        {
            PERFRING_WAIT("present");
            next = std::max(next + std::chrono::nanoseconds(16'666'667), Clock::now());
            std::this_thread::sleep_until(next);
        }
        if (profiler != nullptr) {
            profiler->end_frame();
        }
    };
    const double ns = time_ns(
        [&] {
            for (int count = 0; count < frames; ++count) {
                frame();
            }
        },
        CLOCK_PROCESS_CPUTIME_ID);
    return ns / frames;
}

/// Frames back to back. The flush has the trace thread do its share within the sample.
void measure_warm_frame(const Scratch& scratch) {
    constexpr int FRAMES = 100;
    perfring::Profiler profiler({.trace_path = scratch.folder + "/warm.jsonl", .stacks = false});
    const auto play = [&](bool recorded) {
        profiler.set_debug_tools(recorded);
        profiler.begin_frame();
        return time_ns(
                   [&] {
                       for (int frame = 0; frame < FRAMES; ++frame) {
                           allocate(recorded);
                           record_spans(recorded ? 1000 : 0);
                           {
                               PERFRING_WAIT("present");
                           }
                           profiler.end_frame();
                       }
                       profiler.flush();
                   },
                   CLOCK_PROCESS_CPUTIME_ID) /
               FRAMES;
    };
    auto ns = sample(
        100, {{"bare", [&] { return play(false); }}, {"recorded", [&] { return play(true); }}});
    const perfring::Losses lost = profiler.capture().summary().losses;
    require(profiler.current_frame() > 10'000 && lost.spans + lost.trace_records == 0,
            "frames were lost");
    row("1,000 spans and 1,000 allocations, with a trace, in % of 60 fps",
        scaled(difference(ns["recorded"], ns["bare"]), FRAME_PERCENT), 0.5);
}

/// An ImGui with no renderer.
struct Screen {
    Screen() {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {1280, 720};
        io.DeltaTime = 1.0F / 60;
        unsigned char* pixels = nullptr;
        int size = 0;
        io.Fonts->GetTexDataAsAlpha8(&pixels, &size, &size);
    }
    ~Screen() { ImGui::DestroyContext(); }
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
};

/// The mean over two refreshes of its figures.
double draw_for_half_a_second(perfring::Profiler& profiler, perfring::Overlay& overlay) {
    constexpr int FRAMES = 30;
    double ns = 0;
    for (int frame = 0; frame < FRAMES; ++frame) {
        record_spans(SPANS);
        ns += time_ns([&] {
            ImGui::NewFrame();
            overlay.draw();
            ImGui::Render();
        });
        profiler.end_frame();
    }
    require(ImGui::GetDrawData()->TotalVtxCount > 200, "nothing was drawn");
    return ns / FRAMES;
}

} // namespace

void measure_frame() {
    const Scratch scratch;
    measure_warm_frame(scratch);
    double own_figure_ns = 0;
    const Work recorded = [&] {
        perfring::Profiler profiler({.trace_path = scratch.folder + "/trace.jsonl"});
        profiler.begin_frame();
        // By then the queue of stack samples has filled, and old ones are being thrown away.
        play_at_60_fps(&profiler, 120);
        const double ns = play_at_60_fps(&profiler, 60);
        Series figures;
        for (std::size_t index = profiler.ring().size() / 2; index < profiler.ring().size();
             ++index) {
            require(profiler.ring()[index].spans.size() == 1001, "spans were dropped");
            figures.push_back(static_cast<double>(profiler.ring()[index].profiler_ns));
        }
        own_figure_ns = perfring::summarize(figures).median;
        return ns;
    };
    auto ns = sample(20, {{"bare", [] { return play_at_60_fps(nullptr, 60); }},
                          {"recorded", recorded},
                          {"own", [&] { return own_figure_ns; }}});
    const Series added = difference(ns["recorded"], ns["bare"]);
    row("The same with sampling and 8 ms of work, at a true 60 fps", scaled(added, FRAME_PERCENT),
        1.3);
    row("perfring's own figure for that", scaled(ns["own"], FRAME_PERCENT));
    row("The gap between the two, as a share of the first",
        {std::abs(perfring::summarize(ratio(ns["own"], added)).median - 1)}, 0.25);
}

void measure_views() {
    const Screen screen;
    perfring::Profiler profiler({.budget_ms = 16.67, .stacks = false});
    perfring::Overlay hud(profiler, {.mode = perfring::OverlayMode::hud, .layout_path = "none"});
    perfring::Overlay panel(profiler,
                            {.mode = perfring::OverlayMode::panel, .layout_path = "none"});
    profiler.begin_frame();
    // A full ring, and a hitch for the panel to show the timeline of.
    for (int frame = 1; frame <= 700; ++frame) {
        {
            PERFRING_PHASE("update");
            spin(std::chrono::microseconds(frame == 650 ? 20'000 : 0));
        }
        record_spans(SPANS);
        profiler.end_frame();
    }
    auto ns = sample(40, {{"hud", [&] { return draw_for_half_a_second(profiler, hud); }}});
    row("Building the HUD on a frame of 10,000 spans, in % of 60 fps",
        scaled(ns["hud"], FRAME_PERCENT), 0.5);
    // The tabs' places in ImGui's own font.
    for (const auto& [name, x] :
         {std::pair("Hitches", 50.0F), {"Spans", 110.0F}, {"Heap", 245.0F}}) {
        for (const bool down : {false, true, false}) {
            perfring::detail::feed_position(ImGui::GetIO(), {x, 187});
            perfring::detail::feed_button(ImGui::GetIO(), 0, down);
            draw_for_half_a_second(profiler, panel);
        }
        ns = sample(20, {{"panel", [&] { return draw_for_half_a_second(profiler, panel); }}});
        row(std::string("Building the panel, on its ") + name + " tab",
            scaled(ns["panel"], FRAME_PERCENT), 4);
    }
}

void measure_end_frame() {
    const Scratch scratch;
    perfring::Profiler profiler({.budget_ms = 1,
                                 .diagnostics = {[](void*, const perfring::Diagnostic&) {}},
                                 .stacks = false});
    require(static_cast<bool>(perfring::configure_saving(profiler, {.folder = scratch.folder})),
            "no saving");
    profiler.begin_frame();
    const Work slowest_thousandth = [&] {
        Series times(3000);
        for (std::size_t frame = 0; frame < times.size(); ++frame) {
            record_spans(1000);
            spin(std::chrono::microseconds(frame % 50 == 49 ? 2000 + frame : 400));
            times[frame] = time_ns([&] {
                if (frame % 1000 == 500) {
                    static_cast<void>(perfring::save_report(profiler));
                }
                profiler.end_frame();
            });
        }
        std::ranges::sort(times);
        return times[times.size() * 999 / 1000 - 1];
    };
    auto ns = sample(10, {{"end_frame", slowest_thousandth}});
    profiler.flush();
    require(perfring::save_status(profiler).saved >= 10 &&
                profiler.capture().hitches().size() >= 64,
            "no reports, or no hitches");
    row("p99.9 of end_frame, with hitches and reports, in % of 60 fps",
        scaled(ns["end_frame"], FRAME_PERCENT), 3);
}

} // namespace overhead
