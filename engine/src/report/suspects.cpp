#include "report/suspects.hpp"

#include "analysis/hitch_groups.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace perfring::detail {

void SuspectTotals::add(const Capture& capture, std::string_view run_name) {
    std::vector<SuspectTotal> run;
    for (HitchGroup group : capture.summary().hitch_groups) {
        group.function = by_function_ ? group.function : "";
        group.mechanism = by_function_ || group.path == 0 ? group.mechanism : "";
        run.push_back({.path = capture.path_text(group.path),
                       .function = std::string(group.function),
                       .text = group_text(capture, group),
                       .count = group.count,
                       .lost_ns = group.lost_ns,
                       .worst_ns = group.worst_ns,
                       .worst_run = std::string(run_name),
                       .worst_frame = group.worst_frame,
                       .cause = std::string(group.cause),
                       .mechanism = std::string(group.mechanism),
                       .origin = std::string(group.origin),
                       .period_ns = group.period_ns,
                       .is_own_rival = is_own_rival(group)});
    }
    add(run);
}

void SuspectTotals::add(std::span<const SuspectTotal> run) {
    std::set<const Sum*> in_this_run;
    for (const SuspectTotal& suspect : run) {
        Sum& sum = sums_[suspect.key()];
        const SuspectTotal before = sum.total;
        SuspectTotal& total = sum.total =
            before.runs == 0 || suspect.worst_ns > before.worst_ns ? suspect : before;
        total.count = before.count + suspect.count;
        total.lost_ns = before.lost_ns + suspect.lost_ns;
        total.runs = before.runs + (in_this_run.insert(&sum).second ? 1U : 0U);
        sum.origins[suspect.origin] += suspect.count;
        total.origin = std::ranges::max_element(sum.origins, {}, [](const auto& each) {
                           return each.second;
                       })->first;
    }
}

std::vector<SuspectTotal> SuspectTotals::ranked() const {
    std::vector<SuspectTotal> all(sums_.size());
    std::ranges::transform(std::views::values(sums_), all.begin(), &Sum::total);
    std::ranges::stable_sort(all, {}, [](const SuspectTotal& total) {
        return std::tuple(rank_of_origin(total.origin), ~total.lost_ns,
                          std::string_view(total.text));
    });
    return all;
}

} // namespace perfring::detail
