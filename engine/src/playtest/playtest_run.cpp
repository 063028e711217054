#include "playtest/playtest_run.hpp"

#include "analysis/stutter.hpp"
#include "base/arithmetic.hpp"
#include "report/headline.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

std::string build_name(const RunDetails& details) {
    if (!details.build.empty()) {
        return details.build;
    }
    if (details.build_id.empty()) {
        return details.program.empty() ? "(unknown)" : details.program;
    }
    return details.program + ' ' + details.build_id.substr(0, 8);
}

} // namespace

PlaytestRun::PlaytestRun(std::string short_name, const ReadResult& result)
    : name(std::move(short_name)), details(result.capture.details()), build(build_name(details)),
      is_saved_report(details.ended == RunEnding::unknown && details.started_unix_s != 0),
      finding(detail::finding(result.capture)), duration_ns(result.capture.summary().duration_ns),
      stutter(result.capture.summary().stutter) {
    const Capture& capture = result.capture;
    hang = capture.hang() != nullptr ? capture.hang()->text : "";
    // A damaged file stops short, whatever became of the game.
    details.ended = result.error.empty() || !hang.empty() ? details.ended : RunEnding::unknown;
    for (const SectionSummary& section : capture.summary().sections) {
        if (!section.name.empty() && section.stutter.ms_per_s()) {
            sections.emplace_back(section.name, section.stutter);
        }
    }
    for (const Hitch& hitch : capture.hitches()) {
        for (const StateValue& state :
             stutter_ns(hitch) != 0 ? hitch.state : std::span<const StateValue>()) {
            HitchLoss& loss = states[std::string(state.name).append(": ").append(state.value)];
            loss = {loss.count + 1, loss.lost_ns + hitch.lost_ns};
        }
    }
    SuspectTotals totals;
    totals.add(capture, name);
    suspects = totals.ranked();
}

std::string PlaytestRun::machine() const {
    const std::string text =
        details_text({.cpu = details.cpu, .os = details.os, .gpu = details.gpu});
    return text.empty() ? "(unknown)" : text;
}

std::size_t merge_reports_into_their_runs(std::vector<PlaytestRun>& runs) {
    const auto identity = [](const PlaytestRun& run) {
        return std::tuple(run.details.started_unix_s, run.details.program, run.build,
                          run.details.cpu, run.details.os);
    };
    // A trace may lack its last moments, or much more if it is damaged or reached its size limit.
    const auto fullness = [](const PlaytestRun* run) {
        return run->duration_ns + (run->is_saved_report ? 0 : NS_PER_SECOND);
    };
    std::map<decltype(identity(runs[0])), PlaytestRun*> fullest;
    for (PlaytestRun& run : runs) {
        PlaytestRun*& best = fullest.try_emplace(identity(run), &run).first->second;
        best = std::ranges::max(best, &run, {}, fullness);
    }
    std::vector<bool> is_merged;
    for (const PlaytestRun& run : runs) {
        PlaytestRun& best = *fullest.at(identity(run));
        // Two processes may start in the same second, so two traces are always two runs.
        is_merged.push_back(&best != &run && (run.is_saved_report || best.is_saved_report));
        if (is_merged.back()) {
            best.details.notes.insert(best.details.notes.end(), run.details.notes.begin(),
                                      run.details.notes.end());
            best.details.ended = run.is_saved_report ? best.details.ended : run.details.ended;
            best.hang = run.is_saved_report ? best.hang : run.hang;
        }
    }
    std::vector<PlaytestRun> kept;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        if (!is_merged[index]) {
            kept.push_back(std::move(runs[index]));
        }
    }
    runs = std::move(kept);
    return is_merged.size() - runs.size();
}

} // namespace perfring::detail
