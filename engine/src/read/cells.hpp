// The cells of a CSV line, however a spreadsheet has saved it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

inline constexpr std::array<char, 4> DELIMITERS = {'\t', ';', ',', '|'};
/// A table may have this many lines of other text above it.
inline constexpr std::size_t MAX_TITLE_LINES = 200;

/// Replaces `cells` with the line's cells, without their padding or quotes.
void split_cells(std::string_view line, char delimiter, std::vector<std::string_view>& cells);
/// The delimiter that gives the line the most cells.
char delimiter_of(std::string_view line);
/// The cell, or an empty one if the row ends before it.
constexpr std::string_view cell_at(std::span<const std::string_view> cells,
                                   std::size_t column) noexcept {
    return column < cells.size() ? cells[column] : std::string_view();
}
/// Whether the line is a comment, or has only empty cells.
bool is_blank_or_comment(std::string_view line) noexcept;
/// Keeps only letters and digits, in lower case: "Frame Time (ms)" becomes "frametimems".
std::string simplified(std::string_view name);
/// Parses a finite number that has a decimal point or a decimal comma.
std::optional<double> number_in(std::string_view cell);

} // namespace perfring::detail
