#include "report/markup.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cstdio>

namespace perfring::detail {

std::string markup_text(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::string_view before = text;
        const char32_t code = take_character(text);
        if (code == '<' || code == '>' || code == '&' || code == '"') {
            result += Line("&#", unsigned{code}, ';');
        } else if (code == 0xFFFE || code == 0xFFFF) {
            result += "\uFFFD"; // XML has no way to write these two
        } else {
            result += before.substr(0, before.size() - text.size());
        }
    }
    return result;
}

std::string markdown_text(std::string_view text) {
    // It becomes a code span, since GitHub makes links of @names and #numbers anywhere else.
    std::size_t longest = 0;
    std::size_t run = 0;
    std::string inside;
    for (const char letter : text) {
        run = letter == '`' ? run + 1 : 0;
        longest = std::max(longest, run);
        // A bar would end a table's cell even here.
        inside += letter == '|' ? "¦" : std::string_view(&letter, 1);
    }
    const std::string fence(longest + 1, '`');
    const char* const pad = longest != 0 || text.empty() ? " " : "";
    return fence + pad + inside + pad + fence;
}

std::string markdown_title(std::string_view title) {
    return title.empty() ? "" : "## " + markdown_text(title) + "\n\n";
}

std::string colour_text(Rgb colour) {
    std::array<char, 10> text{};
    std::snprintf(text.data(), text.size(), "#%06X", unsigned{colour});
    return text.data();
}

} // namespace perfring::detail
