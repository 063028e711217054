#include "report/smoothness.hpp"

#include "analysis/stutter.hpp"
#include "base/arithmetic.hpp"
#include "model/path_table.hpp"
#include "trace/vocabulary.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

/// A rate that was inferred from frame times is within about 1%, so a usual one nearby is meant.
Fixed usual_rate(double hertz) noexcept {
    for (const double usual : {30, 40, 50, 60, 75, 90, 100, 120, 144, 165, 240, 360}) {
        if (std::abs(hertz / usual - 1) <= 0.01) {
            return {usual, 0};
        }
    }
    return {std::clamp(hertz, 1.0, 1000.0), 0};
}

RunProblem describe_beat(const Beat& beat) {
    const Fixed cap = usual_rate(beat.cap_fps);
    const Fixed display = usual_rate(beat.refresh_hz);
    const double refreshes = std::max(std::floor(display.value / cap.value), 1.0);
    const auto rate_at = [&](double count) { return display.value / count; };
    return {
        "beat", "Beat", beat_rates(beat).c_str(),
        join_text(beat.is_certain ? "A " : "Probably a ", cap, " fps cap on a ", display,
                  " Hz display: frames alternate between ", Fixed{1000 / rate_at(refreshes)},
                  " and ", Fixed{1000 / rate_at(refreshes + 1)}, " ms"),
        join_text("let vsync set the pace, or cap at a rate that divides the display's, such as ",
                  Number{std::round(rate_at(refreshes) * 10) / 10}, " or ",
                  Number{std::round(rate_at(refreshes + 1) * 10) / 10}, " fps")};
}

RunProblem describe_judder(const Judder& judder) {
    return {"judder", "Judder", judder_share(judder).c_str(),
            join_text("Motion is uneven although frames are even: in ", judder_share(judder),
                      ", game time moved over half a frame too far or not far enough"),
            "interpolate between the last two fixed steps when drawing, or smooth the time step"};
}

} // namespace

Word stutter_number(const Stutter& stutter) noexcept {
    const std::optional<double> figure = stutter.ms_per_s();
    // Rounded down, so that 4.96 does not read "5.0 (smooth)".
    return figure ? Word(Fixed{std::floor(*figure * 10 + 1e-6) / 10}) : Word(NO_DATA);
}

Word stutter_text(const RunSummary& run) noexcept {
    const std::optional<double> figure = run.stutter.ms_per_s();
    if (!figure) {
        return Word();
    }
    const Smoothness band = smoothness_of(*figure);
    const bool is_uneven = band == Smoothness::smooth && (run.beat || run.judder);
    return Word("Stutter ", stutter_number(run.stutter), " ms/s (",
                is_uneven ? "but uneven" : name_of(band, SMOOTHNESS_NAMES), ')');
}

Rgb stutter_colour(const Stutter& stutter) noexcept {
    constexpr std::array<Rgb, 3> COLOURS = {TEXT, OVER_BUDGET, HITCH};
    return COLOURS[static_cast<std::size_t>(smoothness_of(stutter.ms_per_s().value_or(0)))];
}

Word beat_rates(const Beat& beat) noexcept {
    return Word(usual_rate(beat.cap_fps), " fps cap on ", usual_rate(beat.refresh_hz), " Hz");
}

Word judder_share(const Judder& judder) noexcept {
    const double share =
        static_cast<double>(judder.frames) /
        static_cast<double>(std::max({judder.of_frames, judder.frames, std::uint64_t{1}}));
    return Word(Fixed{share * 100, 0}, "% of frames");
}

RunProblem describe_trend(const Capture& capture, const Trend& trend) {
    const bool is_in_span = trend.path > COLLECTION_PATH;
    const bool has_spans =
        std::ranges::any_of(capture.paths().subspan(COLLECTION_PATH + 1), [](const PathInfo& path) {
            return !path.idle && path.kind != SpanKind::profiler;
        });
    Line text;
    std::string_view name = has_spans ? UNTRACKED_INFO.name : "frames";
    if (!trend.function.empty()) {
        name = unqualified(trend.function);
        text << Printable{utf8_prefix(trend.function, 200)};
        if (!trend.file.empty()) {
            text << " (" << Printable{utf8_prefix(trend.file, 100)} << ':' << trend.line << ')';
        }
        text << (is_in_span ? " in " : "");
    } else if (is_in_span) {
        name = suspect_name(capture, trend.path);
    } else {
        text << (has_spans ? "The work outside any span" : "A frame's work");
    }
    if (is_in_span) {
        text << Printable{utf8_prefix(capture.path_text(trend.path), 300)};
    }
    text << " keeps getting slower: from " << Ms{trend.from_ns} << " to " << Ms{trend.to_ns}
         << " ms a frame in " << duration_text(trend.over_ns);
    if (trend.heap) {
        text << ". The heap tag \"" << Printable{utf8_prefix(trend.heap->name, 200)}
             << "\" grows with it, by "
             << Bytes{static_cast<std::uint64_t>(trend.heap->bytes_per_second)} << " a second";
    }
    return {"trend", "Trend",
            join_text(Printable{name}, ", ", Ms{trend.from_ns}, " to ", Ms{trend.to_ns}, " ms"),
            text.c_str(),
            "look for a list or a cache that it goes through and that is never cleared"};
}

std::vector<RunProblem> pacing_problems(const RunSummary& run) {
    std::vector<RunProblem> problems;
    if (run.beat) {
        problems.push_back(describe_beat(*run.beat));
    }
    if (run.judder) {
        problems.push_back(describe_judder(*run.judder));
    }
    return problems;
}

std::vector<RunProblem> run_problems(const Capture& capture) {
    std::vector<RunProblem> problems = pacing_problems(capture.summary());
    for (const Trend& trend : capture.summary().trends) {
        problems.push_back(describe_trend(capture, trend));
    }
    return problems;
}

std::string problems_text(const RunSummary& run) {
    const std::size_t trends = run.trends.size();
    std::vector<std::string> parts = {run.beat ? "a beat" : "", run.judder ? "judder" : "",
                                      trends > 1 ? join_text(trends, " trends")
                                                 : (trends == 1 ? "a trend" : "")};
    std::erase(parts, "");
    std::string text;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        text.append(index == 0 ? "" : (index + 1 == parts.size() ? " and " : ", "))
            .append(parts[index]);
    }
    return text;
}

} // namespace perfring::detail
