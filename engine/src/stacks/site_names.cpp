#include "stacks/site_names.hpp"

#include "analysis/stack_text.hpp"
#include "base/labels.hpp"
#include "base/patterns.hpp"
#include "os/call_walk.hpp"
#include "stacks/blamed_calls.hpp"
#include "stacks/names.hpp"

#include <ranges>

namespace perfring::detail::stacks {
namespace {

/// A game's own wrapper of the allocator, which would otherwise be the site of everything.
bool is_allocator(std::string_view function) noexcept {
    return matches_any("*alloc *Alloc *allocate *Allocate *strdup *Strdup *StrDup", function);
}

} // namespace

AllocationSite site_at(const StackNode& node) {
    if (node.kind == StackKind::library && node.function.empty()) {
        return {node.module};
    }
    if (node.function.empty()) {
        return {keep_stack_name(node_name(node), StackNames::sites)};
    }
    if (matches_any("_GLOBAL__sub_I_* __static_initialization_and_* __cxx_global_var_init*",
                    node.function)) {
        return {"static initialiser", node.file, node.line};
    }
    return {node.function == "operator()" ? "lambda" : node.function, node.file, node.line};
}

std::size_t find_site(std::span<const Location> locations) noexcept {
    std::size_t site = locations.size();
    bool is_bundled = false;
    for (std::size_t index = 0; index < locations.size(); ++index) {
        Location location = locations[index];
        is_bundled = mark_if_bundled(location, is_bundled);
        if (location.node.kind == StackKind::game && !is_allocator(location.node.function)) {
            site = index;
        }
    }
    return site;
}

AllocationSite name_site(const AllocationStack& stack, std::uint64_t at_ns, Unwinder& unwinder,
                         SiteTable& table) {
    std::vector<Location> locations;
    std::vector<std::uintptr_t> calls; // for each location
    for (const std::uintptr_t call :
         std::views::reverse(std::span(stack.calls).first(stack.depth))) {
        if (const CodeAddress code = unwinder.locate(call, at_ns); code.module != nullptr) {
            const Locations here = code.module->locations_at(code.offset);
            locations.insert(locations.end(), here->begin(), here->end());
            calls.resize(locations.size(), call);
        } else {
            // Its callers are not the site either.
            locations.assign(1, {{.function = "(unloaded code)"}});
            calls.assign(1, 0);
        }
    }
    if (locations.empty()) {
        return {OVERFLOW_NAME};
    }
    const std::size_t site = find_site(locations);
    if (site == locations.size()) {
        return site_at(locations.front().node);
    }
    table.mark_site(calls[site] ^ os::code_identity_at(calls[site]));
    return site_at(locations[site].node);
}

} // namespace perfring::detail::stacks
