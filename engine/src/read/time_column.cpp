#include "read/time_column.hpp"

#include "read/readers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace perfring::detail {
namespace {

/// Of numbers with no heading that gives a unit.
void refuse_unless_milliseconds(std::span<const double> times, double middle) {
    // "1,16" and "2,17" are two columns more likely than two decimals.
    const auto breaks_the_count = [](double a, double b) {
        return std::floor(b) != std::floor(a) + 1;
    };
    if (times.size() >= 5 && times[0] < 2 && times[0] != std::floor(times[0]) &&
        std::ranges::adjacent_find(times, breaks_the_count) == times.end()) {
        throw Refusal("its lines look like a frame number and a time; head them frame,frame_ms");
    }
    if (times.size() >= 20 &&
        std::ranges::adjacent_find(times, std::greater_equal{}) == times.end()) {
        throw Refusal("its numbers only rise, as timestamps do; if they are frame times, head the "
                      "column frame_ms");
    }
    if (middle < 0.1 || middle > 1000) {
        throw Refusal(Line("a typical time of ", Number{middle},
                           " is hardly milliseconds; head the "
                           "column frame_ms, frame_us, frame_ns or frame_seconds")
                          .c_str());
    }
}

} // namespace

void TimeColumn::watch(std::string_view cell, double time, std::optional<double> fps) {
    if (const std::size_t mark = cell.find_first_of(".,"); mark != std::string_view::npos) {
        const char before = std::exchange(decimal_mark_, cell[mark]);
        if (before != '\0' && before != decimal_mark_) {
            throw Damage(in_quotes(cell) + " has another decimal mark than the times before it");
        }
        may_be_thousands_ &= cell.size() - mark == 4;
    }
    // fps times the frame's time is a second, whatever that is in.
    units_a_second_ = units_a_second_ > 0 ? units_a_second_ : fps.value_or(0) * time;
}

double TimeColumn::ns_a_unit(const TableLayout& layout, std::span<const double> times) const {
    std::vector<double> sorted(times.begin(), times.end());
    std::sort(sorted.begin(), sorted.end());
    const double middle = sorted[sorted.size() / 2];
    if (layout.ns_a_unit && *layout.ns_a_unit < 1e6 && decimal_mark_ != '\0' && may_be_thousands_ &&
        middle < 200) {
        throw Refusal(Line("in a time such as ", Fixed{middle, 3},
                           " the mark may set off thousands; save the column without separators")
                          .c_str());
    }
    if (layout.ns_a_unit) {
        return *layout.ns_a_unit;
    }
    // MangoHud changed from microseconds to milliseconds, under the same heading.
    if (units_a_second_ > 0) {
        return units_a_second_ > 30'000 ? 1e3 : 1e6;
    }
    if (layout.application == TableLayout::NONE) {
        refuse_unless_milliseconds(times, middle);
    }
    return 1e6;
}

} // namespace perfring::detail
