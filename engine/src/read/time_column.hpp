#pragma once

#include "read/table_layout.hpp"

#include <optional>
#include <span>
#include <string_view>

namespace perfring::detail {

/// Works out what a table's frame times are in, and refuses to guess where it cannot tell.
class TimeColumn {
public:
    /// Each cell that is a time, and the row's fps if it has one. Throws Damage.
    void watch(std::string_view cell, double time, std::optional<double> fps);
    /// Throws Refusal.
    [[nodiscard]] double ns_a_unit(const TableLayout& layout, std::span<const double> times) const;

private:
    char decimal_mark_ = '\0';
    bool may_be_thousands_ = true; // every comma so far has had three digits after it
    double units_a_second_ = 0;
};

} // namespace perfring::detail
