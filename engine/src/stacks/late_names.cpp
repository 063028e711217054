#include "stacks/late_names.hpp"

#include "analysis/headline.hpp"
#include "analysis/hitch_groups.hpp"
#include "analysis/mechanism.hpp"
#include "analysis/sentence.hpp"
#include "analysis/stack_text.hpp"
#include "base/arithmetic.hpp"
#include "base/site_key.hpp"
#include "model/capture_data.hpp"
#include "model/path_text.hpp"
#include "stacks/blamed_calls.hpp"
#include "stacks/named_stack.hpp"
#include "stacks/site_names.hpp"

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>
#include <utility>

namespace perfring::detail::stacks {
namespace {

/// Takes the place of the Capture's storage.
struct LateStorage {
    std::shared_ptr<void> earlier{};
    std::deque<std::string> texts{};
    std::deque<std::vector<StackNode>> stacks{};
};

/// What the function was doing in over half of its time, if two samples or more show that.
Mechanism mechanism_below(std::span<const StackNode> nodes, const StackNode& function) {
    const auto own = std::ranges::find_if(
        nodes, [&](const StackNode& node) { return node.blamed && node.depth == function.depth; });
    std::vector<StackNode> calls;
    for (auto node = own + 1; node != nodes.end() && node->depth > function.depth + calls.size();
         ++node) {
        if (node->depth == function.depth + calls.size() + 1 && node->ns > function.ns / 2 &&
            node->samples >= 2) {
            calls.push_back(*node);
        }
    }
    return mechanism_in(calls);
}

/// Several addresses may turn out to be one line.
void merge_same_sites(std::vector<SiteRow>& rows) {
    std::vector<SiteRow> merged;
    std::map<SiteKey, std::size_t> places;
    for (const SiteRow& row : rows) {
        const auto [place, is_new] = places.try_emplace(site_key(row), merged.size());
        if (is_new) {
            merged.push_back(row);
            continue;
        }
        SiteRow& sum = merged[place->second];
        sum.live_bytes += row.live_bytes;
        sum.live_error_bytes = std::max(sum.live_error_bytes, row.live_error_bytes);
        sum.live_blocks += row.live_blocks;
        sum.allocs += row.allocs;
        sum.allocs_per_frame += row.allocs_per_frame;
    }
    std::ranges::stable_sort(merged, std::greater{}, &SiteRow::live_bytes);
    rows = std::move(merged);
}

class LateNamer {
public:
    LateNamer(CaptureData& run, SymbolArchive& archive);

    void name_hitches();
    void name_hang();
    void name_sites();

private:
    [[nodiscard]] std::string_view keep(std::string_view text) {
        return storage_->texts.emplace_back(text);
    }
    /// What is at a place that is known as "game+0x4a3c1", or null.
    [[nodiscard]] Locations locations_named(std::string_view function);
    /// Any site but one that is known in that way is returned as it is.
    [[nodiscard]] AllocationSite name_site(const AllocationSite& site);
    /// The name for a function that is known as "game+0x4a3c1". Any other is returned as it is.
    [[nodiscard]] std::string_view name_function(std::string_view function);
    void choose_function(Hitch& hitch, const StackNode& function, const NamedStack& stack);
    void name_hitch(Hitch& hitch);
    /// `old_hitches` are the run's, as they were before they were named.
    void regroup(std::span<const Hitch> old_hitches);

    CaptureData& run_;
    SymbolArchive& archive_;
    std::shared_ptr<LateStorage> storage_;
    std::map<std::string_view, StackNode> modules_; // by name: a node of each that had no names
};

LateNamer::LateNamer(CaptureData& run, SymbolArchive& archive)
    : run_(run), archive_(archive), storage_(std::make_shared<LateStorage>()) {
    storage_->earlier = std::exchange(run.storage, storage_);
    for (const Hitch& hitch : run.hitches) {
        for (const StackNode& node : hitch.stack) {
            if (node.function.empty()) {
                modules_.try_emplace(node.module, node);
            }
        }
    }
    if (const RunDetails& details = run.details; !details.build_id.empty()) {
        modules_.try_emplace(details.program,
                             StackNode{.module = details.program, .build_id = details.build_id});
    }
}

Locations LateNamer::locations_named(std::string_view function) {
    const std::size_t plus = function.rfind("+0x");
    const auto module = modules_.find(function.substr(0, plus));
    if (plus == std::string_view::npos || module == modules_.end()) {
        return nullptr;
    }
    StackNode start = module->second;
    const std::string_view digits = function.substr(plus + 3);
    std::from_chars(digits.data(), digits.data() + digits.size(), start.offset, 16);
    const Locations found = archive_.locations_of(start);
    return found != nullptr && !found->front().node.function.empty() ? found : nullptr;
}

std::string_view LateNamer::name_function(std::string_view function) {
    const Locations found = locations_named(function);
    return found != nullptr ? keep(node_name(found->front().node)) : function;
}

AllocationSite LateNamer::name_site(const AllocationSite& site) {
    const Locations found = locations_named(site.function);
    if (found == nullptr) {
        return site;
    }
    // Its callers were not kept, so a library's function that was not inlined has to do.
    const std::size_t index = find_site(*found);
    return site_at((*found)[index != found->size() ? index : 0].node);
}

void LateNamer::name_sites() {
    for (HeapGrowth& growth : run_.summary.heap_growth) {
        growth.site = growth.site ? std::optional(name_site(*growth.site)) : std::nullopt;
    }
    for (HeapSnapshot& snapshot : run_.heap_snapshots) {
        for (SiteRow& row : snapshot.sites) {
            const AllocationSite site = name_site({row.function, row.file, row.line});
            row.function = std::string(site.function);
            row.file = std::string(site.file);
            row.line = site.line;
        }
        merge_same_sites(snapshot.sites);
    }
}

void LateNamer::choose_function(Hitch& hitch, const StackNode& function, const NamedStack& stack) {
    const bool is_unsure = function.depth >= stack.unsure_depth;
    // With none so far, the blame stopped at the main loop, and only what was inlined there is new.
    if (!function.function.empty() && (!hitch.function.empty() || is_unsure)) {
        hitch.function = keep(node_name(function));
        hitch.file = function.line != 0 ? function.file : "";
        hitch.line = function.line;
        hitch.confidence = is_unsure && hitch.confidence == "high" ? "medium" : hitch.confidence;
    }
    // A wait's mechanism, and one that had another party, did not depend on the game's names.
    const Mechanism mechanism = mechanism_below(stack.nodes, function);
    const bool is_churn = mechanism == Mechanism::mass_free && hitch.cause == "allocation";
    if (hitch.mechanism.empty() && !hitch.culprit && !run_.paths[hitch.suspect_path].idle &&
        !is_churn) {
        hitch.mechanism = words_of(mechanism).name;
    }
}

void LateNamer::name_hitch(Hitch& hitch) {
    hitch.site = hitch.site ? std::optional(name_site(*hitch.site)) : std::nullopt;
    if (hitch.culprit) {
        hitch.culprit->function = name_function(hitch.culprit->function);
    }
    if (const NamedStack stack(hitch.stack, archive_); stack.has_new_names) {
        hitch.stack = storage_->stacks.emplace_back(stack.nodes);
        if (const BlamedCalls calls = describe_blamed_calls(stack.nodes); calls.function) {
            choose_function(hitch, *calls.function, stack);
            Line text;
            rewrite_sentence(text, hitch, calls.where, run_.paths);
            hitch.text = keep(text);
        }
    }
    Line headline;
    write_headline(headline, hitch, run_.paths);
    hitch.headline = keep(headline);
    hitch.advice = advice_for(hitch);
}

void LateNamer::regroup(std::span<const Hitch> old_hitches) {
    const RunSummary& old = run_.summary;
    RunSummary renamed{.paths = old.paths};
    group_hitches_of_file(run_.hitches, renamed);
    std::vector<HitchGroup>& groups = renamed.hitch_groups;
    for (HitchGroup not_kept : old.hitch_groups) {
        // A report that F4 saved counts hitches that it no longer has. They follow one that it has.
        GroupKey key{not_kept.path, name_function(not_kept.function), not_kept.mechanism,
                     is_own_rival(not_kept)};
        for (std::size_t index = 0; index < old_hitches.size(); ++index) {
            if (is_in_group(old_hitches[index], not_kept, old)) {
                not_kept.count = excess(not_kept.count, 1);
                not_kept.lost_ns = excess(not_kept.lost_ns, old_hitches[index].lost_ns);
                key = group_key(run_.hitches[index]);
            }
        }
        const auto same = std::ranges::find(groups, key, key_of);
        if (same != groups.end()) {
            same->count += not_kept.count;
            same->lost_ns += not_kept.lost_ns;
            same->first_run_only |= not_kept.first_run_only;
        } else if (not_kept.count != 0) {
            not_kept.function = key.function;
            groups.push_back(not_kept);
        }
    }
    rank_groups(groups);
    run_.summary.hitch_groups = std::move(groups);
}

void LateNamer::name_hitches() {
    if (modules_.empty()) {
        return;
    }
    const std::vector<Hitch> old_hitches = run_.hitches;
    for (Hitch& hitch : run_.hitches) {
        name_hitch(hitch);
    }
    if (!storage_->stacks.empty()) {
        regroup(old_hitches);
    }
}

void LateNamer::name_hang() {
    if (!run_.hang) {
        return;
    }
    for (HungThread& thread : run_.hang->threads) {
        if (NamedStack stack(thread.stack, archive_); stack.has_new_names) {
            thread.where = describe_blamed_calls(stack.nodes).where;
            thread.stack = std::move(stack.nodes);
            run_.hang->text = hang_sentence(*run_.hang);
        }
    }
}

} // namespace

void add_late_names(Capture& capture, SymbolArchive& archive) {
    LateNamer namer(data_of(capture), archive);
    namer.name_hitches();
    namer.name_hang();
    namer.name_sites();
}

} // namespace perfring::detail::stacks
