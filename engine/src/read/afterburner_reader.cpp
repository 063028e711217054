// MSI Afterburner's hardware monitoring log. Each line has a code, a date and a time, and then its
// own cells. It has a row every second or so, and not for every frame.
#include "read/cells.hpp"
#include "read/log_frames.hpp"
#include "read/readers.hpp"
#include "read/table_title.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

constexpr double GPU_NAMES_CODE = 1;
constexpr double HEADINGS_CODE = 2;
constexpr double SAMPLE_CODE = 80;
constexpr double DAY_S = 24 * 60 * 60;

/// Seconds since midnight, from the end of "31-12-2026 23:59:58" or "12/31/2026 11:59:58 PM". The
/// date is not used, since a spreadsheet may have swapped its day and month.
std::optional<double> time_of_day_s(std::string_view cell) {
    const std::size_t colon = cell.find(':');
    if (colon == std::string_view::npos) {
        return std::nullopt;
    }
    cell.remove_prefix(cell.find_last_of(" T", colon) + 1);
    const std::size_t end = std::min(cell.find_first_not_of("0123456789:.,"), cell.size());
    std::vector<std::string_view> parts;
    split_cells(cell.substr(0, end), ':', parts);
    const std::optional<double> hours = number_in(parts[0]);
    const std::optional<double> minutes = number_in(cell_at(parts, 1));
    if (!hours || !minutes || *hours > 24 || *minutes > 60) {
        return std::nullopt;
    }
    const std::string half = simplified(cell.substr(end));
    const double hour =
        half == "am" || half == "pm" ? std::fmod(*hours, 12) + (half == "pm" ? 12 : 0) : *hours;
    return hour * 3600 + *minutes * 60 + std::min(number_in(cell_at(parts, 2)).value_or(0), 60.0);
}

class AfterburnerReader {
public:
    explicit AfterburnerReader(const Reading& reading) : reading_(reading) {}

    void read_rows();
    void add_frames();

private:
    void take_headings(std::string_view line);
    void take_sample();

    const Reading& reading_;
    std::vector<std::string_view> cells_;
    std::size_t time_column_ = SIZE_MAX;
    std::size_t rate_column_ = SIZE_MAX;
    std::string unusable_headings_;
    std::vector<LogRow> rows_;
    /// When the line before was written, if it had a game's frame time.
    std::optional<double> last_s_;
    std::uint64_t idle_rows_ = 0;
    bool has_seconds_ = true;
};

void AfterburnerReader::take_headings(std::string_view line) {
    const auto column = [&](std::string_view name) {
        const auto found = std::ranges::find(cells_, name, simplified);
        return found != cells_.end() ? to_unsigned(found - cells_.begin()) : SIZE_MAX;
    };
    time_column_ = column("frametime");
    rate_column_ = column("framerate");
    if (time_column_ == SIZE_MAX && rate_column_ == SIZE_MAX && cells_.size() > 2) {
        unusable_headings_ = line.substr(to_unsigned(cells_[2].data() - line.data()));
    }
    last_s_.reset();
}

void AfterburnerReader::take_sample() {
    const std::optional<double> now_s = time_of_day_s(cell_at(cells_, 1));
    if (!now_s) {
        throw Damage(in_quotes(cell_at(cells_, 1)) + " is not a date and a time");
    }
    has_seconds_ &= std::ranges::count(cells_[1], ':') > 1;
    const bool is_time = time_column_ != SIZE_MAX;
    const std::string_view cell = cell_at(cells_, is_time ? time_column_ : rate_column_);
    const std::optional<double> value = number_in(cell);
    if (!value && !cell.empty() && simplified(cell) != "na") {
        throw Damage(in_quotes(cell) + " is not a number");
    }
    if (!value || *value <= 0) {
        ++idle_rows_;
        last_s_.reset();
        return;
    }
    const double step_s = std::fmod(*now_s - last_s_.value_or(*now_s) + DAY_S, DAY_S);
    // A clock that was put back has not gone round a whole day.
    const double step_ms = step_s < DAY_S / 2 ? step_s * 1000 : 0;
    rows_.push_back({.frame_ms = is_time ? *value : 1000 / *value,
                     .at_ms = rows_.empty() ? 0 : rows_.back().at_ms + step_ms});
    last_s_ = now_s;
}

void AfterburnerReader::read_rows() {
    LineSource& source = reading_.source;
    char delimiter = '\0';
    while (const std::optional<std::string_view> line = source.next()) {
        // Each time that logging starts, the file gains new headings.
        delimiter = starts_afterburner(*line) ? line->at(line->find_first_of("\t;,|")) : delimiter;
        split_cells(*line, delimiter, cells_);
        const std::optional<double> code = delimiter != '\0' ? number_in(cells_[0]) : std::nullopt;
        if (code == GPU_NAMES_CODE) {
            reading_.run.details().gpu = machine_name(cell_at(cells_, 2));
        } else if (code == HEADINGS_CODE) {
            take_headings(*line);
        } else if (code == SAMPLE_CODE && source.is_torn() &&
                   cells_.size() <= std::min(time_column_, rate_column_)) {
            reading_.warn("line ", source.line_number(),
                          ", the last, is cut short and was left out");
        } else if (code == SAMPLE_CODE) {
            take_sample();
        } else if (!code && delimiter != '\0' && !is_blank_or_comment(*line)) {
            throw Damage("it does not start with a code, as Afterburner's lines do");
        }
    }
    if (rows_.empty() && !unusable_headings_.empty()) {
        refuse_headings(unusable_headings_,
                        "so it has no frame times; have Afterburner log Frametime");
    }
}

void AfterburnerReader::add_frames() {
    reading_.run.details().sampled = true;
    if (idle_rows_ != 0) {
        reading_.warn(Count{idle_rows_, "row has", "rows have"},
                      " no frame time, as when no game is running, and no part in the figures");
    }
    if (!has_seconds_) {
        reading_.warn("its times have no seconds, so its length is known only to a minute");
    }
    reading_.warn("it has a row every so often, and not for every frame, so it misses hitches; "
                  "PresentMon logs every frame");
    LogFrames frames(reading_.run, {});
    for (const LogRow& row : rows_) {
        frames.add(row);
    }
}

} // namespace

bool starts_afterburner(std::string_view line) {
    const std::string words = simplified(utf8_prefix(line, 200));
    return words.starts_with('0') && words.find("hardwaremonitoringlog") != std::string::npos &&
           line.find_first_of("\t;,|") != std::string_view::npos;
}

void read_afterburner(const Reading& reading) {
    reading.result.format = "Afterburner log";
    read_then_add<AfterburnerReader>(reading);
}

} // namespace perfring::detail
