#pragma once

#include "read/cells.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace perfring::detail {

/// The index of each column that perfring uses in a CSV log, or NONE if the log lacks it.
struct TableLayout {
    static constexpr std::size_t NONE = SIZE_MAX;

    char delimiter = '\t';
    std::size_t time = 0;
    /// Nanoseconds in one unit of `time`. Empty if the heading names no unit.
    std::optional<double> ns_per_unit{};
    /// FRAPS gives each frame's time since the start, and not its length.
    bool is_cumulative = false;
    /// It has a rate, and a date or a time of day, as a hardware monitor's log does.
    bool is_timed_by_row = false;
    std::size_t application = NONE;
    std::size_t process_id = NONE;
    std::size_t swap_chain = NONE;
    std::size_t busy_ms = NONE;
    std::size_t gpu_ms = NONE;
    std::size_t frame_type = NONE;
    std::size_t between_starts_ms = NONE;
    std::size_t shown_ms = NONE;
    std::size_t animation_error_ms = NONE;
    std::size_t fps = NONE;
    std::size_t elapsed_ns = NONE;
    /// FrameView and OCAT name the machine, in the first row at least.
    std::size_t cpu_name = NONE;
    std::size_t gpu_name = NONE;

    std::size_t columns = 0; ///< 0 where there are no headings

    [[nodiscard]] bool is_presentmon() const noexcept { return application != NONE; }
    [[nodiscard]] bool is_mangohud() const noexcept { return fps != NONE && elapsed_ns != NONE; }
    bool operator==(const TableLayout&) const = default;

    /// Returns nothing unless the line is a row of headings that has a frame time column.
    static std::optional<TableLayout> of_headings(std::string_view line);
};

} // namespace perfring::detail
