#include "bench/compare/comparison.hpp"

#include "report/words.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

namespace perfring {
namespace detail {
namespace {

/// The chance of calling equal builds different. Two figures that are both judged share it.
constexpr double FALSE_VERDICT_CHANCE = 0.05;

/// What should be the same in every run, each under the plural that a warning calls it by.
std::vector<std::pair<std::string_view, std::string>> conditions_of(const RunDetails& run) {
    return {{"machines", run.cores != 0 ? join_text(run.cpu, " × ", run.cores) : run.cpu},
            {"GPUs", run.gpu},
            {"programs", run.program},
            {"builds", run.build},
            {"compilers or their flags",
             run.compiler.empty() ? "" : run.compiler + ' ' + run.build_type + ' ' + run.flags},
            {"workloads", run.workload},
            {"resolutions", run.width != 0 ? join_text(run.width, " × ", run.height) : ""}};
}

std::vector<std::string> warnings_of(const Sides& sides) {
    const auto conditions = conditions_of({});
    std::vector<std::string> warnings;
    for (std::size_t index = 0; index < conditions.size(); ++index) {
        std::set<std::string> all;
        Line text("the ", conditions[index].first, " differ:");
        for (const Runs* const runs : {&sides.before, &sides.after}) {
            std::set<std::string> seen = {""};
            text << (runs == &sides.before ? " before" : "; after");
            for (const RunDigest& run : *runs) {
                const std::string fact = conditions_of(run.details)[index].second;
                if (seen.insert(fact).second) {
                    all.insert(fact);
                    text << " \"" << Printable{utf8_prefix(fact, 120)} << '"';
                }
            }
        }
        if (all.size() > 1) {
            warnings.emplace_back(text);
        }
    }
    return warnings;
}

std::size_t runs_without(const Runs& runs, const RunMetric& metric) {
    return static_cast<std::size_t>(
        std::ranges::count_if(runs, [&](const RunDigest& run) { return !run.figure(metric); }));
}

bool is_a_change(Verdict verdict) noexcept {
    return verdict == Verdict::slower || verdict == Verdict::faster;
}

Verdict verdict_on_both(Verdict a, Verdict b) noexcept {
    for (const Verdict decisive : {Verdict::slower, Verdict::faster, Verdict::unsure}) {
        if (a == decisive || b == decisive) {
            return decisive;
        }
    }
    return Verdict::same;
}

} // namespace

std::optional<RunMetric> parse_chosen_metric(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(RunMetric::parse(text));
}

Comparison::Comparison(const Sides& sides, const std::optional<RunMetric>& metric,
                       std::span<const Horizon> horizons)
    : runs_before(sides.before.size()), runs_after(sides.after.size()),
      judges_both(!metric && runs_without(sides.before, STUTTER_METRIC) < runs_before &&
                  runs_without(sides.after, STUTTER_METRIC) < runs_after),
      groups(group_changes(sides)), spans(largest_changes(sides, &RunDigest::span_ms, 0.005)),
      functions(largest_changes(sides, &RunDigest::function_ms, 0.05)),
      tag_bytes(largest_changes(sides, &RunDigest::tag_bytes, 1024)),
      tag_allocs(largest_changes(sides, &RunDigest::tag_allocs, 0.5)),
      site_bytes(largest_changes(sides, &RunDigest::site_bytes, 16'384)),
      site_allocs(largest_changes(sides, &RunDigest::site_allocs, 0.5)),
      hitches(changes_of(sides, &RunDigest::hitches)), warnings(warnings_of(sides)) {
    const double chance = FALSE_VERDICT_CHANCE / (judges_both ? 2 : 1);
    chosen = compare_metric(sides, metric.value_or(RunMetric{}), horizons, chance);
    stutter = compare_metric(sides, STUTTER_METRIC, horizons, chance);
    verdict = judges_both ? verdict_on_both(chosen.difference.verdict, stutter.difference.verdict)
                          : chosen.difference.verdict;
    list_metrics(sides, horizons);
    std::erase_if(hitches,
                  [](const NamedChange& group) { return group.before != 0 && group.after != 0; });
    for (const Runs* const runs : {&sides.before, &sides.after}) {
        const char* const side = runs == &sides.before ? " before" : " after";
        if (const std::size_t count = runs_without(*runs, chosen.metric); count != 0) {
            warnings.emplace_back(
                Line(Count{count, "run", "runs"}, side,
                     chosen.metric.is_time() ? " had too few frames for a " : " had no figure for ",
                     chosen.metric.words()));
        }
        const auto sampled =
            std::ranges::count_if(*runs, [](const RunDigest& run) { return run.details.sampled; });
        if (sampled != 0) {
            warnings.emplace_back(
                Line(Count{static_cast<std::size_t>(sampled), "log", "logs"}, side,
                     " had only a sample of the frames, which cannot show stutter"));
        }
    }
}

void Comparison::list_metrics(const Sides& sides, std::span<const Horizon> horizons) {
    const auto has_waits = [](const RunDigest& run) {
        return run.whole[1].total_ns != run.whole[0].total_ns;
    };
    // If nothing was marked as a wait, busy time only repeats the frame time.
    const bool has_busy =
        std::ranges::any_of(sides.before, has_waits) && std::ranges::any_of(sides.after, has_waits);
    for (const char* const name : {"p50", "p95", "p99", "max", "mean", "busy:p50", "busy:p95",
                                   "gpu:p50", "gpu:p95", "stutter", "hitches", "allocs:p50"}) {
        const RunMetric metric = RunMetric::parse(name);
        const MetricChange change = metric == chosen.metric ? chosen
                                    : metric == stutter.metric
                                        ? stutter
                                        : compare_metric(sides, metric, horizons);
        if (change.before && change.after &&
            (has_busy || metric.series != RunMetric::Series::busy)) {
            metrics.push_back(change);
        }
    }
    if (std::ranges::count(metrics, chosen.metric, &MetricChange::metric) == 0) {
        metrics.push_back(chosen);
    }
}

std::string Comparison::clause(const MetricChange& change) const {
    const std::string name = change.metric.words();
    if (!change.difference.ms) {
        return "there is too little to judge " + name + " by";
    }
    if (change.metric.is_of_hitches() && change.before == 0 && change.after == 0) {
        return "neither side has any " + change.metric.name();
    }
    const std::string words = difference_words(change.difference, change.metric.unit());
    if (change.metric.is_time() || !is_a_change(change.difference.verdict)) {
        return name + " is " + words;
    }
    const double before = change.before.value_or(0);
    const double after = change.after.value_or(0);
    Line text(name, after > before ? " rose from " : " fell from ", Fixed{before}, " to ",
              Fixed{after}, ' ', change.metric.unit());
    if (change.difference.percent) {
        text << " (" << words << ')';
    }
    if (change.metric == STUTTER_METRIC && !groups.empty() && !groups[0].example.path.empty() &&
        (groups[0].after - groups[0].before) / (after - before) > 0.5) {
        text << ", mostly in " << Printable{utf8_prefix(groups[0].example.text, 300)};
    }
    return text.c_str();
}

std::string Comparison::sentence() const {
    const bool stutter_decided =
        judges_both && is_a_change(verdict) && stutter.difference.verdict == verdict;
    const MetricChange& first = stutter_decided ? stutter : chosen;
    const MetricChange& second = stutter_decided ? chosen : stutter;
    std::string text = (verdict == Verdict::unsure ? "Unsure: " : "") + clause(first);
    if (judges_both && (!is_a_change(verdict) || is_a_change(second.difference.verdict))) {
        text += "; " + clause(second);
    }
    // A metric such as "p95" keeps its small letter.
    text[0] = text.starts_with("stutter") ? 'S' : text[0];
    return text;
}

std::string Comparison::basis() const {
    const Line runs(Count{runs_before, "run", "runs"}, " before and ", runs_after, " after");
    if (chosen.from_blocks) {
        return join_text(
            runs, ". Run-to-run noise is unmeasured, so only a change past 10% is believed.");
    }
    return join_text(runs, ", one figure a run; intervals are 95%",
                     judges_both ? ", or 97.5% for p95 and stutter, which share the verdict."
                                 : ".");
}

} // namespace detail

RunComparison compare_runs(std::span<const Capture> before, std::span<const Capture> after,
                           std::string_view metric, const std::vector<std::string>& horizons) {
    using namespace detail;
    try {
        const Sides sides{Runs(before.begin(), before.end()), Runs(after.begin(), after.end())};
        const Comparison comparison(sides, parse_chosen_metric(metric), parse_horizons(horizons));
        Difference difference = comparison.chosen.difference;
        difference.verdict = comparison.verdict;
        return {difference, comparison_text(comparison), comparison.warnings};
    } catch (const std::invalid_argument& wrong) {
        return {.error = wrong.what()};
    }
}

} // namespace perfring
