#include "stacks/named_stack.hpp"

#include "stacks/blamed_calls.hpp"

#include <algorithm>

namespace perfring::detail::stacks {
namespace {

/// Where the next node goes.
struct TreePlace {
    std::uint32_t depth = 0;
    bool is_in_bundled = false;
    bool is_in_library = false;
    /// What lies between the caller and its blamed callee.
    std::vector<Location> inlined{};
};

/// Adds a function that has the times of `weights`, and returns the place under it.
TreePlace add_function(std::vector<StackNode>& nodes, Location location, const StackNode& weights,
                       const TreePlace& place) {
    const bool is_bundled = mark_if_bundled(location, place.is_in_bundled);
    StackNode& node = nodes.emplace_back(weights);
    node.function = location.node.function;
    node.file = location.node.file;
    node.line = location.node.line;
    node.module = location.node.module;
    node.build_id = location.node.build_id;
    node.offset = location.node.offset;
    node.kind = location.node.kind;
    node.depth = place.depth;
    return {place.depth + 1, is_bundled, node.kind == StackKind::library};
}

/// As in a live stack, the calls that a library makes to itself are left out.
TreePlace add_inlined(std::vector<StackNode>& nodes, std::span<const Location> inlined,
                      const StackNode& weights, TreePlace place) {
    for (const Location& location : inlined) {
        if (!place.is_in_library || location.node.kind != StackKind::library) {
            place = add_function(nodes, location, weights, place);
        }
    }
    return place;
}

} // namespace

NamedStack::NamedStack(std::span<const StackNode> stripped, SymbolArchive& archive) {
    auto blamed_left = std::ranges::count_if(stripped, &StackNode::blamed);
    std::vector<TreePlace> places(1); // by depth in `stripped`
    for (const StackNode& node : stripped) {
        places.resize(std::min<std::size_t>(node.depth + std::size_t{1}, places.size()));
        const bool is_code = node.kind == StackKind::game || node.kind == StackKind::library;
        const Locations found =
            is_code && node.function.empty() ? archive.locations_of(node) : nullptr;
        const bool is_named = found != nullptr && !found->front().node.function.empty();
        has_new_names |= is_named;

        const TreePlace& under_caller = places.back();
        TreePlace place =
            add_function(nodes, is_named ? found->front() : Location{node}, node,
                         node.blamed ? add_inlined(nodes, under_caller.inlined, node, under_caller)
                                     : under_caller);
        blamed_left -= node.blamed ? 1 : 0;
        if (is_named && node.blamed && blamed_left != 0) {
            place.inlined.assign(found->begin() + 1, found->end());
        } else if (is_named && node.blamed) {
            unsure_depth = place.depth;
            place = add_inlined(nodes, std::span(*found).subspan(1), node, place);
        }
        places.push_back(std::move(place));
    }
}

} // namespace perfring::detail::stacks
