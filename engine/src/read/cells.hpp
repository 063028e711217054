// Delimited text as spreadsheets and people save it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

/// Cells come without their padding and their quotes.
void split_cells(std::string_view line, char delimiter, std::vector<std::string_view>& cells);
/// Lower-case letters and digits alone, so that "Frame Time (ms)" is "frametimems".
std::string simplified(std::string_view name);
/// A finite number, with a decimal point or a decimal comma.
std::optional<double> number_in(std::string_view cell);

} // namespace perfring::detail
