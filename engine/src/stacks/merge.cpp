#include "stacks/merge.hpp"

#include "analysis/stack_question.hpp"
#include "analysis/stack_text.hpp"
#include "stacks/blamed_calls.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>

namespace perfring::detail::stacks {
namespace {

/// A deeper chain keeps this many functions at its outer end and at its inner.
constexpr std::size_t OUTER_KEPT = 8;
constexpr std::size_t INNER_KEPT = 48;

/// Weights compare by `blame_ns` first.
struct Weight {
    std::uint64_t blame_ns = 0; ///< of the samples that count for blame
    std::uint64_t ns = 0;

    auto operator<=>(const Weight&) const = default;
};

/// A function in the call tree.
struct Branch {
    Location location{};
    Weight weight{};
    std::size_t caller = 0;
    std::uint32_t samples = 0;
    std::uint32_t blame_samples = 0;
    bool is_in_suspect = false;
    std::uint64_t typical_ns = 0;
    bool is_main_loop = false;   ///< nearly all of a healthy frame runs inside it, or in a callee
    std::uint64_t growth_ns = 0; ///< over typical
    /// The most that it or any function under it grew, among those that grew enough to be blamed.
    std::uint64_t blamable_ns = 0;
    std::map<std::uint32_t, Weight> lines{};
    /// For code with no names: the offsets that were sampled in it, and those in its caller.
    std::map<std::uint64_t, Weight> offsets{};
    std::map<std::uint64_t, Weight> call_sites{};
    std::vector<std::size_t> callees{};
    bool is_blamed = false;
    bool is_kept = false;
};
/// The first branch is the root, which stands for no function. A Chain holds indexes of branches.
using Tree = std::vector<Branch>;
using Chain = std::vector<std::size_t>;

bool is_entry_point(const Location& location) noexcept {
    const std::string_view name = location.node.function;
    return name == "main" || name == "wmain" || name == "WinMain" || name == "wWinMain";
}

bool is_same_function(const Location& a, const Location& b) noexcept {
    return function_key(a) == function_key(b);
}

/// A deep stack is copied only in part, and so lacks its outer functions. This puts those of an
/// earlier sample in front of it.
void restore_callers(const Tree& tree, std::vector<Location>& locations) {
    const auto same = std::ranges::find_if(tree.begin() + 1, tree.end(), [&](const Branch& branch) {
        return !locations.empty() && is_same_function(branch.location, locations[0]);
    });
    for (std::size_t at = same != tree.end() ? same->caller : 0; at != 0; at = tree[at].caller) {
        locations.insert(locations.begin(), tree[at].location);
    }
}

void add_sample(Tree& tree, const WeightedSample& sample) {
    const auto add_to = [&](Weight& weight) {
        weight.blame_ns += sample.counts_for_blame ? std::max<std::uint64_t>(sample.ns, 1) : 0;
        weight.ns += sample.ns;
        return weight;
    };
    add_to(tree[0].weight);
    std::size_t at = 0;
    std::vector<Location> locations = without_noise(sample.locations);
    restore_callers(tree, locations);
    const StackNode* caller = nullptr;
    for (const Location& location : locations) {
        const auto known = std::ranges::find_if(tree[at].callees, [&](std::size_t callee) {
            return is_same_function(tree[callee].location, location);
        });
        if (known != tree[at].callees.end()) {
            at = *known;
        } else {
            tree[at].callees.push_back(tree.size());
            tree.push_back({.location = location, .caller = at});
            at = tree.size() - 1;
        }
        Branch& branch = tree[at];
        add_to(branch.weight);
        ++branch.samples;
        branch.blame_samples += sample.counts_for_blame ? 1U : 0U;
        branch.is_in_suspect |= sample.counts_for_blame && sample.is_in_suspect;
        if (add_to(branch.lines[location.node.line]) > branch.lines[branch.location.node.line]) {
            branch.location = location;
        }
        if (location.node.function.empty()) {
            add_to(branch.offsets[location.node.offset]);
        }
        if (caller != nullptr && caller->function.empty()) {
            add_to(branch.call_sites[caller->offset]);
        }
        caller = &location.node;
    }
}

/// If any one stretch of code has over half of the weight, this is in it.
std::uint64_t median_offset(const std::map<std::uint64_t, Weight>& offsets,
                            const Weight& all) noexcept {
    const auto part = all.blame_ns != 0 ? &Weight::blame_ns : &Weight::ns;
    std::uint64_t ns = 0;
    for (const auto& [offset, weight] : offsets) {
        ns += weight.*part;
        if (ns > all.*part / 2) {
            return offset;
        }
    }
    return offsets.rbegin()->first;
}

/// A node keeps one offset. For code with no names this picks the one from which symbols can later
/// tell the most: the call that leads to the blame, or else the middle of the samples.
void choose_offsets(Tree& tree) noexcept {
    // A callee comes after its caller.
    for (Branch& branch : tree) {
        if (!branch.offsets.empty()) {
            branch.location.node.offset = median_offset(branch.offsets, branch.weight);
        }
        if (branch.is_blamed && !branch.call_sites.empty()) {
            tree[branch.caller].location.node.offset =
                median_offset(branch.call_sites, branch.weight);
        }
    }
}

bool has_enough_samples(const Branch& branch, const Expectation& expectation) noexcept {
    // Any two samples have the main loop in common, so it takes more to blame that.
    return branch.blame_samples >= expectation.least_samples * (branch.is_main_loop ? 4 : 1);
}

void measure_growth(Tree& tree, const Expectation& expectation) {
    // A callee comes after its caller.
    for (std::size_t index = tree.size() - 1; index != 0; --index) {
        Branch& branch = tree[index];
        if (const TypicalProfile* const typical = expectation.typical) {
            const auto listed = typical->ns.find(function_key(branch.location));
            branch.typical_ns = listed != typical->ns.end() ? listed->second : typical->others_ns;
            branch.is_main_loop |=
                typical->all_ns != 0 && branch.typical_ns >= typical->all_ns / 10 * 9;
            // Unwinding stops short of main in generated code, so its share may seem smaller.
            branch.is_main_loop |= is_entry_point(branch.location);
        }
        // Its caller may be new, as when a menu hands over to a level, without having grown.
        tree[branch.caller].is_main_loop |= branch.is_main_loop;
        const std::uint64_t expected_ns = branch.typical_ns * expectation.frames;
        branch.growth_ns = excess(branch.weight.blame_ns, expected_ns);
        // An ordinary function is hit more often in some frames than in others. This is 2.5
        // standard deviations of that, if the hits were independent.
        const double chance_ns = 2.5 * std::sqrt(static_cast<double>(expected_ns) *
                                                 static_cast<double>(expectation.period_ns));
        if (branch.is_in_suspect && has_enough_samples(branch, expectation) &&
            branch.growth_ns > excess(expectation.extra_ns, expectation.unseen_ns) / 2 &&
            static_cast<double>(branch.growth_ns) >= chance_ns) {
            branch.blamable_ns = std::max(branch.blamable_ns, branch.growth_ns);
        }
        tree[branch.caller].blamable_ns =
            std::max(tree[branch.caller].blamable_ns, branch.blamable_ns);
    }
}

/// The path from below the root down to a leaf. It leads to what can be blamed, or else takes the
/// heaviest callee.
Chain heaviest_chain(const Tree& tree) {
    Chain chain;
    for (std::size_t at = 0; !tree[at].callees.empty(); chain.push_back(at)) {
        at = std::ranges::max(tree[at].callees, {}, [&](std::size_t callee) {
            return std::pair(tree[callee].blamable_ns, tree[callee].weight);
        });
    }
    return chain;
}

/// A function that seems to have just over half of the time may well have less. If one of its
/// callers clearly has over half, the blame stops there.
void step_back_to_sure_caller(Tree& tree, const Chain& chain, const Expectation& expectation) {
    constexpr std::uint64_t LEAST_SAMPLES = 6;
    if (expectation.typical == nullptr ||
        expectation.extra_ns < LEAST_SAMPLES * expectation.period_ns) {
        return;
    }
    // Half, and one standard deviation of a sampled share that is really a half.
    const auto extra_ns = static_cast<double>(excess(expectation.extra_ns, expectation.unseen_ns));
    const double sure_ns =
        (extra_ns + std::sqrt(extra_ns * static_cast<double>(expectation.period_ns))) / 2;
    const auto sure = std::find_if(chain.rbegin(), chain.rend(), [&](std::size_t index) {
        const Branch& branch = tree[index];
        return branch.is_blamed && !branch.is_main_loop &&
               static_cast<double>(branch.growth_ns) >= sure_ns;
    });
    // Inside a library there is no name to get wrong.
    const auto is_games = [&](std::size_t index) {
        return tree[index].is_blamed && tree[index].location.node.kind == StackKind::game;
    };
    if (sure != chain.rend() && std::any_of(sure.base(), chain.end(), is_games)) {
        std::for_each(sure.base(), chain.end(),
                      [&](std::size_t index) { tree[index].is_blamed = false; });
    }
}

void omit_middle(Tree& tree, Chain& chain) {
    if (chain.size() <= OUTER_KEPT + 1 + INNER_KEPT) {
        return;
    }
    chain.erase(chain.begin() + OUTER_KEPT + 1, chain.end() - INNER_KEPT);
    Branch& gap = tree[chain[OUTER_KEPT]];
    gap.location = {{.kind = StackKind::omitted}};
    gap.callees = {chain[OUTER_KEPT + 1]};
}

/// Keeps the chain, and then as many of the longest other branches as there is room for.
void choose_branches(Tree& tree, const Chain& chain) {
    Chain waiting = tree[0].callees;
    const auto keep = [&](std::size_t index) {
        tree[index].is_kept = true;
        std::erase(waiting, index);
        waiting.insert(waiting.end(), tree[index].callees.begin(), tree[index].callees.end());
    };
    std::ranges::for_each(chain, keep);
    for (std::size_t count = chain.size(); count < MAX_STACK_NODES && !waiting.empty(); ++count) {
        keep(std::ranges::max(waiting, {},
                              [&](std::size_t index) { return tree[index].weight.ns; }));
    }
}

// NOLINTNEXTLINE(misc-no-recursion): no more than MAX_STACK_NODES are kept
void list_callees(const Tree& tree, std::size_t caller, std::uint32_t depth,
                  std::vector<StackNode>& nodes) {
    Chain callees = tree[caller].callees;
    std::ranges::stable_sort(callees, std::greater{},
                             [&](std::size_t index) { return tree[index].weight.ns; });
    for (const std::size_t index : callees) {
        if (const Branch& branch = tree[index]; branch.is_kept) {
            StackNode& node = nodes.emplace_back(branch.location.node);
            node.ns = branch.weight.ns;
            node.samples = branch.samples;
            node.depth = depth;
            node.blamed = branch.is_blamed;
            node.typical_ns = branch.typical_ns;
            list_callees(tree, index, depth + 1, nodes);
        }
    }
}

Confidence confidence_in(const Branch& branch, const Expectation& expectation) noexcept {
    // It may be only the common caller of several functions that each grew a little.
    if (branch.growth_ns < branch.typical_ns * expectation.frames) {
        return Confidence::low;
    }
    const bool has_samples =
        branch.blame_samples > (expectation.frames == 1 ? expectation.least_samples : 5);
    return has_samples && branch.growth_ns >= expectation.extra_ns / 3 * 2 ? Confidence::high
                                                                           : Confidence::medium;
}

void name_function(MergedStack& merged, const Branch& branch, const Branch& innermost,
                   const Expectation& expectation) {
    merged.named = branch.location;
    // The main loop may be only the caller of a library that grew, such as a script engine.
    if (!branch.is_main_loop || has_enough_samples(branch, expectation)) {
        merged.function = node_name(function_of(branch.location)).view();
    }
    merged.growth_ns = std::max(branch.growth_ns, innermost.growth_ns) / expectation.frames;
    merged.confidence = confidence_in(
        branch.growth_ns > innermost.growth_ns && branch.typical_ns == 0 ? branch : innermost,
        expectation);
}

} // namespace

FunctionKey function_key(const Location& location) noexcept {
    const StackNode& node = location.node;
    return {node.kind, node.function, node.module,
            node.kind == StackKind::system_call ? node.file : "",
            node.function.empty() ? location.function_offset : 0};
}

StackNode function_of(const Location& location) noexcept {
    StackNode function = location.node;
    function.offset = location.function_offset != 0 ? location.function_offset : function.offset;
    return function;
}

std::vector<Location> without_noise(std::span<const Location> locations) {
    const auto is = [&](std::size_t index, StackKind kind) {
        return index < locations.size() && locations[index].node.kind == kind;
    };
    // On Windows, the code that calls main is in the program too, and may have no names.
    auto first = std::ranges::find_if(locations, is_entry_point);
    if (first == locations.end()) {
        first = std::ranges::find(locations, StackKind::game,
                                  [](const Location& location) { return location.node.kind; });
    }
    locations = first != locations.end() ? std::span(first, locations.end()) : locations;

    std::vector<Location> kept;
    for (std::size_t index = 0; index < locations.size(); ++index) {
        const bool is_innermost =
            index + 1 == locations.size() || is(index + 1, StackKind::system_call);
        if (!kept.empty() && is_same_function(kept.back(), locations[index])) {
            kept.back() = locations[index];
        } else if (is_innermost || !is(index, StackKind::library) ||
                   !is(index - 1, StackKind::library)) {
            kept.push_back(locations[index]);
        }
    }
    return kept;
}

MergedStack merge_samples(std::span<const WeightedSample> samples, const Expectation& expectation) {
    // The deepest go first, since they may have callers that the others lack.
    std::vector<std::reference_wrapper<const WeightedSample>> ordered(samples.begin(),
                                                                      samples.end());
    std::ranges::stable_sort(ordered, std::greater{},
                             [](const WeightedSample& sample) { return sample.locations.size(); });
    Tree tree(1);
    for (const WeightedSample& sample : ordered) {
        add_sample(tree, sample);
    }
    measure_growth(tree, expectation);
    Chain chain = heaviest_chain(tree);
    for (const std::size_t index : chain) {
        // A read from the disk is about half on the CPU, so its system call needs no majority.
        Branch& branch = tree[index];
        const bool is_callers_call =
            branch.location.node.kind == StackKind::system_call && tree[branch.caller].is_blamed &&
            branch.weight.blame_ns > tree[branch.caller].weight.blame_ns / 8;
        branch.is_blamed = branch.blamable_ns != 0 || is_callers_call;
    }
    step_back_to_sure_caller(tree, chain, expectation);
    choose_offsets(tree);
    omit_middle(tree, chain);
    choose_branches(tree, chain);
    MergedStack merged;
    list_callees(tree, 0, 0, merged.nodes);
    for (StackNode& node : merged.nodes) {
        node.ns /= expectation.frames;
    }
    BlamedCalls calls = describe_blamed_calls(merged.nodes);
    merged.where = std::move(calls.where);
    if (const std::optional<StackNode>& function = calls.function) {
        // The innermost of the game's blamed functions has the evidence, even if its caller is
        // named.
        std::size_t innermost = function->depth;
        for (std::size_t depth = innermost; depth < chain.size() && tree[chain[depth]].is_blamed;
             ++depth) {
            innermost =
                tree[chain[depth]].location.node.kind == StackKind::game ? depth : innermost;
        }
        name_function(merged, tree[chain[function->depth]], tree[chain[innermost]], expectation);
    }
    return merged;
}

MergedStack merge_samples(std::span<const WeightedSample> samples) {
    Expectation expectation{.least_samples = 1};
    for (const WeightedSample& sample : samples) {
        expectation.extra_ns += sample.counts_for_blame ? std::max<std::uint64_t>(sample.ns, 1) : 0;
    }
    return merge_samples(samples, expectation);
}

} // namespace perfring::detail::stacks
