#include "read/cells.hpp"

#include "base/decimal.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace perfring::detail {
namespace {

std::string_view trimmed(std::string_view cell) noexcept {
    constexpr std::string_view NO_BREAK_SPACE = "\xC2\xA0";
    constexpr std::string_view PADDING = " \t\"";
    for (std::size_t before = 0; before != cell.size();) {
        before = cell.size();
        cell.remove_prefix(std::min(cell.find_first_not_of(PADDING), cell.size()));
        cell = cell.substr(0, cell.find_last_not_of(PADDING) + 1);
        cell.remove_prefix(cell.starts_with(NO_BREAK_SPACE) ? 2 : 0);
        cell.remove_suffix(cell.ends_with(NO_BREAK_SPACE) ? 2 : 0);
    }
    return cell;
}

} // namespace

void split_cells(std::string_view line, char delimiter, std::vector<std::string_view>& cells) {
    cells.clear();
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= line.size(); ++at) {
        if (at == line.size() || (line[at] == delimiter && !quoted)) {
            cells.push_back(trimmed(line.substr(start, at - start)));
            start = at + 1;
        } else if (line[at] == '"') {
            quoted = !quoted;
        }
    }
}

char delimiter_of(std::string_view line) {
    std::vector<std::string_view> cells;
    return std::ranges::max(DELIMITERS, {}, [&](char delimiter) {
        split_cells(line, delimiter, cells);
        return cells.size();
    });
}

bool is_blank_or_comment(std::string_view line) noexcept {
    return line.starts_with('#') || line.starts_with("//") ||
           line.find_first_not_of(",;\t| \"") == std::string_view::npos;
}

std::string simplified(std::string_view name) {
    std::string simple;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const char letter =
            name[at] >= 'A' && name[at] <= 'Z' ? static_cast<char>(name[at] + 32) : name[at];
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            simple += letter;
        } else if (letter == '\xB5' || name.substr(at).starts_with("μ")) {
            simple += 'u'; // micro, in Latin-1 or either of its Unicode forms
        }
    }
    return simple;
}

std::optional<double> number_in(std::string_view cell) {
    std::array<char, 64> text{};
    cell.remove_prefix(cell.starts_with('+') ? 1 : 0);
    if (cell.empty() || cell.size() > text.size()) {
        return std::nullopt;
    }
    std::ranges::replace_copy(cell, text.data(), ',', '.');
    return parse_decimal({text.data(), cell.size()});
}

} // namespace perfring::detail
