// A budget file, with what it takes to change its measurements and nothing else.
#pragma once

#include <perfring/budget.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

struct BudgetText {
    struct Place {
        std::size_t offset = 0;
        std::size_t size = 0;
    };

    /// Their errors do not name the file, and read()'s do.
    static BudgetText parse(std::string text);
    static BudgetText read(const std::string& path);

    /// With new `measured` values, by the entry's index.
    [[nodiscard]] std::string with_measured(const std::map<std::size_t, double>& values) const;

    BudgetFile file{};
    std::string text{};
    std::vector<Place> measured_places{};
};

/// "entry 3 (frame)", which counts from 1.
std::string entry_name(std::size_t index, std::string_view name);

} // namespace perfring::detail
