#include "report/suspects.hpp"

#include "analysis/hitch_groups.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace perfring::detail {

void SuspectTotals::add(const Capture& capture, std::string_view run_name) {
    std::set<const SuspectTotal*> in_this_run;
    for (HitchGroup group : capture.summary().hitch_groups) {
        group.function = by_function_ ? group.function : "";
        group.mechanism = by_function_ || group.path == 0 ? group.mechanism : "";
        const std::string path = is_own_rival(group) ? "(perfring)" : capture.path_text(group.path);
        SuspectTotal& total =
            totals_[{path, std::string(group.function), std::string(group.mechanism)}];
        total.mechanism = group.mechanism;
        total.path = capture.path_text(group.path);
        total.function = group.function;
        total.text = group_text(capture, group);
        total.count += group.count;
        total.lost_ns += group.lost_ns;
        total.runs += in_this_run.insert(&total).second ? 1U : 0U;
        if (group.worst_ns > total.worst_ns) {
            total.worst_ns = group.worst_ns;
            total.worst_run = run_name;
            total.worst_frame = group.worst_frame;
            total.cause = group.cause;
            total.origin = group.origin;
            total.period_ns = group.period_ns;
        }
    }
}

std::vector<SuspectTotal> SuspectTotals::ranked() const {
    const auto totals = std::views::values(totals_);
    std::vector<SuspectTotal> all(totals.begin(), totals.end());
    std::ranges::stable_sort(all, {}, [](const SuspectTotal& total) {
        return std::tuple(rank_of_origin(total.origin), ~total.lost_ns,
                          std::string_view(total.text));
    });
    return all;
}

} // namespace perfring::detail
