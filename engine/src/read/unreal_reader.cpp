// The log of Unreal's CSV profiler. A row gains a column whenever a new statistic first appears, so
// the full headings come last, and after them a row of "[name],value" pairs.
#include "read/cells.hpp"
#include "read/log_frames.hpp"
#include "read/readers.hpp"

#include <algorithm>
#include <map>

namespace perfring::detail {
namespace {

constexpr std::size_t MAX_UNREAL_VALUES = 50'000'000;
/// These columns divide the game thread's time among them.
constexpr std::string_view EXCLUSIVE = "exclusivegamethread";

bool is_used(std::string_view heading) {
    const std::string name = simplified(heading);
    return name == "frametime" || name == "gamethreadtime" || name == "gputime" ||
           name.starts_with(EXCLUSIVE);
}

/// Reads the log in two steps, since a column may have no name until the end.
class UnrealReader {
public:
    explicit UnrealReader(const Reading& reading) : reading_(reading) {}

    void read_rows();
    void add_frames();

private:
    struct Value {
        std::uint32_t column = 0;
        float ms = 0;
    };
    struct Row {
        double frame_ms = 0;
        std::vector<Value> values{}; ///< those above 0, in columns that are used or not named yet
        std::vector<Mark> marks{};
    };

    [[nodiscard]] std::size_t column_named(std::string_view name) const;
    void take_headings(std::string_view line);
    void take_metadata();
    void take_row();
    /// Returns the path of each column of the game thread's time.
    [[nodiscard]] std::map<std::uint32_t, std::uint32_t> add_paths(std::vector<bool>& is_wait);

    const Reading& reading_;
    char delimiter_ = ',';
    std::vector<std::string_view> cells_;
    std::vector<std::string> headings_;
    std::vector<bool> is_used_;
    std::size_t time_column_ = 0;
    std::vector<Row> rows_;
    std::size_t values_ = 0;
};

std::size_t UnrealReader::column_named(std::string_view name) const {
    return to_unsigned(std::ranges::find(headings_, name, simplified) - headings_.begin());
}

void UnrealReader::take_headings(std::string_view line) {
    delimiter_ = headings_.empty() ? delimiter_of(line) : delimiter_;
    split_cells(line, delimiter_, cells_);
    // A spreadsheet pads every row to the length of the longest.
    while (!cells_.empty() && cells_.back().empty()) {
        cells_.pop_back();
    }
    const std::size_t shared = std::min(cells_.size(), headings_.size());
    if (!std::ranges::equal(std::span(cells_).first(shared), std::span(headings_).first(shared))) {
        throw Damage("other headings start here; keep each log in a file of its own");
    }
    for (const std::string_view heading : std::span(cells_).subspan(shared)) {
        headings_.emplace_back(heading);
        is_used_.push_back(is_used(heading));
    }
    time_column_ = column_named("frametime");
}

void UnrealReader::take_metadata() {
    RunDetails& details = reading_.run.details();
    const std::map<std::string, std::string*> fields = {{"cpu", &details.cpu},
                                                        {"gpu", &details.gpu},
                                                        {"os", &details.os},
                                                        {"buildversion", &details.build},
                                                        {"config", &details.build_type},
                                                        {"platform", &details.os}};
    for (std::size_t index = 0; index + 1 < cells_.size(); ++index) {
        const std::string name = simplified(cells_[index]);
        const auto field = cells_[index].starts_with('[') ? fields.find(name) : fields.end();
        // The system's version says more than the platform.
        if (field != fields.end() && (field->second->empty() || name == "os")) {
            *field->second = machine_name(cells_[index + 1]);
        }
    }
}

void UnrealReader::take_row() {
    const std::optional<double> frame_ms = number_in(cell_at(cells_, time_column_));
    if (!frame_ms || *frame_ms < 0) {
        if (!reading_.source.is_torn()) {
            throw Damage(in_quotes(cell_at(cells_, time_column_)) + " is not a frame time");
        }
        reading_.warn("line ", reading_.source.line_number(),
                      ", the last, has no frame time and was left out");
        return;
    }
    Row row{*frame_ms};
    for (std::uint32_t column = 1; column < cells_.size(); ++column) {
        const bool is_wanted = column >= is_used_.size() || is_used_[column];
        if (const float ms = is_wanted ? log_figure(number_in(cells_[column])) : 0; ms > 0) {
            row.values.push_back({column, ms});
        }
    }
    values_ += row.values.size();
    if (values_ > MAX_UNREAL_VALUES) {
        throw Damage("it is past the limit of 50 million values");
    }
    std::vector<std::string_view> events;
    split_cells(cells_[0], ';', events);
    for (const std::string_view event : events) {
        if (!event.empty() && row.marks.size() < MAX_MARKS) {
            // A timestamp may follow the name.
            row.marks.push_back(
                {reading_.run.keep(utf8_prefix(event.substr(0, event.find("##")), 200))});
        }
    }
    rows_.push_back(std::move(row));
}

void UnrealReader::read_rows() {
    while (const std::optional<std::string_view> line = reading_.source.next()) {
        split_cells(*line, delimiter_, cells_);
        if (starts_unreal(*line)) {
            take_headings(*line);
        } else if (headings_.empty() || is_blank_or_comment(*line)) {
            continue;
        } else if (cells_[0].starts_with('[') && cells_[0].ends_with(']') &&
                   (simplified(cells_[0]) == "hasheaderrowatend" ||
                    !number_in(cell_at(cells_, 1)))) {
            take_metadata();
        } else {
            take_row();
        }
    }
}

std::map<std::uint32_t, std::uint32_t> UnrealReader::add_paths(std::vector<bool>& is_wait) {
    std::map<std::uint32_t, std::uint32_t> paths;
    is_wait.assign(headings_.size(), false);
    for (std::uint32_t column = 0; column < headings_.size(); ++column) {
        const std::string_view heading = headings_[column];
        if (simplified(heading).starts_with(EXCLUSIVE)) {
            const std::string_view name =
                heading.substr(heading.find('/', heading.find('/') + 1) + 1);
            is_wait[column] = simplified(name).starts_with("eventwait");
            paths[column] =
                reading_.run.add_path({.name = reading_.run.keep(name),
                                       .kind = is_wait[column] ? SpanKind::wait : SpanKind::span});
        }
    }
    return paths;
}

void UnrealReader::add_frames() {
    std::vector<bool> is_wait;
    const std::map<std::uint32_t, std::uint32_t> paths = add_paths(is_wait);
    const std::size_t busy_column = column_named("gamethreadtime");
    const std::size_t gpu_column = column_named("gputime");
    const bool has_waits = std::ranges::count(is_wait, true) != 0;
    LogFrames frames(reading_.run, {.busy = has_waits || busy_column < headings_.size()});
    std::vector<PathTime> times;
    for (const Row& row : rows_) {
        LogRow figures{row.frame_ms};
        std::uint64_t left_ns = log_ns(row.frame_ms);
        std::uint64_t busy_ns = left_ns;
        times.assign(paths.empty() ? 0 : 1, {UNTRACKED_PATH});
        for (const auto [column, ms] : row.values) {
            const bool is_named = column < headings_.size();
            figures.busy_ms = is_named && column == busy_column ? ms : figures.busy_ms;
            figures.gpu_ms = is_named && column == gpu_column ? ms : figures.gpu_ms;
            if (const auto path = paths.find(column); path != paths.end()) {
                times.push_back({path->second, 1, log_ns(ms), log_ns(ms)});
                left_ns = excess(left_ns, log_ns(ms));
                busy_ns = excess(busy_ns, is_wait[column] ? log_ns(ms) : 0);
            }
        }
        if (!times.empty()) {
            times[0].total_ns = times[0].self_ns = left_ns;
        }
        // Busy time must agree with the paths, by which a hitch is explained.
        figures.busy_ms = has_waits ? log_figure(to_ms(busy_ns)) : figures.busy_ms;
        frames.add(figures, {.marks = row.marks, .paths = times, .has_detail = !times.empty()});
    }
}

} // namespace

bool starts_unreal(std::string_view line) {
    if (!simplified(line.substr(0, 16)).starts_with("events")) {
        return false;
    }
    std::vector<std::string_view> cells;
    split_cells(line, delimiter_of(line), cells);
    return simplified(cells[0]) == "events" &&
           std::ranges::find(cells, "frametime", simplified) != cells.end();
}

void read_unreal(const Reading& reading) {
    reading.result.format = "Unreal CSV profile";
    read_then_add<UnrealReader>(reading);
}

} // namespace perfring::detail
