#include "playtest/playtest.hpp"

#include "bench/compare/metric_change.hpp"
#include "playtest/build_changes.hpp"
#include "report/smoothness.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

using GroupsByName = std::map<std::string, RunGroup>;

void add_run(RunGroup& group, const PlaytestRun& run, const Stutter& stutter) {
    const std::uint64_t started = run.details.started_unix_s;
    group.first_started_unix_s =
        group.each_run.empty() ? started : std::min(group.first_started_unix_s, started);
    group.stutter = {group.stutter.lost_ns + stutter.lost_ns,
                     group.stutter.play_ns + stutter.play_ns};
    group.each_run.push_back(stutter.ms_per_s().value_or(0));
}

/// In rising order of `order`, and then by name.
template <class Order>
std::vector<RunGroup> sorted_groups(const GroupsByName& groups, Order order) {
    std::vector<RunGroup> sorted;
    for (const auto& [name, group] : groups) {
        sorted.emplace_back(group).name = name;
    }
    std::ranges::stable_sort(sorted, {}, order);
    return sorted;
}

} // namespace

std::string RankedSuspect::change_text() const {
    return std::string(change.empty() || change_is_clear ? "" : "perhaps ").append(change);
}

std::string RankedSuspect::place() const {
    return example != nullptr && !example->file.empty()
               ? join_text(example->file, ':', example->line)
               : "";
}

void Playtest::tell_programs_apart() {
    for (const PlaytestRun& run : runs) {
        programs.insert(run.details.program);
    }
    programs.erase("");
    if (programs.size() > 1) {
        warnings.emplace_back(
            "the runs are of different programs, which count as different builds");
        for (PlaytestRun& run : runs) {
            run.build += run.details.build.empty() ? "" : " (" + run.details.program + ')';
        }
    }
}

void Playtest::warn_of_copies() {
    std::map<std::tuple<std::uint64_t, std::uint64_t, std::string>, std::string_view> first_names;
    for (const PlaytestRun& run : runs) {
        const auto [first, is_first] = first_names.try_emplace(
            {run.details.started_unix_s, run.duration_ns, run.build}, run.name);
        if (!is_first && run.details.started_unix_s != 0) {
            warnings.push_back(join_text(run.name, " looks like a copy of ", first->second,
                                         "; any copy counts as another run"));
            break;
        }
    }
}

Playtest::Playtest(std::vector<PlaytestRun> all_runs, const WorstExamples& examples)
    : runs(std::move(all_runs)) {
    tell_programs_apart();
    warn_of_copies();
    GroupsByName by_build;
    GroupsByName by_machine;
    GroupsByName by_section;
    std::map<std::string, HitchLoss> by_state;
    SuspectTotals totals;
    for (const PlaytestRun& run : runs) {
        if (!run.stutter.ms_per_s()) {
            continue;
        }
        for (RunGroup* const group : {&all, &by_build[run.build], &by_machine[run.machine()]}) {
            add_run(*group, run, run.stutter);
        }
        for (const auto& [name, stutter] : run.sections) {
            add_run(by_section[name], run, stutter);
        }
        for (const auto& [name, loss] : run.states) {
            by_state[name] = {by_state[name].count + loss.count,
                              by_state[name].lost_ns + loss.lost_ns};
        }
        totals.add(run.suspects);
    }
    const auto worst_first = [](const RunGroup& group) {
        return -group.stutter.ms_per_s().value_or(0);
    };
    builds = sorted_groups(by_build, &RunGroup::first_started_unix_s);
    machines = sorted_groups(by_machine, worst_first);
    sections = sorted_groups(by_section, worst_first);
    states.assign(by_state.begin(), by_state.end());
    std::ranges::stable_sort(states, std::greater{},
                             [](const auto& state) { return state.second.lost_ns; });
    for (const SuspectTotal& suspect : totals.ranked()) {
        suspects.push_back({suspect, {}, false, examples.find(suspect)});
    }
    if (has_latest_build()) {
        mark_changes(suspects, runs, builds.back().name);
    }
    if (std::ranges::any_of(suspects,
                            [](const SuspectTotal& each) { return is_offset(each.function); })) {
        warnings.emplace_back("some functions have no names, so they cannot be matched between "
                              "builds; give --symbols a folder of the unstripped builds");
    }
}

bool Playtest::has_latest_build() const noexcept {
    return builds.size() > 1 && builds.end()[-2].first_started_unix_s != 0 &&
           builds.back().first_started_unix_s > builds.end()[-2].first_started_unix_s;
}

std::string Playtest::finding() const {
    Line text;
    if (all.stutter.ms_per_s()) {
        text << stutter_text({.stutter = all.stutter}) << " in "
             << Count{runs.size(), "run", "runs"} << " and " << duration_text(all.stutter.play_ns)
             << " of play";
    } else {
        text << Count{runs.size(), "run", "runs"} << ", with nothing to show stutter";
    }
    const auto add_count = [&](RunEnding ending, const char* one, const char* many) {
        const auto count = std::ranges::count(
            runs, ending, [](const PlaytestRun& run) { return run.details.ended; });
        if (count != 0) {
            text << "; " << Count{static_cast<std::uint64_t>(count), one, many};
        }
    };
    add_count(RunEnding::cut_short, "run was cut short", "runs were cut short");
    add_count(RunEnding::hung, "hung", "hung");
    return text.c_str();
}

std::string Playtest::latest_build_text() const {
    if (!has_latest_build()) {
        return {};
    }
    const RunGroup& latest = builds.back();
    const RunGroup& before = builds.end()[-2];
    const Verdict verdict =
        difference_of_rare_events(latest.each_run, before.each_run, parse_horizons({"0%"})).verdict;
    const bool is_more = latest.stutter.ms_per_s() > before.stutter.ms_per_s();
    // The figures are of all the play together, and the test is of each run's, so they may
    // disagree.
    const bool is_clear = verdict == (is_more ? Verdict::slower : Verdict::faster);
    return join_text("The latest build, ", Printable{utf8_prefix(latest.name, 200)},
                     !is_clear ? ", is not clearly better or worse than "
                               : (is_more ? ", stutters more than " : ", stutters less than "),
                     Printable{utf8_prefix(before.name, 200)}, ": ", stutter_number(latest.stutter),
                     " against ", stutter_number(before.stutter), " ms/s.");
}

} // namespace perfring::detail
