// A playtest for a terminal, as Markdown, and as JSON.
#include "playtest/playtest_tables.hpp"

#include "base/arithmetic.hpp"
#include "report/exports.hpp"
#include "report/markup.hpp"
#include "report/words.hpp"

namespace perfring::detail {
namespace {

/// The last three columns are too wide for a terminal.
ReportTable ranking_table(const Playtest& playtest) {
    ReportTable table{
        join_text("Suspects in ", Count{playtest.runs.size(), "run", "runs"}, ", by time lost"),
        {"lost", "count", "runs", "cause", "suspect", "", "worst", "place", "what happened",
         "try"}};
    for (const RankedSuspect& suspect : playtest.suspects) {
        const WorstExample* const example = suspect.example;
        table.rows.push_back(
            {ReportCell::duration(suspect.lost_ns),
             ReportCell::count(suspect.count),
             {share_of_runs_text(playtest, suspect), static_cast<double>(suspect.runs)},
             {reason_text(suspect)},
             ReportCell::name(suspect.text),
             {suspect.change_text()},
             {worst_text(suspect)},
             {suspect.place()},
             {example != nullptr ? example->headline : ""},
             {example != nullptr ? example->advice : ""}});
    }
    return table;
}

void write_seconds_field(Json& json, std::string_view key, std::uint64_t ns) {
    json.field(key, static_cast<double>(ns) / NS_PER_SECOND);
}

void write_run_groups(Json& json, std::string_view key, std::span<const RunGroup> groups) {
    json.list(key, groups, [&](const RunGroup& group) {
        json.open('{')
            .field("name", group.name)
            .field("runs", std::uint64_t{group.each_run.size()});
        write_seconds_field(json, "played_s", group.stutter.play_ns);
        json.key("stutter_ms_per_s").value_or_null(group.stutter.ms_per_s()).close('}');
    });
}

void write_ranked_suspect(Json& json, const Playtest& playtest, const RankedSuspect& suspect) {
    write_suspect_fields(json.open('{'), suspect);
    json.field("share_of_runs", static_cast<double>(suspect.runs) /
                                    static_cast<double>(playtest.all.each_run.size()));
    write_text_or_null(json, "change", suspect.change_text());
    if (const WorstExample* const example = suspect.example) {
        write_text_or_null(json, "advice", example->advice);
        if (!example->file.empty()) {
            json.field("file", example->file).field("line", example->line);
        }
        json.key("worst").open('{').field("run", example->run).field("frame", example->frame);
        write_seconds_field(json, "at_s", example->start_ns);
        json.field("headline", example->headline).close('}');
    }
    json.close('}');
}

} // namespace

std::string playtest_text(const Playtest& playtest) {
    std::string text = playtest.finding() + '\n';
    text += playtest.has_latest_build() ? playtest.latest_build_text() + '\n' : "";
    ReportTable ranking = ranking_table(playtest);
    ranking.drop_columns(3);
    text += ranking.rows.empty()
                ? join_text("\nNo hitches in ", Count{playtest.runs.size(), "run", "runs"}, '\n')
                : ranking.text();
    for (const ReportTable& table : playtest_tables(playtest)) {
        text += table.text();
    }
    text += '\n';
    for (const PlaytestRun& run : playtest.runs) {
        text += run.name + ": " + run.finding + '\n';
    }
    return text;
}

std::string playtest_markdown(const Playtest& playtest, const ReportStyle& style) {
    std::string text = markdown_title(style.title) + "**" + playtest.finding() + "**\n";
    text += playtest.has_latest_build() ? '\n' + markdown_text(playtest.latest_build_text()) + '\n'
                                        : "";
    for (const std::string& warning : playtest.warnings) {
        text += "\nWarning: " + markdown_text(warning) + '\n';
    }
    text += ranking_table(playtest).markdown();
    for (const ReportTable& table : playtest_tables(playtest)) {
        text += table.markdown();
    }
    return text + runs_table(playtest).markdown();
}

void write_playtest_fields(Json& json, const Playtest& playtest) {
    json.list("runs", playtest.runs, [&](const PlaytestRun& run) {
        json.word(run.json)
            .field("run", run.name)
            .field("build_name", run.build)
            .field("machine", run.machine())
            .close('}');
    });
    json.list("crashes", playtest.runs, [&](const PlaytestRun& run) {
        if (run.has_crashed_or_hung()) {
            write_text_or_null(json.open('{').field("run", run.name), "hang", run.hang);
            json.close('}');
        }
    });
    json.list("suspects", playtest.suspects,
              [&](const RankedSuspect& suspect) { write_ranked_suspect(json, playtest, suspect); });
    json.key("stutter_ms_per_s").value_or_null(playtest.all.stutter.ms_per_s());
    write_text_or_null(json, "latest_build",
                       playtest.has_latest_build() ? playtest.builds.back().name : "");
    write_text_or_null(json, "latest_build_text", playtest.latest_build_text());
    write_run_groups(json, "builds", playtest.builds);
    write_run_groups(json, "machines", playtest.machines);
    write_run_groups(json, "sections", playtest.sections);
    json.list("states", playtest.states, [&](const auto& state) {
        json.open('{').field("name", state.first).field("count", state.second.count);
        json.field("lost_ms", to_ms(state.second.lost_ns)).close('}');
    });
    json.list("notes", playtest.runs, [&](const PlaytestRun& run) {
        for (const std::string& note : run.details.notes) {
            json.open('{').field("run", run.name).field("text", note).close('}');
        }
    });
    json.list("damaged", playtest.damaged, [&](const DamagedFile& file) {
        json.open('{').field("run", file.name).field("error", file.error).close('}');
    });
    json.list("warnings", playtest.warnings,
              [&](const std::string& warning) { json.value(warning); });
}

} // namespace perfring::detail
