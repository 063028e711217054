#include "bench/compare/named_changes.hpp"

#include "base/arithmetic.hpp"
#include "model/origin.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace perfring::detail {
namespace {

constexpr std::size_t MOST_CHANGES = 5;

bool has_stacks(const Runs& runs) {
    return std::ranges::any_of(runs, [](const RunDigest& run) {
        return !run.function_ms.empty() ||
               std::ranges::any_of(
                   run.groups, [](const SuspectTotal& group) { return !group.function.empty(); });
    });
}

bool has_hitches(const Runs& runs) {
    return std::ranges::any_of(runs, [](const RunDigest& run) { return !run.groups.empty(); });
}

/// "update/ai: find_path (lock)"
std::string group_name(const SuspectTotal& group) {
    return group.mechanism.empty()
               ? group.text
               : group.text + " (" + std::string(reason_word("", group.mechanism)) + ')';
}

} // namespace

std::string_view GroupChange::how() const noexcept {
    if (before == after) {
        return "stayed";
    }
    if (after > before) {
        return before == 0 ? "came" : "grew";
    }
    return after == 0 ? "went" : "shrank";
}

std::vector<NamedChange> changes_of(const Sides& sides, RunDigest::ByName RunDigest::* table) {
    std::set<std::string> names;
    for (const Runs* const runs : {&sides.before, &sides.after}) {
        for (const RunDigest& run : *runs) {
            for (const auto& [name, value] : run.*table) {
                names.insert(name);
            }
        }
    }
    std::vector<NamedChange> changes;
    for (const std::string& name : names) {
        const auto values_of = [&](const Runs& runs) {
            Moments values;
            for (const RunDigest& run : runs) {
                values.add((run.*table).contains(name) ? (run.*table).at(name) : 0);
            }
            return values;
        };
        const Moments before = values_of(sides.before);
        const Moments after = values_of(sides.after);
        changes.push_back({name, before.mean, after.mean, welch_interval(after, before)});
    }
    std::ranges::stable_sort(changes, std::greater{}, [](const NamedChange& named) {
        return std::abs(named.after - named.before);
    });
    return changes;
}

std::vector<NamedChange> largest_changes(const Sides& sides, RunDigest::ByName RunDigest::* table,
                                         double least) {
    const auto lacks = [&](const RunDigest& run) { return (run.*table).empty(); };
    if (std::ranges::any_of(sides.before, lacks) || std::ranges::any_of(sides.after, lacks)) {
        return {};
    }
    std::vector<NamedChange> changes = changes_of(sides, table);
    std::erase_if(changes, [&](const NamedChange& named) {
        return std::abs(named.after - named.before) < least;
    });
    changes.resize(std::min(changes.size(), MOST_CHANGES));
    return changes;
}

std::vector<GroupChange> group_changes(const Sides& sides) {
    const std::array<const Runs*, 2> both = {&sides.before, &sides.after};
    // If only one side names functions, each of its groups would seem to have come or gone.
    const bool by_function = std::ranges::all_of(
        both, [](const Runs* runs) { return has_stacks(*runs) || !has_hitches(*runs); });
    struct Group {
        SuspectTotal example;
        std::array<std::vector<double>, 2> ms_per_s; // for each side's runs
    };
    std::map<std::string, Group> groups;
    std::array<std::size_t, 2> run_counts{};
    for (const std::size_t side : {0U, 1U}) {
        for (const RunDigest& run : *both[side]) {
            if (!run.stutter.ms_per_s()) {
                continue;
            }
            ++run_counts[side];
            for (const SuspectTotal& total : by_function ? run.groups : run.span_groups) {
                if (!is_perfrings_own(total.origin)) {
                    Group& group = groups[group_name(total)];
                    group.example =
                        total.worst_ns >= group.example.worst_ns ? total : group.example;
                    group.ms_per_s[side].resize(run_counts[side]);
                    group.ms_per_s[side].back() +=
                        Stutter{total.lost_ns, run.stutter.play_ns}.ms_per_s().value_or(0);
                }
            }
        }
    }
    std::vector<GroupChange> changes;
    if (run_counts[0] == 0 || run_counts[1] == 0) {
        return changes;
    }
    for (auto& [name, group] : groups) {
        auto& [before, after] = group.ms_per_s;
        before.resize(run_counts[0]);
        after.resize(run_counts[1]);
        changes.push_back({{name, Moments::of(before).mean, Moments::of(after).mean,
                            difference_of_rare_events(after, before, {}).ms},
                           group.example});
    }
    std::ranges::stable_sort(changes, std::greater{}, [](const GroupChange& group) {
        return std::abs(group.after - group.before);
    });
    return changes;
}

} // namespace perfring::detail
