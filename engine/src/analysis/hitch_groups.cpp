#include "analysis/hitch_groups.hpp"

#include "analysis/mechanism.hpp"
#include "base/arithmetic.hpp"
#include "base/time_stats.hpp"
#include "model/hitch_record.hpp"

#include <algorithm>
#include <tuple>

namespace perfring::detail {
namespace {

/// A name from a later release counts as the first, which stands for "unknown".
template <std::size_t N>
void count_name(std::array<std::uint32_t, N>& counts, const std::array<std::string_view, N>& names,
                std::string_view name) noexcept {
    ++counts[to_unsigned(std::ranges::find(names, name) - names.begin()) % N];
}

template <std::size_t N>
std::string_view commonest(const std::array<std::uint32_t, N>& counts,
                           const std::array<std::string_view, N>& names) noexcept {
    return names[to_unsigned(std::ranges::max_element(counts) - counts.begin())];
}

} // namespace

GroupKey group_key(const Hitch& hitch) noexcept {
    if (strikes_anywhere(mechanism_named(hitch.mechanism))) {
        return {.mechanism = hitch.mechanism, .is_own_rival = is_perfrings_own(hitch.origin)};
    }
    return {hitch.suspect_path, hitch.function, hitch.mechanism};
}

GroupKey key_of(const HitchGroup& group) noexcept {
    return {group.path, group.function, group.mechanism, is_own_rival(group)};
}

bool is_own_rival(const HitchGroup& group) noexcept {
    return strikes_anywhere(mechanism_named(group.mechanism)) && is_perfrings_own(group.origin);
}

std::uint64_t count_perfrings_own(const RunSummary& summary) noexcept {
    std::uint64_t count = 0;
    for (const HitchGroup& group : summary.hitch_groups) {
        count += is_perfrings_own(group.origin) ? group.count : 0;
    }
    return count;
}

bool is_in_group(const Hitch& hitch, const HitchGroup& group, const RunSummary& summary) noexcept {
    const GroupKey key = group_key(hitch);
    // There may have been no room for a group of its own.
    return is_stutter(hitch) &&
           (key_of(group) == key || (key_of(group) == GroupKey{hitch.suspect_path} &&
                                     std::ranges::count(summary.hitch_groups, key, key_of) == 0));
}

HitchGroups::Tally& HitchGroups::tally_for(const Hitch& hitch) noexcept {
    const GroupKey key = group_key(hitch);
    const auto is_match_or_free = [&](const Tally& tally) {
        return tally.empty() || tally.key == key;
    };
    const auto found = key == GroupKey{key.path}
                           ? by_function_.end()
                           : std::ranges::find_if(by_function_, is_match_or_free);
    if (found != by_function_.end() && found->empty()) {
        found->key = {key.path, key.function.empty() ? "" : keep_name_(key.function), key.mechanism,
                      key.is_own_rival};
    }
    if (found != by_function_.end() && found->key == key) {
        return *found;
    }
    by_path_[hitch.suspect_path].key.path = hitch.suspect_path;
    return by_path_[hitch.suspect_path];
}

void HitchGroups::add(const Hitch& hitch, bool is_first_run) noexcept {
    ++counts_[static_cast<std::size_t>(hitch.kind)];
    stutter_.add(hitch);
    if (is_stutter(hitch)) {
        tally_for(hitch).add(hitch, is_first_run);
    }
}

void HitchGroups::write_counts(RunSummary& summary) const noexcept {
    summary.hitches = counts_[static_cast<std::size_t>(HitchKind::hitch)];
    summary.slowdowns = counts_[static_cast<std::size_t>(HitchKind::slowdown)];
    summary.pauses = counts_[static_cast<std::size_t>(HitchKind::pause)];
    summary.startup_hitches = counts_[static_cast<std::size_t>(HitchKind::startup)];
}

void HitchGroups::write_groups(RunSummary& summary) const {
    stutter_.write(summary);
    summary.hitch_groups.clear();
    for (const std::span<const Tally> tallies :
         {std::span(by_path_).first(summary.paths.size()), std::span(by_function_)}) {
        for (const Tally& tally : tallies) {
            if (!tally.empty()) {
                summary.hitch_groups.push_back(tally.group(summary.paths[tally.key.path].frames));
            }
        }
    }
    rank_groups(summary.hitch_groups);
}

void rank_groups(std::span<HitchGroup> groups) noexcept {
    std::ranges::sort(groups, {}, [](const HitchGroup& group) {
        return std::tuple(rank_of_origin(group.origin), ~group.lost_ns, group.path, group.function,
                          group.mechanism);
    });
}

void group_hitches_of_file(std::span<const Hitch> hitches, RunSummary& summary) {
    constexpr std::size_t MAX_FUNCTION_GROUPS = 4096;
    // A file's names last as long as its Capture already.
    HitchGroups groups(summary.paths.size(), std::min(hitches.size(), MAX_FUNCTION_GROUPS),
                       [](std::string_view name) { return name; });
    for (const Hitch& hitch : hitches) {
        groups.add(hitch, false);
    }
    groups.write_counts(summary);
    groups.write_groups(summary);
}

void HitchGroups::Tally::add(const Hitch& hitch, bool is_first_run) noexcept {
    std::shift_left(starts_ns_.begin(), starts_ns_.end(), 1);
    starts_ns_.back() = hitch.start_ns;
    is_first_run_ = is_first_run;
    ++count_;
    frames_ += hitch.frame_count;
    lost_ns_ += hitch.lost_ns;
    count_name(causes_, CAUSE_NAMES, hitch.cause);
    count_name(origins_, ORIGIN_NAMES, hitch.origin);
    if (hitch.frame_ns > worst_ns_) {
        worst_ns_ = hitch.frame_ns;
        worst_frame_ = hitch.frame;
    }
}

std::optional<std::uint64_t> HitchGroups::Tally::period_ns() const noexcept {
    const auto starts =
        std::span(starts_ns_).last(std::min<std::uint64_t>(count_, starts_ns_.size()));
    std::optional<std::uint64_t> best_ns;
    // Three repeats must agree, and a few hitches may not fit: a repeat can be missed or fall in
    // another hitch, and a log puts unrelated hitches into the same group.
    std::size_t least_repeats = std::max<std::size_t>(3, ((starts.size() - 1) * 7 + 9) / 10);
    for (std::size_t index = 1; index < starts.size(); ++index) {
        const std::uint64_t period = excess(starts[index], starts[index - 1]);
        FixedList<std::uint64_t, std::tuple_size_v<decltype(starts_ns_)>> repeats;
        for (const std::uint64_t start : starts) {
            const auto before = std::ranges::find_if(starts, [&](std::uint64_t other) {
                return other < start && abs_difference(start - other, period) <= period / 20;
            });
            if (before != starts.end()) {
                repeats.add(start - *before);
            }
        }
        if (repeats.items().size() >= least_repeats) {
            least_repeats = repeats.items().size() + 1;
            best_ns = median(repeats.items());
        }
    }
    return best_ns;
}

HitchGroup HitchGroups::Tally::group(std::uint64_t frames_run) const noexcept {
    return {.path = key.path,
            .count = count_,
            .lost_ns = lost_ns_,
            .worst_ns = worst_ns_,
            .worst_frame = worst_frame_,
            .cause = commonest(causes_, CAUSE_NAMES),
            .period_ns = period_ns(),
            .first_run_only = is_first_run_ && frames_run > frames_,
            .function = key.function,
            .mechanism = key.mechanism,
            .origin = commonest(origins_, ORIGIN_NAMES)};
}

} // namespace perfring::detail
