#include "ui/hud/hud.hpp"

#include <perfring/percentile.hpp>

#include "base/arithmetic.hpp"
#include "model/limits.hpp"
#include "model/origin.hpp"
#include "report/games_heap.hpp"
#include "report/smoothness.hpp"
#include "ui/draw/frame_chart.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

std::span<const FrameRecord> recent_frames(const Capture& capture) noexcept {
    return capture.frames().last(std::min(capture.frames().size(), RECENT_FRAMES));
}

} // namespace

void Hud::draw_times(const Canvas& canvas, const Box& line, bool is_one_line) const {
    const TimeStats& frame = figures_.frame;
    if (!frame.p50_ns) {
        canvas.text({line.left, line.top}, LABEL,
                    Word("filling ", frame.count, '/', MIN_PERCENTILE_SAMPLES));
        return;
    }
    float x = line.left;
    const auto figure = [&](std::string_view name, std::optional<std::uint64_t> ns) {
        x = canvas.text({x, line.top}, LABEL, name) + text_width(" 00.0");
        canvas.text_right({x, line.top}, TEXT, ms_text(ns, ns < 99'950'000U ? 1 : 0));
        x += em(0.7F);
    };
    figure("p50", frame.p50_ns);
    figure("p95", frame.p95_ns);
    if (!is_one_line) {
        figure("max", frame.max_ns);
    }
    canvas.text({x - em(0.45F), line.top}, LABEL, "ms");
    if (is_one_line) {
        return;
    }
    canvas.text_right({line.right - text_width(" fps"), line.top}, TEXT,
                      Word(Fixed{std::min(fps_of(frame).value_or(0), 9999.0), 0}));
    canvas.text_right({line.right, line.top}, LABEL, "fps");
}

void Hud::draw_graph(const Canvas& canvas, const Box& box, const Capture& capture,
                     bool has_labels) {
    const std::span<const FrameRecord> frames = recent_frames(capture);
    canvas.fill({box.left, box.bottom, box.right, box.bottom + 1}, GRID);
    if (frames.empty()) {
        return;
    }
    const FrameChart chart(canvas, box, frames, RECENT_FRAMES,
                           axis_.fit(wanted_top_ms(frames.back())));
    chart.draw_by_status();
    chart.draw_budget(has_labels ? ms_text(frames.back().budget_ns).view() : "");
    if (has_labels) {
        chart.draw_outliers();
    }
}

void Hud::draw_load(const Canvas& canvas, const Box& line) const {
    constexpr std::array<std::string_view, 4> BOUNDS = {"", "CPU-bound", "GPU-bound", "capped"};
    const Bound bound = bound_by(figures_.frame, figures_.running, figures_.gpu);
    canvas.text_right({line.right, line.top}, LABEL, BOUNDS[static_cast<std::size_t>(bound)]);
    if (!heap_) {
        canvas.text({line.left, line.top}, LABEL, "heap not counted");
        return;
    }
    const float x = canvas.text({line.left, line.top}, LABEL, "heap ");
    canvas.text({x, line.top}, TEXT, Word(Bytes{games_bytes(*heap_)}));
    const std::uint64_t allocs = figures_.typical_allocs.value_or(0);
    const float end = line.right - text_width("allocs/frame  GPU-bound");
    canvas.text_right({end - text_width(" "), line.top}, TEXT,
                      allocs < 10'000 ? Word(allocs) : Word(allocs / 1000, 'k'));
    canvas.text({end, line.top}, LABEL, "allocs/frame");
}

void Hud::draw_last_hitch(const Canvas& canvas, const Box& line, const Capture& capture) const {
    const RunSummary& run = capture.summary();
    // A hitch has the line to itself for a few seconds.
    const bool has_new_hitch =
        !capture.hitches().empty() &&
        excess(now_ns_, capture.hitches().back().start_ns) < 5 * NS_PER_SECOND;
    if ((run.beat || run.judder) && !has_new_hitch) {
        const float x =
            canvas.text({line.left, line.top}, OVER_BUDGET, run.beat ? "beat  " : "judder  ");
        canvas.text_within({x, line.top}, line.right - x, TEXT,
                           run.beat ? beat_rates(*run.beat)
                                    : judder_share(run.judder.value_or(Judder{})));
        return;
    }
    if (capture.hitches().empty()) {
        canvas.text({line.left, line.top}, LABEL, "no hitches");
        return;
    }
    const Hitch& hitch = capture.hitches().back();
    const std::uint64_t age_ns = excess(now_ns_, hitch.start_ns + hitch.frame_ns);
    const Word age = age_ns < 100 * NS_PER_SECOND ? Word(age_ns / NS_PER_SECOND, " s ago")
                                                  : Word(duration_text(age_ns).view(), " ago");
    const bool fresh = age_ns < 30 * NS_PER_SECOND;
    const Rgb colour = fresh ? TEXT : LABEL;
    canvas.triangle({line.left + em(0.3F), line.top + em(0.8F)}, fresh ? HITCH : LABEL);
    float x = canvas.text({line.left + em(0.9F), line.top}, colour, duration_text(hitch.frame_ns));
    x += em(0.6F);
    const std::string_view suspect = suspect_name(capture, hitch);
    const std::string_view why = reason_word(hitch.cause, hitch.mechanism);
    // A wait is often called "present", as its cause is.
    const Word cause(", ", Printable{why});
    const float room = line.right - text_width(age) - em(0.5F) - x;
    const bool has_cause =
        why != suspect && !is_perfrings_own(hitch.origin) && room > text_width(cause) + em(3);
    x = canvas.text_within({x, line.top}, room - (has_cause ? text_width(cause) : 0), colour,
                           Line(Printable{suspect}));
    canvas.text({x, line.top}, colour, has_cause ? cause.view() : "");
    canvas.text_right({line.right, line.top}, LABEL, room >= 0 ? age.view() : "");
}

void Hud::draw_as_one_line(const Capture& capture, Corner corner) {
    const float padding = em(0.65F);
    const float width = std::min(em(41), ImGui::GetMainViewport()->WorkSize.x - em(1.4F));
    const Box box = place_in_corner({width, em(2)}, corner);
    const Canvas canvas(main_foreground());
    canvas.surface(box);
    Box line{box.left + padding, box.top + em(0.5F), box.right - padding, box.top + em(1.5F)};
    draw_times(canvas, line, true);
    line.left += text_width("p50 00.0p95 00.0ms") + em(1.8F);
    // In a narrow window the last hitch matters more than the graph.
    const float graph_width = std::min(em(8), line.width() - em(12));
    if (graph_width >= em(3)) {
        draw_graph(canvas,
                   {line.left, box.top + em(0.25F), line.left + graph_width, box.bottom - em(0.3F)},
                   capture, false);
        line.left += graph_width + em(0.8F);
    }
    if (line.width() >= em(5)) {
        draw_last_hitch(canvas, line, capture);
    }
}

void Hud::draw_in_full(const Capture& capture, Corner corner) {
    const float padding = em(0.65F);
    const float width = text_width("p50 00.0p95 00.0max 00.0 ms0000 fps") + em(2.6F);
    const Box box = place_in_corner({width + 2 * padding, em(9.6F)}, corner);
    const auto line_at = [&](float down) {
        return Box{box.left + padding, box.top + em(down), box.right - padding,
                   box.top + em(down + 1)};
    };
    const Canvas canvas(main_foreground());
    canvas.surface(box);
    draw_times(canvas, line_at(0.55F), false);
    draw_graph(canvas,
               {box.left + padding, box.top + em(2.8F),
                box.right - padding - text_width("00.0") - em(0.35F), box.top + em(6.2F)},
               capture, true);
    draw_load(canvas, line_at(6.7F));
    draw_last_hitch(canvas, line_at(8.05F), capture);
}

void Hud::draw(const Capture& capture, Corner corner, bool is_one_line) {
    const std::span<const FrameRecord> frames = recent_frames(capture);
    if ((refresh_.due() || !figures_.frame.p50_ns) && !frames.empty()) {
        std::array<std::uint64_t, RECENT_FRAMES> scratch{};
        figures_ = frame_figures(frames, scratch);
        heap_ = frames.back().heap;
        now_ns_ = frames.back().start_ns + frames.back().times.frame_ns;
    }
    // Room for its busiest picture, so that it need not allocate when steady frames turn uneven.
    main_foreground()->VtxBuffer.reserve(4096);
    main_foreground()->IdxBuffer.reserve(6144);
    is_one_line ? draw_as_one_line(capture, corner) : draw_in_full(capture, corner);
}

} // namespace perfring::detail
