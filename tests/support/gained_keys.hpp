#pragma once

#include <regex>
#include <string>

/// A trace's text without the keys that version 1 has gained since its fixtures were made.
inline std::string without_gained_keys(std::string text) {
    static const std::regex gained(
        R"re(,"(origin|confidence|max_self_ns|duration_ns|build_id)":[^,}]*)re"
        R"re(|,"stutter":\{[^}]*\})re");
    if (const std::size_t outline = text.find(R"({"kind":"outline")");
        outline != std::string::npos) {
        text.erase(outline, text.find('\n', outline) + 1 - outline);
    }
    static const std::regex hitchs_section(R"re((\}|"),"section":\d+\}(\n|$))re");
    text = std::regex_replace(text, gained, "");
    return std::regex_replace(text, hitchs_section, "$1}$2");
}
