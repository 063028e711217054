#include "read/table_layout.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace perfring::detail {

std::optional<TableLayout> TableLayout::of_headings(std::string_view line) {
    std::optional<TableLayout> best;
    std::size_t most_columns = 0;
    std::vector<std::string_view> cells;
    for (const char delimiter : DELIMITERS) {
        split_cells(line, delimiter, cells);
        std::vector<std::string> names(cells.size());
        // OCAT's "GPU #" is not its "GPU".
        std::ranges::transform(cells, names.begin(), [](std::string_view cell) {
            return simplified(cell) + (cell.ends_with('#') ? "#" : "");
        });
        const auto find = [&](std::initializer_list<std::string_view> wanted) {
            for (const std::string_view name : wanted) {
                if (const auto found = std::ranges::find(names, name); found != names.end()) {
                    return to_unsigned(found - names.begin());
                }
            }
            return NONE;
        };
        TableLayout layout{.delimiter = delimiter,
                           .time = find({"frametime", "frametimes"}),
                           .application = find({"application"}),
                           .process_id = find({"processid"}),
                           .swap_chain = find({"swapchainaddress"}),
                           .busy_ms = find({"mscpubusy", "cpubusy", "busyms"}),
                           .gpu_ms = find({"msgpubusy", "gpubusy", "msgpuactive", "gpums"}),
                           .frame_type = find({"frametype"}),
                           .between_starts_ms = find({"msbetweenappstart"}),
                           .shown_ms = find({"msbetweendisplaychange", "displayedtime"}),
                           .animation_error_ms = find({"msanimationerror", "animationerror"}),
                           .fps = find({"fps"}),
                           .elapsed_ns = find({"elapsed"}),
                           .cpu_name = find({"cpu", "processor"}),
                           .gpu_name = find({"gpu"})};
        for (const auto& [column, ns] :
             {std::pair(find({"frametimesec", "frametimeseconds", "frameseconds"}), 1e9),
              std::pair(find({"frametimens", "framens"}), 1.0),
              std::pair(find({"frametimeus", "frameus"}), 1e3),
              std::pair(find({"msbetweenpresents", "frametimems", "framems", "ms"}), 1e6)}) {
            if (column != NONE) {
                layout.time = column;
                layout.ns_per_unit = ns;
            }
        }
        const bool counts_frames = find({"frame", "framenumber", "frameindex"}) != NONE;
        if (layout.time == NONE && counts_frames && find({"timems"}) != NONE) {
            layout.time = find({"timems"});
            layout.ns_per_unit = 1e6;
            layout.is_cumulative = true;
        }
        layout.is_timed_by_row = !counts_frames && !layout.is_presentmon() &&
                                 !layout.is_mangohud() &&
                                 find({"framerate", "frameratefps", "fps"}) != NONE &&
                                 find({"date", "datetime"}) != NONE;
        if (layout.time != NONE && cells.size() > most_columns) {
            most_columns = layout.columns = cells.size();
            best = layout;
        }
    }
    return best;
}

} // namespace perfring::detail
