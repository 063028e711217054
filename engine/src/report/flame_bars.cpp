#include "report/flame_bars.hpp"

#include "analysis/stack_text.hpp"

#include <algorithm>

namespace perfring::detail {

std::vector<FlameBar> flame_bars(std::span<const StackNode> nodes) {
    std::vector<FlameBar> bars(1);
    std::vector<std::uint64_t> filled_ns = {0}; // by each bar's callees so far
    std::vector<std::uint32_t> callers = {0};   // the bar for each depth above this node
    for (const StackNode& node : nodes) {
        callers.resize(std::min<std::size_t>(node.depth + std::size_t{1}, callers.size()));
        const std::uint32_t caller = callers.back();
        FlameBar& above = bars[caller];
        if (node.kind == StackKind::library && above.kind == StackKind::library) {
            above.inside = above.inside.empty() ? node_name(node).view() : above.inside;
            callers.push_back(caller);
            continue;
        }
        above.ns += caller == 0 ? node.ns : 0;
        callers.push_back(static_cast<std::uint32_t>(bars.size()));
        bars.push_back({.name = std::string(node_name(node)),
                        .place = std::string(node_place(node)),
                        .address = std::string(node_address(node)),
                        .start_ns = above.start_ns + filled_ns[caller],
                        .ns = node.ns,
                        .typical_ns = node.typical_ns,
                        .samples = node.samples,
                        .row = caller != 0 ? above.row + 1 : 0,
                        .caller = caller,
                        .kind = node.kind,
                        .is_blamed = node.blamed});
        filled_ns[caller] += node.ns;
        filled_ns.push_back(0);
    }
    return bars;
}

std::uint32_t bar_to_fix(std::span<const FlameBar> bars, const Hitch& hitch) noexcept {
    std::uint32_t found = 0;
    // In stripped code the verdict has the function's start, and the stack a place inside it.
    for (std::uint32_t index = 1;
         index < bars.size() && (found == 0 || bars[found].name != hitch.function); ++index) {
        found = bars[index].is_blamed && bars[index].kind == StackKind::game ? index : found;
    }
    return found;
}

} // namespace perfring::detail
