// Figures for JSON that people read too: fixed decimals, never an exponent or "-0".
#pragma once

#include <perfring/bench.hpp>

#include "budget/words.hpp"
#include "trace/json.hpp"

#include <cmath>
#include <optional>

namespace perfring::detail {

inline Json& write_fixed(Json& json, std::optional<double> value) {
    return json.word(value && std::isfinite(*value) ? budget_number(value) : "null");
}

inline Json& write_interval(Json& json, const std::optional<Interval>& interval) {
    return interval
               ? write_fixed(write_fixed(json.open('['), interval->low), interval->high).close(']')
               : json.word("null");
}

} // namespace perfring::detail
