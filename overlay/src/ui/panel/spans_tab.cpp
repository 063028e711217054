#include "ui/panel/tabs.hpp"

#include "base/arithmetic.hpp"
#include "model/limits.hpp"
#include "report/words.hpp"

#include <utility>

namespace perfring::detail {
namespace {

constexpr std::array<Column, 9> SPAN_COLUMNS = {{{"span"},
                                                 {"p50 ms", 4.5F},
                                                 {"p95 ms", 4.5F},
                                                 {"max ms", 4.5F},
                                                 {"self p50", 4.5F},
                                                 {"self p95", 4.5F, true},
                                                 {"calls/frame", 6},
                                                 {"allocs/frame", 6},
                                                 {"run's max", 5.5F}}};

/// The row that other threads' paths are under.
constexpr std::uint32_t OTHER_THREADS = UINT32_MAX;

} // namespace

void SpansTab::load(const View& view) {
    const std::span<const PathInfo> paths = view.capture.paths();
    std::vector<Row> rows;
    std::vector<bool> has_row(paths.size());
    bool has_other_threads = false;
    for (const PathFigures& figures : path_figures(view.frames(RECENT_FRAMES), paths.size())) {
        const PathInfo& path = paths[figures.path];
        if (!path.frame_thread && !std::exchange(has_other_threads, true)) {
            rows.push_back({.name = "Other threads, added up",
                            .cells = std::vector<Cell>(SPAN_COLUMNS.size() - 1, {"", -2}),
                            .id = OTHER_THREADS,
                            .colour = LABEL});
        }
        Row& row = rows.emplace_back(view.path_row(figures.path));
        has_row[figures.path] = true;
        row.id = figures.path;
        row.parent = path.frame_thread ? 0 : OTHER_THREADS;
        row.parent = has_row[path.parent] ? path.parent : row.parent;
        row.cells = {ms_cell(figures.total.p50_ns),
                     ms_cell(figures.total.p95_ns),
                     ms_cell(figures.total.max_ns),
                     ms_cell(figures.self.p50_ns),
                     ms_cell(figures.self.p95_ns),
                     rate_cell(figures.calls),
                     rate_cell(figures.allocs),
                     ms_cell(view.capture.summary().paths[figures.path].max_ns)};
    }
    table_.set_rows(std::move(rows));
    frames_with_spans_ =
        to_unsigned(std::ranges::count(view.frames(RECENT_FRAMES), true, &FrameRecord::has_detail));
}

void SpansTab::draw(const View& view) {
    if (view.refresh) {
        load(view);
    }
    filter_.draw();
    const std::size_t frames = view.frames(RECENT_FRAMES).size();
    const std::string_view which =
        view.selection.is_range() ? "selected " : (view.is_file ? "" : "last ");
    show_at_right(view.is_file && frames_with_spans_ != frames
                      ? Line("Time a frame, over the ", Grouped{frames_with_spans_}, " of ",
                             Count{frames, "frame", "frames"}, " that have spans")
                      : Line("Time a frame, over the ", which, Count{frames, "frame", "frames"}));
    table_.draw("spans", SPAN_COLUMNS, filter_.text());
}

} // namespace perfring::detail
