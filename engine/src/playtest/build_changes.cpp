#include "playtest/build_changes.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

/// The runs of the latest build, or those of all the earlier ones.
struct BuildSide {
    struct Share {
        std::uint64_t runs = 0;
        std::uint64_t lost_ns = 0;
    };

    void add(const PlaytestRun& run) {
        ++runs;
        play_ns += run.stutter.play_ns;
        for (const SuspectTotal& suspect : run.suspects) {
            Share& share = suspects[suspect.key()];
            share = {share.runs + 1, share.lost_ns + suspect.lost_ns};
        }
    }
    [[nodiscard]] double ms_per_s(std::uint64_t lost_ns) const noexcept {
        return Stutter{lost_ns, play_ns}.ms_per_s().value_or(0);
    }

    std::uint64_t runs = 0;
    std::uint64_t play_ns = 0;
    std::map<SuspectTotal::Key, Share> suspects;
};

bool is_known(std::string_view function) noexcept {
    return !function.empty() && !is_offset(function);
}

/// What a side lost to hitches that could be this suspect's, if one side had known less about them.
std::uint64_t lookalike_ns(const BuildSide& side, const SuspectTotal& suspect) {
    std::uint64_t ns = 0;
    for (auto other = side.suspects.lower_bound({suspect.path, "", "", false});
         other != side.suspects.end() && std::get<0>(other->first) == suspect.path; ++other) {
        const auto& [path, function, mechanism, is_own_rival] = other->first;
        const bool functions_differ =
            is_known(function) && is_known(suspect.function) && function != suspect.function;
        const bool mechanisms_differ =
            !mechanism.empty() && !suspect.mechanism.empty() && mechanism != suspect.mechanism;
        ns += functions_differ || mechanisms_differ ? 0 : other->second.lost_ns;
    }
    return ns;
}

/// The chance that `hits` runs, picked at random from `all`, are all among a given `some` of them.
double chance_of_all_among(std::uint64_t hits, std::uint64_t some, std::uint64_t all) noexcept {
    double chance = 1;
    for (std::uint64_t picked = 0; picked < std::min(hits, some); ++picked) {
        chance *= static_cast<double>(some - picked) / static_cast<double>(all - picked);
    }
    return chance;
}

} // namespace

bool is_offset(std::string_view function) noexcept {
    return function.find("+0x") != std::string_view::npos;
}

void mark_changes(std::span<RankedSuspect> suspects, std::span<const PlaytestRun> runs,
                  const std::string& latest_build) {
    BuildSide latest;
    BuildSide earlier;
    for (const PlaytestRun& run : runs) {
        if (run.details.started_unix_s != 0 && run.stutter.ms_per_s()) {
            (run.build == latest_build ? latest : earlier).add(run);
        }
    }
    for (RankedSuspect& suspect : suspects) {
        const SuspectTotal::Key key = suspect.key();
        const bool is_new = latest.suspects.contains(key);
        if (is_new == earlier.suspects.contains(key) || is_offset(suspect.function)) {
            continue;
        }
        const BuildSide& own = is_new ? latest : earlier;
        const BuildSide& other = is_new ? earlier : latest;
        const BuildSide::Share& share = own.suspects.at(key);
        if (other.ms_per_s(lookalike_ns(other, suspect)) < own.ms_per_s(share.lost_ns) / 2) {
            suspect.change = is_new ? "new" : "gone";
            suspect.change_is_clear =
                chance_of_all_among(share.runs, own.runs, own.runs + other.runs) <= 0.05;
        }
    }
}

} // namespace perfring::detail
