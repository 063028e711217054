#pragma once

#include "trace/json.hpp"

#include <optional>
#include <string>
#include <vector>

namespace perfring::detail {

/// Its text is printable.
struct ReportCell {
    /// `text` need not be printable.
    static ReportCell name(std::string_view text);
    static ReportCell ms(std::optional<std::uint64_t> ns, int decimals = 1);
    static ReportCell duration(std::uint64_t ns);
    static ReportCell count(std::uint64_t number);
    static ReportCell bytes(std::uint64_t size);

    std::string text{};
    std::optional<double> order{}; ///< for a figure, the number that it is sorted by
};

/// A table that can be written for a terminal, as Markdown or for a page's script. With no rows,
/// none of those shows anything.
struct ReportTable {
    std::string title{};
    std::vector<std::string> headings{};
    std::vector<std::string>
        notes{}; ///< printable lines under the title; Markdown does not escape them
    std::vector<std::vector<ReportCell>> rows{};

    /// Takes this many columns off its right.
    void drop_columns(std::size_t count);
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string markdown() const;
    /// As one object. A cell is its text, or for a figure its text and its number.
    void write(Json& json) const;
};

} // namespace perfring::detail
