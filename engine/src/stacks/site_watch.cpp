#include "stacks/site_watch.hpp"

#include "base/arithmetic.hpp"
#include "heap/ledger.hpp"
#include "model/limits.hpp"
#include "os/counter.hpp"
#include "stacks/site_names.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace perfring::detail::stacks {
namespace {

/// A rise of fewer standard errors may be only which blocks happened to be sampled.
constexpr std::uint64_t CLEAR_RISE_ERRORS = 3;
constexpr std::uint64_t LEAST_FOLLOWED_BYTES = 4096;

std::uint64_t whole_blocks(std::uint64_t parts) noexcept {
    return static_cast<std::uint64_t>(
        std::llround(static_cast<double>(parts) / StackSums::BLOCK_PARTS));
}

/// Keeps those that rank highest by any figure, and each tag's first few.
void keep_leading_sites(std::vector<SiteReading>& readings) {
    constexpr std::size_t LEADERS_OF_A_TAG = 3;
    std::erase_if(readings, [](const SiteReading& reading) {
        return reading.live_bytes == 0 && reading.allocs == 0;
    });
    std::vector<std::size_t> best_ranks(readings.size(), SIZE_MAX);
    std::vector<std::size_t> order(readings.size());
    const auto rank_by = [&](auto member) {
        const auto figure = [&](std::size_t at) { return std::invoke(member, readings[at]); };
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::stable_sort(order, std::greater{}, figure);
        std::map<TagId, std::size_t> seen;
        for (std::size_t rank = 0; rank < order.size() && figure(order[rank]) > 0; ++rank) {
            const SiteReading& reading = readings[order[rank]];
            const bool leads_tag = ++seen[reading.tag] <= LEADERS_OF_A_TAG;
            const std::size_t counted =
                leads_tag ? std::min(rank, SiteWatch::MOST_LISTED / 8) : rank;
            best_ranks[order[rank]] = std::min(best_ranks[order[rank]], counted);
        }
    };
    rank_by(&SiteReading::live_bytes);
    rank_by(&SiteReading::allocs);
    rank_by(&SiteReading::allocs_per_frame);
    rank_by(&SiteReading::fastest_growth);
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return best_ranks[at]; });
    order.resize(std::min(order.size(), SiteWatch::MOST_LISTED));
    std::ranges::sort(order);
    std::vector<SiteReading> kept;
    std::ranges::transform(order, std::back_inserter(kept),
                           [&](std::size_t at) { return readings[at]; });
    std::ranges::stable_sort(kept, std::greater{}, &SiteReading::live_bytes);
    readings.swap(kept);
}

/// No site has more than its tag, whose figures are exact.
void limit_to_tags(std::span<SiteReading> readings) {
    const MemoryScopes ledger = ledger_scopes();
    std::map<TagId, MemoryReading> tags;
    for (SiteReading& reading : readings) {
        const auto [tag, is_new] = tags.try_emplace(reading.tag);
        if (is_new) {
            tag->second = ledger.read_tag(ledger.user, reading.tag);
        }
        reading.live_bytes = std::min(reading.live_bytes, tag->second.live_bytes);
        reading.live_blocks = std::min(reading.live_blocks, tag->second.live_blocks);
    }
}

} // namespace

std::optional<std::size_t> SiteWatch::site_of(std::size_t stack, std::uint64_t at_ns) {
    stacks_sites_.resize(std::max(stacks_sites_.size(), stack + 1));
    const AllocationStack* const calls = table_.stack(stack);
    if (!stacks_sites_[stack] && calls != nullptr) {
        const AllocationSite name = name_site(*calls, at_ns, unwinder_, table_);
        const auto key = std::tuple(calls->tag, name.function, name.file, name.line);
        if (!by_name_.contains(key)) {
            sites_.push_back({calls->tag, name});
            by_name_[key] = sites_.size() - 1;
        }
        stacks_sites_[stack] = static_cast<std::uint16_t>(by_name_[key]);
    }
    return stacks_sites_[stack];
}

std::vector<SiteReading> SiteWatch::add_up(const Checkpoint& now) const {
    struct Sums {
        std::uint64_t bytes = 0;
        std::uint64_t live_parts = 0;
        std::uint64_t variance = 0;
        std::uint64_t parts = 0;
        std::uint64_t recent_parts = 0;
    };
    std::vector<Sums> totals(sites_.size());
    for (std::size_t stack = 0; stack < std::min(stacks_sites_.size(), now.parts.size()); ++stack) {
        if (const std::optional<std::uint16_t> site = stacks_sites_[stack]) {
            // Threads that round in different ways may take away a little more than was added.
            const auto live = [](const std::atomic<std::uint64_t>& sum) {
                return to_unsigned(signed_difference(sum.load(), 0));
            };
            const StackSums& sums = table_.sums(stack);
            Sums& total = totals[*site];
            total.bytes += live(sums.live_bytes);
            total.live_parts += live(sums.live_block_parts);
            total.variance += live(sums.live_variance);
            total.parts += now.parts[stack] - first_.parts_of(stack);
            total.recent_parts += now.parts[stack] - older_.parts_of(stack);
        }
    }
    const auto frames =
        static_cast<double>(std::max<std::uint64_t>(excess(now.frame, older_.frame), 1));
    std::vector<SiteReading> readings;
    readings.reserve(sites_.size());
    for (const Sums& total : totals) {
        const Site& site = sites_[readings.size()];
        const double error =
            std::sqrt(static_cast<double>(total.variance)) * StackSums::ERROR_UNIT_BYTES;
        const double rate =
            static_cast<double>(total.recent_parts) / StackSums::BLOCK_PARTS / frames;
        readings.push_back({site.tag, site.name, total.bytes, static_cast<std::uint64_t>(error),
                            whole_blocks(total.live_parts), whole_blocks(total.parts),
                            std::round(rate * 1000) / 1000});
    }
    return readings;
}

void SiteWatch::follow_growth(std::span<SiteReading> readings, std::uint64_t now_ns) {
    for (std::size_t index = 0; index < readings.size(); ++index) {
        SiteReading& reading = readings[index];
        std::unique_ptr<GrowthWatch>& growth = sites_[index].growth;
        if (!growth && reading.live_bytes >= LEAST_FOLLOWED_BYTES) {
            growth = std::make_unique<GrowthWatch>();
        }
        if (growth) {
            growth->sample(now_ns, reading.live_bytes);
            reading.growth = growth->rough_rates(CLEAR_RISE_ERRORS * reading.live_error_bytes);
        }
    }
}

std::optional<SiteList> SiteWatch::read(std::uint64_t now_ns, std::uint64_t frame,
                                        const std::function<bool()>& must_stop) {
    Checkpoint now{frame, std::vector<std::uint64_t>(table_.size())};
    for (std::size_t stack = 0; stack < now.parts.size(); ++stack) {
        now.parts[stack] = table_.sums(stack).allocated_block_parts.load();
    }
    if (!has_read_) {
        first_ = older_ = newer_ = now;
        has_read_ = true;
    }
    const std::uint64_t sampled_by_ns = os::steady_ns();
    for (std::size_t stack = 1; stack < now.parts.size(); ++stack) {
        // Most of the stacks from loading have nothing left, and need no name.
        const bool matters =
            now.parts[stack] != first_.parts_of(stack) || table_.sums(stack).live_bytes.load() != 0;
        const bool is_named = stack < stacks_sites_.size() && stacks_sites_[stack];
        if (matters && !is_named && site_of(stack, sampled_by_ns) && must_stop()) {
            return std::nullopt;
        }
    }
    SiteList list{frame, add_up(now)};
    follow_growth(list.sites, now_ns);
    limit_to_tags(list.sites);
    keep_leading_sites(list.sites);
    if (frame >= newer_.frame + RECENT_FRAMES) {
        older_ = std::exchange(newer_, std::move(now));
    }
    return list;
}

std::optional<AllocationSite> SiteWatch::site_of_burst(const StackQuestion& question,
                                                       std::uint64_t frame_start_ns,
                                                       std::uint16_t thread) {
    constexpr std::size_t LEAST_SAMPLES = 5;
    struct Share {
        std::uint64_t blocks = 0;
        std::size_t samples = 0;
    };
    const std::uint64_t sampled_by_ns = os::steady_ns();
    std::map<std::size_t, Share> shares;
    std::uint64_t all_blocks = 0;
    for (std::size_t place = 0; place < SiteTable::RECENT_SAMPLES; ++place) {
        const RecentSample sample = table_.recent(place);
        const std::uint64_t ns = sample.at_ns - frame_start_ns;
        if (sample.stack == 0 || sample.thread != thread || ns >= question.frame_ns ||
            (question.stretch_count != 0 && !question.is_in_suspect(ns))) {
            continue;
        }
        if (const std::optional<std::size_t> site = site_of(sample.stack, sampled_by_ns);
            site && is_games_tag(sites_[*site].tag)) {
            shares[*site] = {shares[*site].blocks + sample.blocks, shares[*site].samples + 1};
            all_blocks += sample.blocks;
        }
    }
    for (const auto& [site, share] : shares) {
        if (share.blocks > all_blocks / 2 && share.samples >= LEAST_SAMPLES &&
            is_one_place(sites_[site].name)) {
            return sites_[site].name;
        }
    }
    return std::nullopt;
}

} // namespace perfring::detail::stacks
