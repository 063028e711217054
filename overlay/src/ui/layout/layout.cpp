#include "ui/layout/layout.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

namespace perfring::detail {
namespace {

struct LayoutNumber {
    std::string_view key;
    unsigned* value;
    unsigned least;
    unsigned most;
};

std::array<LayoutNumber, 7> numbers_of(Layout& layout) noexcept {
    return {{{"hud_percent", &layout.hud_percent, 50, 400},
             {"tab", &layout.tab, 0, 100},
             {"panel_left", layout.panel.data(), 0, 100'000},
             {"panel_top", &layout.panel[1], 0, 100'000},
             {"panel_width", &layout.panel[2], 0, 100'000},
             {"panel_height", &layout.panel[3], 0, 100'000},
             {"hud_one_line", &layout.hud_is_one_line, 0, 1}}};
}

std::string_view without_blanks(std::string_view text) noexcept {
    text = text.substr(0, text.find_last_not_of(" \t\r") + 1);
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// Returns what is wrong with the value, "" if it is good, or nothing if the key is unknown.
std::optional<std::string> read_setting(std::string_view key, std::string_view value,
                                        Layout& into) {
    if (key == "corner") {
        const auto name = std::ranges::find(CORNER_NAMES, value);
        if (name == CORNER_NAMES.end()) {
            return "corner must be top left, top right, bottom left or bottom right";
        }
        into.corner = static_cast<Corner>(name - CORNER_NAMES.begin());
        return "";
    }
    const auto numbers = numbers_of(into);
    const auto number = std::ranges::find(numbers, key, &LayoutNumber::key);
    if (number == numbers.end()) {
        return std::nullopt;
    }
    unsigned read = ~0U; // stays out of range if there is no number, or it is too large
    const char* const end = value.data() + value.size();
    if (std::from_chars(end - value.size(), end, read).ptr != end || read < number->least ||
        read > number->most) {
        return Line(key, " must be from ", number->least, " to ", Grouped{number->most}).c_str();
    }
    *number->value = read;
    return "";
}

} // namespace

std::string layout_text(Layout layout) {
    Line text;
    if (layout.corner) {
        text << "corner=" << CORNER_NAMES[static_cast<std::size_t>(*layout.corner)] << '\n';
    }
    for (const LayoutNumber& number : numbers_of(layout)) {
        text << number.key << '=' << *number.value << '\n';
    }
    return text.c_str();
}

Outcome read_layout(std::string_view text, Layout& into) {
    if (text.size() > MAX_LAYOUT_BYTES || text.find('\0') != std::string_view::npos) {
        return {"it is over 4 KB, or is not UTF-8"};
    }
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0); // Notepad's byte order mark
    std::istringstream lines{std::string(text)};
    Outcome outcome;
    unsigned known_keys = 0;
    unsigned other_keys = 0;
    unsigned number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        const std::size_t equals = line.find('=');
        std::string fault = without_blanks(line).empty() ? "" : "it is not like key=value";
        if (equals != std::string::npos) {
            const auto read = read_setting(without_blanks(line.substr(0, equals)),
                                           without_blanks(line.substr(equals + 1)), into);
            ++(read ? known_keys : other_keys);
            fault = read.value_or("");
        }
        if (outcome && !fault.empty()) {
            outcome.error = Line("line ", number, ": ", fault).view();
        }
    }
    return known_keys == 0 && other_keys != 0 ? Outcome{"it is not a layout file"} : outcome;
}

} // namespace perfring::detail
