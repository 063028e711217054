#include "stacks/blamed_calls.hpp"

#include "analysis/stack_text.hpp"

#include <algorithm>
#include <iterator>

namespace perfring::detail::stacks {
namespace {

/// Whether a function under one of a bundled library's could be that library's own. If not, it is
/// the game's, as when a script calls back.
bool could_be_bundled(const StackNode& node) noexcept {
    return node.function.find("::") == std::string_view::npos &&
           (node.file.empty() || node.file.ends_with(".c") || node.file.ends_with(".h"));
}

/// "libSDL2" for "libSDL2-2.0.so.0"
std::string_view library_name(std::string_view module) noexcept {
    module = module.substr(0, module.find(".so"));
    const std::size_t dash = module.rfind('-');
    const bool is_version =
        dash != std::string_view::npos &&
        module.find_first_not_of("0123456789.", dash + 1) == std::string_view::npos;
    return is_version ? module.substr(0, dash) : module;
}

/// Of the game's three nearest callers, the first that is not a helper, or else the nearest.
std::optional<StackNode> informative_caller(std::span<const StackNode> callers) {
    std::vector<StackNode> near;
    std::ranges::copy_if(callers, std::back_inserter(near), [&](const StackNode& node) {
        return node.kind == StackKind::game && near.size() < 3;
    });
    if (near.empty()) {
        return std::nullopt;
    }
    const auto found = std::ranges::find_if_not(near, is_helper);
    return found != near.end() ? *found : near[0];
}

} // namespace

bool is_helper(const StackNode& node) noexcept {
    return node.function == "operator()" || node.function.ends_with("lambda") ||
           node.function.find('~') != std::string_view::npos || node.file.ends_with(".h") ||
           node.file.ends_with(".hpp");
}

bool mark_if_bundled(Location& location, bool caller_is_bundled) noexcept {
    const bool is_bundled =
        location.is_bundled || (caller_is_bundled && could_be_bundled(location.node));
    location.node.kind = is_bundled ? StackKind::library : location.node.kind;
    return is_bundled;
}

BlamedCalls describe_blamed_calls(std::span<const StackNode> nodes) {
    std::vector<StackNode> blamed;
    std::ranges::copy_if(nodes, std::back_inserter(blamed), &StackNode::blamed);
    std::ranges::reverse(blamed);
    if (blamed.empty()) {
        return {};
    }
    auto game = std::ranges::find(blamed, StackKind::game, &StackNode::kind);
    game = game != blamed.end() ? game : blamed.end() - 1;
    std::string where;
    const auto add = [&](const StackNode& node) {
        where.append(where.empty() ? "" : " ← ");
        // An offset into the system's library is of no use to a reader. Its name is.
        if (node.kind == StackKind::library && node.function.empty()) {
            where.append(NodeText(Printable{library_name(node.module)}));
            return;
        }
        where.append(node_name(node));
        if (const NodeText location = node_place(node);
            node.kind == StackKind::game && !location.view().empty()) {
            where.append(" (").append(location) += ')';
        }
    };

    const StackNode& innermost = blamed.front();
    const bool in_call = innermost.kind == StackKind::system_call && game != blamed.begin();
    if (in_call) {
        add(innermost);
    }
    // The C library's wrapper of a system call, such as pread for pread64, adds nothing.
    const auto overlaps = [](std::string_view a, std::string_view b) {
        return !a.empty() && !b.empty() && (a.starts_with(b) || b.starts_with(a));
    };
    if (game != blamed.begin() && game[-1].kind == StackKind::library &&
        !(in_call && overlaps(game[-1].function, innermost.function))) {
        add(game[-1]);
    }
    add(*game);
    const auto caller = informative_caller({game + 1, blamed.end()});
    const bool says_little = is_helper(*game);
    if (caller && (game == blamed.begin() || says_little)) {
        add(*caller);
    }
    return {where, caller && says_little ? *caller : *game};
}

} // namespace perfring::detail::stacks
