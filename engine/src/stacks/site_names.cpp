#include "stacks/site_names.hpp"

#include "analysis/stack_text.hpp"
#include "base/labels.hpp"
#include "base/patterns.hpp"
#include "heap/site_list.hpp"
#include "os/call_walk.hpp"
#include "stacks/blamed_calls.hpp"
#include "stacks/names.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace perfring::detail::stacks {
namespace {

/// A game's own wrapper of the allocator, which would otherwise be the site of everything.
bool is_allocator(std::string_view function) noexcept {
    return matches_any("*alloc *Alloc *allocate *Allocate *strdup *Strdup *StrDup", function);
}

bool could_be_site(const Location& location) noexcept {
    return location.node.kind == StackKind::game && !is_allocator(location.node.function);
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
        if (could_be_site(location)) {
            site = index;
        }
    }
    return site;
}

AllocationSite name_site(const AllocationStack& stack, std::uint64_t at_ns, Unwinder& unwinder,
                         SiteTable& table) {
    std::vector<Location> locations;
    std::vector<std::pair<std::uintptr_t, std::uint64_t>> calls; // for each, with its module
    for (std::size_t index = stack.depth; index-- > 0;) {
        const std::uintptr_t call = stack.calls[index];
        const CodeAddress code = unwinder.locate(call, at_ns);
        const std::uint64_t module = os::code_identity_at(call);
        if (code.module == nullptr || !stack.is_in(index, module)) {
            // Its callers are not the site either.
            locations.assign(1, {{.function = UNLOADED_SITE}});
            calls.assign(1, {});
            continue;
        }
        const Locations here = code.module->locations_at(code.offset);
        locations.insert(locations.end(), here->begin(), here->end());
        calls.resize(locations.size(), {call, module});
        // A bundled library's call has to stay, since it tells whose the calls inside it are.
        if (std::ranges::none_of(*here, could_be_site) &&
            std::ranges::none_of(*here, &Location::is_bundled)) {
            table.set_role(call, module, CallRole::no_site);
        }
    }
    if (locations.empty()) {
        return {OVERFLOW_NAME};
    }
    const std::size_t site = find_site(locations);
    if (site == locations.size()) {
        return site_at(locations.front().node);
    }
    table.set_role(calls[site].first, calls[site].second, CallRole::site);
    return site_at(locations[site].node);
}

} // namespace perfring::detail::stacks
