#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

/// Columns for a terminal. The first row is the headings.
class TextTable {
public:
    /// A letter a column: 'l' for left, 'r' for right.
    explicit TextTable(std::string_view alignment) : alignment_(alignment) {}

    /// Each is printable already.
    template <class... Cells>
    void add(const Cells&... cells) {
        rows_.push_back({std::string(std::string_view(cells))...});
    }
    [[nodiscard]] std::string text() const;

private:
    std::string alignment_;
    std::vector<std::vector<std::string>> rows_;
};

} // namespace perfring::detail
