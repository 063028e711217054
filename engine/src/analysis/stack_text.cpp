#include "analysis/stack_text.hpp"

#include <array>
#include <charconv>

namespace perfring::detail {
namespace {

Printable brief(std::string_view name) noexcept {
    return {utf8_prefix(name, 120)};
}

NodeText module_and_offset(const StackNode& node) noexcept {
    std::array<char, 16> digits{};
    const char* const end =
        std::to_chars(digits.data(), digits.data() + digits.size(), node.offset, 16).ptr;
    return NodeText(brief(node.module), "+0x", std::string_view(digits.data(), end));
}

} // namespace

NodeText node_name(const StackNode& node) noexcept {
    if (node.kind == StackKind::omitted) {
        return NodeText("...");
    }
    if (node.kind == StackKind::system_call && !node.file.empty()) {
        return NodeText(brief(node.function), " \"", brief(node.file), '"');
    }
    return node.function.empty() ? module_and_offset(node) : NodeText(brief(node.function));
}

NodeText node_place(const StackNode& node) noexcept {
    if (node.kind == StackKind::system_call) {
        return NodeText("blocked");
    }
    if (node.line != 0) {
        return NodeText(brief(node.file), ':', node.line);
    }
    if (!node.file.empty()) {
        return NodeText(brief(node.file));
    }
    if (node.function.empty()) {
        return node.build_id.empty() ? NodeText()
                                     : NodeText("build ", Printable{node.build_id.substr(0, 8)});
    }
    return NodeText(brief(node.module));
}

NodeText node_address(const StackNode& node) noexcept {
    if (node.module.empty() || node.offset == 0) {
        return NodeText();
    }
    return NodeText(module_and_offset(node).view(), node.build_id.empty() ? "" : ", build id ",
                    brief(node.build_id));
}

NodeText site_text(const AllocationSite& site) noexcept {
    const Printable function{utf8_prefix(site.function, 160)};
    return site.file.empty() ? NodeText(function)
                             : NodeText(function, " (", Printable{utf8_prefix(site.file, 100)}, ':',
                                        site.line, ')');
}

} // namespace perfring::detail
