#include "report/exports.hpp"

#include "base/arithmetic.hpp"
#include "model/hitch_record.hpp"
#include "report/figures.hpp"
#include "report/smoothness.hpp"
#include "trace/lines.hpp"
#include "trace/vocabulary.hpp"

namespace perfring::detail {
namespace {

void write_ms(Json& json, std::string_view key, std::optional<std::uint64_t> ns) {
    json.key(key).value_or_null(ns ? std::optional(to_ms(*ns)) : std::nullopt);
}

void write_stats(Json& json, std::string_view key, const TimeStats& stats) {
    json.key(key).open('{');
    for (const auto& [name, ns] : named_times(stats)) {
        write_ms(json, name, ns);
    }
    json.field("exact", stats.exact).close('}');
}

void write_hitch_object(Json& json, const Hitch& hitch) {
    json.open('{').field("frame", hitch.frame).field("class", name_of(hitch.kind, HITCH_KINDS));
    write_ms(json, "frame_ms", hitch.frame_ns);
    write_ms(json, "typical_ms",
             hitch.typical_ns != 0 ? std::optional(hitch.typical_ns) : std::nullopt);
    write_text_or_null(json, "suspect", hitch.suspect);
    json.field("cause", hitch.cause).field("text", hitch.text);
    json.field("at_s", static_cast<double>(hitch.start_ns) / NS_PER_SECOND)
        .field("headline", hitch.headline);
    write_text_or_null(json, "advice", hitch.advice);
    write_finding_fields(json, hitch);
    json.close('}');
}

void write_seconds(Json& json, std::string_view key, std::uint64_t ns) {
    json.field(key, static_cast<double>(ns) / NS_PER_SECOND);
}

void write_trend(Json& json, const Capture& capture, const Trend& trend) {
    const RunProblem words = describe_trend(capture, trend);
    write_text_or_null(json.open('{'), "suspect", capture.path_text(trend.path));
    write_text_or_null(json, "function", trend.function);
    write_ms(json, "from_ms", trend.from_ns);
    write_ms(json, "to_ms", trend.to_ns);
    write_seconds(json, "over_s", trend.over_ns);
    write_text_or_null(json, "heap_tag", trend.heap ? trend.heap->name : "");
    json.field("text", words.text).field("advice", words.advice).close('}');
}

void write_smoothness(Json& json, const Capture& capture) {
    const RunSummary& run = capture.summary();
    write_seconds(json, "duration_s", run.duration_ns);
    json.key("stutter_ms_per_s").value_or_null(run.stutter.ms_per_s());
    json.field("sampled", capture.details().sampled);
    json.list("sections", run.sections, [&](const SectionSummary& section) {
        if (!section.name.empty() && section.frame.count != 0) {
            json.open('{').field("name", section.name).field("frames", section.frame.count);
            write_stats(json, "frame_ms", section.frame);
            json.key("stutter_ms_per_s").value_or_null(section.stutter.ms_per_s()).close('}');
        }
    });
    json.list("trends", run.trends, [&](const Trend& trend) { write_trend(json, capture, trend); });
    json.list("pacing", pacing_problems(run), [&](const RunProblem& problem) {
        json.open('{').field("kind", problem.kind).field("text", problem.text);
        json.field("advice", problem.advice).close('}');
    });
}

} // namespace

void write_text_or_null(Json& json, std::string_view key, std::string_view text) {
    json.key(key).value_or_null(text.empty() ? std::nullopt : std::optional(text));
}

void write_run_fields(Json& json, const Capture& capture) {
    const RunSummary& run = capture.summary();
    json.field("frames", run.frames);
    write_stats(json, "frame_ms", run.frame);
    write_stats(json, "gpu_ms", run.gpu);
    json.key("fps").value_or_null(fps_of(run.frame)).field("over_budget", run.over_budget);
    const auto write_list = [&](std::string_view key, auto belongs) {
        json.list(key, capture.hitches(), [&](const Hitch& hitch) {
            if (belongs(hitch)) {
                write_hitch_object(json, hitch);
            }
        });
    };
    write_list("hitches", is_stutter);
    write_list("pauses", [](const Hitch& hitch) { return hitch.kind == HitchKind::pause; });
    write_list("startup", [](const Hitch& hitch) { return hitch.kind == HitchKind::startup; });
    if (const Hang* const hang = capture.hang()) {
        json.key("hang").open('{').field("frame", hang->frame).field("text", hang->text);
        write_ms(json, "ms", hang->ns);
        write_hung_threads(json, *hang);
        json.close('}');
    } else {
        json.key("hang").word("null");
    }
    write_text_or_null(json, "ended", name_of(capture.details().ended, ENDINGS));
    write_smoothness(json, capture);
    write_text_or_null(json, "build", capture.details().build);
    json.list("notes", capture.details().notes, [&](const std::string& note) { json.value(note); });
}

void write_suspect_fields(Json& json, const SuspectTotal& suspect) {
    write_text_or_null(json, "suspect", suspect.path);
    if (!suspect.function.empty()) {
        json.field("function", suspect.function);
    }
    json.field("cause", suspect.cause);
    json.field("count", suspect.count).field("runs", suspect.runs);
    write_ms(json, "lost_ms", suspect.lost_ns);
    write_ms(json, "worst_ms", suspect.worst_ns);
    write_text_or_null(json, "mechanism", suspect.mechanism);
    write_text_or_null(json, "origin", suspect.origin);
    json.key("period_s")
        .value_or_null(suspect.period_ns
                           ? std::optional(static_cast<double>(*suspect.period_ns) / NS_PER_SECOND)
                           : std::nullopt);
}

} // namespace perfring::detail
