#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace perfring::detail {

/// Where a log keeps what. A column that it lacks is at NONE.
struct TableLayout {
    static constexpr std::size_t NONE = SIZE_MAX;

    char delimiter = '\t';
    std::size_t time = 0;
    /// None where the heading does not say.
    std::optional<double> ns_a_unit{};
    std::size_t application = NONE;
    std::size_t process_id = NONE;
    std::size_t swap_chain = NONE;
    std::size_t busy_ms = NONE;
    std::size_t gpu_ms = NONE;
    std::size_t fps = NONE;
    std::size_t elapsed_ns = NONE;
    /// FrameView and OCAT name the machine, in the first row at least.
    std::size_t cpu_name = NONE;
    std::size_t gpu_name = NONE;

    std::size_t columns = 0; ///< 0 where there are no headings

    bool operator==(const TableLayout&) const = default;

    /// None unless the line is headings, one of which is for frame times.
    static std::optional<TableLayout> of_headings(std::string_view line);
};

} // namespace perfring::detail
