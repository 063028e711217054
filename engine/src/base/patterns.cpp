#include "base/patterns.hpp"

#include <algorithm>

namespace perfring::detail {

bool matches_any(std::string_view patterns, std::string_view name) noexcept {
    while (!patterns.empty() && !name.empty()) {
        std::string_view pattern = patterns.substr(0, patterns.find(' '));
        patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
        const bool any_start = pattern.starts_with('*');
        const bool any_end = pattern.ends_with('*');
        pattern.remove_prefix(any_start ? 1 : 0);
        pattern.remove_suffix(any_end ? 1 : 0);
        const bool from_start = any_end ? name.starts_with(pattern) : name == pattern;
        const bool from_anywhere =
            any_end ? name.find(pattern) != std::string_view::npos : name.ends_with(pattern);
        if (any_start ? from_anywhere : from_start) {
            return true;
        }
    }
    return false;
}

} // namespace perfring::detail
