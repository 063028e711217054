#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

/// Lines up cells in columns, for a terminal. Give it the headings, add() each row, and take the
/// text. Every cell must be printable already.
class TextTable {
public:
    /// `alignment` has a letter for each column: 'l' for left, 'r' for right. Headings may be
    /// empty.
    TextTable(std::string_view alignment, std::vector<std::string> headings)
        : alignment_(alignment), rows_{std::move(headings)} {}

    template <class... Cells>
    void add(const Cells&... cells) {
        rows_.push_back({std::string(std::string_view(cells))...});
    }
    void add_row(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
    /// The title and then the table, or nothing at all if no row was added.
    [[nodiscard]] std::string text_under(std::string_view title) const {
        return rows_.size() > 1 ? std::string(title) + text() : "";
    }
    [[nodiscard]] std::string text() const;

private:
    std::string alignment_;
    std::vector<std::vector<std::string>> rows_;
};

} // namespace perfring::detail
