#pragma once

#include "report/graph_bars.hpp"
#include "report/picture/drawing.hpp"

#include <algorithm>

namespace perfring::detail {

/// Lays a graph's bars out across an area, each as wide as its share of the time played.
class GraphRow {
public:
    /// There must be at least one bar.
    GraphRow(const Area& area, std::vector<GraphBar> bars);

    [[nodiscard]] const Area& area() const noexcept { return area_; }
    [[nodiscard]] std::span<const GraphBar> bars() const noexcept { return bars_; }
    [[nodiscard]] float left_of(std::size_t bar) const noexcept { return edges_[bar]; }
    /// The middle of the hitch's worst frame.
    [[nodiscard]] float x_of(const Hitch& hitch) const noexcept;
    /// Under the area, as times since the run began. No label reaches past `right`.
    void draw_times(Drawing& drawing, float right) const;

    /// Each column of the picture shows its largest bar by `size`. Calls `draw` once for each such
    /// bar, with its left and its right.
    template <class Size, class Draw>
    void each_shown(Size size, Draw draw) const {
        std::vector<const GraphBar*> columns(static_cast<std::size_t>(area_.width()));
        const auto column_at = [&](float x) { return static_cast<std::size_t>(x - area_.left); };
        for (std::size_t index = 0; index < bars_.size(); ++index) {
            const std::size_t first = std::min(column_at(edges_[index]), columns.size() - 1);
            const std::size_t end =
                std::clamp(column_at(edges_[index + 1]), first + 1, columns.size());
            for (const GraphBar*& shown : std::span(columns).subspan(first, end - first)) {
                shown =
                    shown == nullptr || size(bars_[index]) > size(*shown) ? &bars_[index] : shown;
            }
        }
        for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
            while (end < columns.size() && columns[end] == columns[first]) {
                ++end;
            }
            if (columns[first] != nullptr) {
                draw(*columns[first], area_.left + static_cast<float>(first),
                     area_.left + static_cast<float>(end));
            }
        }
    }

private:
    /// `ns` is since the run began, and is taken to be within the bar.
    [[nodiscard]] float x_in(std::size_t bar, std::uint64_t ns) const noexcept;

    Area area_;
    std::vector<GraphBar> bars_;
    double played_ms_ = 0;
    std::vector<float> edges_; // where each bar starts, and where the last ends
};

} // namespace perfring::detail
