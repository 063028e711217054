#include "read/time_column.hpp"

#include "read/readers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace perfring::detail {
namespace {

/// Checks numbers whose heading names no unit.
void refuse_unless_milliseconds(std::span<const double> times, double median) {
    // Lines such as "1,16" and "2,17" are more likely two columns than decimal numbers.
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
    if (median < 0.1 || median > 1000) {
        throw Refusal(Line("a typical time of ", Number{median},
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
    // fps multiplied by the frame time is one second, in the frame time's unit.
    units_per_second_ = units_per_second_ > 0 ? units_per_second_ : fps.value_or(0) * time;
}

double TimeColumn::ns_per_unit(const TableLayout& layout, std::span<const double> times) const {
    std::vector<double> sorted(times.begin(), times.end());
    std::sort(sorted.begin(), sorted.end());
    const double median = sorted[sorted.size() / 2];
    if (layout.ns_per_unit && *layout.ns_per_unit < 1e6 && decimal_mark_ != '\0' &&
        may_be_thousands_ && median < 200) {
        throw Refusal(Line("in a time such as ", Fixed{median, 3},
                           " the mark may set off thousands; save the column without separators")
                          .c_str());
    }
    if (layout.ns_per_unit) {
        return *layout.ns_per_unit;
    }
    // MangoHud changed from microseconds to milliseconds, under the same heading.
    if (units_per_second_ > 0) {
        return units_per_second_ > 30'000 ? 1e3 : 1e6;
    }
    if (!layout.is_presentmon()) {
        refuse_unless_milliseconds(times, median);
    }
    return 1e6;
}

} // namespace perfring::detail
