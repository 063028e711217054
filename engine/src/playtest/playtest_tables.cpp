#include "playtest/playtest_tables.hpp"

#include "base/utc_text.hpp"
#include "report/smoothness.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

ReportCell stutter_cell(const Stutter& stutter) {
    return {stutter_number(stutter).c_str(), stutter.ms_per_s().value_or(-1)};
}

ReportCell date_cell(std::uint64_t unix_s) {
    return {unix_s != 0 ? utc_text(unix_s, TimeStyle::minutes) : std::string(NO_DATA),
            static_cast<double>(unix_s)};
}

ReportTable groups_table(const std::string& kind, std::span<const RunGroup> groups) {
    ReportTable table{"Stutter by " + kind,
                      {kind, "ms/s", "worst run", "runs", "played", "first played, UTC"}};
    for (const RunGroup& group : groups) {
        const double worst = std::ranges::max(group.each_run);
        table.rows.push_back({ReportCell::name(group.name),
                              stutter_cell(group.stutter),
                              {join_text(Fixed{worst}), worst},
                              ReportCell::count(group.each_run.size()),
                              ReportCell::duration(group.stutter.play_ns),
                              date_cell(group.first_started_unix_s)});
    }
    table.drop_columns(kind == "build" ? 0 : 1);
    return table;
}

ReportTable states_table(const Playtest& playtest) {
    ReportTable table{"Time lost by state", {"state", "lost", "hitches"}};
    for (const auto& [name, loss] : playtest.states) {
        table.rows.push_back({ReportCell::name(name), ReportCell::duration(loss.lost_ns),
                              ReportCell::count(loss.count)});
    }
    return table;
}

ReportTable endings_table(const Playtest& playtest) {
    ReportTable table{"Crashes and hangs", {"run", "build", "after", "how it ended"}};
    for (const PlaytestRun& run : playtest.runs) {
        if (run.has_crashed_or_hung()) {
            table.rows.push_back(
                {{run.name},
                 ReportCell::name(run.build),
                 ReportCell::duration(run.duration_ns),
                 {run.hang.empty() ? "It crashed, was killed or is still running" : run.hang}});
        }
    }
    return table;
}

ReportTable notes_table(const Playtest& playtest) {
    ReportTable table{"Testers' notes", {"run", "note"}};
    for (const PlaytestRun& run : playtest.runs) {
        for (const std::string& note : run.details.notes) {
            table.rows.push_back({{run.name}, ReportCell::name(note)});
        }
    }
    return table;
}

ReportTable damaged_table(const Playtest& playtest) {
    ReportTable table{"Files that could not be read to their end", {"file", "why"}};
    for (const DamagedFile& file : playtest.damaged) {
        table.rows.push_back({{file.name}, {file.error}});
    }
    return table;
}

} // namespace

std::string share_of_runs_text(const Playtest& playtest, const SuspectTotal& suspect) {
    const std::uint64_t all = playtest.all.each_run.size();
    // One run of a thousand is not 0%.
    const double percent = 100 * static_cast<double>(suspect.runs) / static_cast<double>(all);
    return join_text(Grouped{suspect.runs}, " of ", Count{all, "run", "runs"}, " (",
                     Fixed{percent, percent < 1 ? 1 : 0}, "%)");
}

std::string reason_text(const SuspectTotal& suspect) {
    Line text(Printable{reason_word(suspect.cause, suspect.mechanism)});
    write_traits(text, {.period_ns = suspect.period_ns, .origin = suspect.origin});
    return text.c_str();
}

std::string worst_text(const RankedSuspect& suspect) {
    if (const WorstExample* const example = suspect.example) {
        return join_text(Ms{example->frame_ns}, " ms at ", clock_text(example->start_ns),
                         ", frame ", example->frame, " of ", example->run);
    }
    return join_text(Ms{suspect.worst_ns}, " ms at frame ", suspect.worst_frame, " of ",
                     suspect.worst_run);
}

std::vector<ReportTable> playtest_tables(const Playtest& playtest) {
    return {endings_table(playtest),
            notes_table(playtest),
            groups_table("build", playtest.builds),
            groups_table("machine", playtest.machines),
            groups_table("section", playtest.sections),
            states_table(playtest),
            damaged_table(playtest)};
}

ReportTable runs_table(const Playtest& playtest) {
    ReportTable table{"Runs", {"run", "build", "ms/s", "length", "started, UTC", "machine"}};
    for (const PlaytestRun& run : playtest.runs) {
        table.rows.push_back({{run.name},
                              ReportCell::name(run.build),
                              stutter_cell(run.stutter),
                              ReportCell::duration(run.duration_ns),
                              date_cell(run.details.started_unix_s),
                              {run.machine()}});
    }
    return table;
}

} // namespace perfring::detail
