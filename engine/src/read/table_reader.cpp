#include "read/swap_chains.hpp"
#include "read/table_title.hpp"
#include "read/time_column.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::size_t MAX_SWAP_CHAINS = 10'000;

/// Turns times since the start into lengths. The first row only starts the clock.
void take_differences(std::vector<LogRow>& rows) {
    if (!std::ranges::is_sorted(rows, {}, &LogRow::frame_ms)) {
        throw Refusal(
            "its times are headed as FRAPS heads the time since the start, but they fall; "
            "if they are frame times, head them frame_ms");
    }
    for (std::size_t index = 1; index < rows.size(); ++index) {
        rows[index - 1].frame_ms = rows[index].frame_ms - rows[index - 1].frame_ms;
    }
    rows.pop_back();
}

/// Reads a CSV log in two steps. read_rows() sorts the rows into swap chains. add_frames() then
/// chooses one, works out its unit, and passes its frames to the RunBuilder.
class TableReader {
public:
    explicit TableReader(const Reading& reading) : reading_(reading) {}

    void read_rows();
    void add_frames();

private:
    /// Takes a line above the rows. Returns true if it is the first row, and has no headings.
    [[nodiscard]] bool take_title(std::string_view line);
    void start(const TableLayout& layout, std::string_view headings);
    void take_headings(const TableLayout& layout, std::string_view line);
    void take_line_without_time(std::string_view line);
    void take_row(std::string_view line);
    [[nodiscard]] std::string_view cell(std::size_t column) const noexcept {
        return cell_at(cells_, column);
    }
    [[nodiscard]] SwapChain& chain_of_row();
    void note_if_sampled(std::span<const LogRow> rows);

    const Reading& reading_;
    TableTitle title_;
    bool has_started_ = false;
    TableLayout layout_{};
    std::vector<std::string_view> cells_;
    SwapChains chains_;
    std::uint64_t rows_without_time_ = 0;
    TimeColumn column_;
    std::string first_number_; // of a table that has no headings
};

void TableReader::start(const TableLayout& layout, std::string_view headings) {
    if (layout.is_timed_by_row) {
        refuse_headings(headings, "so it is a monitor's log that perfring does not know; if it has "
                                  "a row for every frame, keep only the frame times");
    }
    has_started_ = true;
    layout_ = layout;
    std::string& format = reading_.result.format;
    format = layout.is_cumulative ? "FRAPS log" : "list of frame times";
    format = layout.is_mangohud() ? "MangoHud log" : format;
    format = layout.is_presentmon() ? "PresentMon log" : format;
    title_.describe(reading_.run.details());
}

bool TableReader::take_title(std::string_view line) {
    if (const std::optional<TableLayout> layout = TableLayout::of_headings(line)) {
        start(*layout, line);
        return false;
    }
    split_cells(line, '\t', cells_);
    if (cells_.size() == 1 && number_in(cells_[0])) {
        first_number_ = cells_[0];
        start({}, {});
        return true;
    }
    title_.add(line);
    return false;
}

void TableReader::take_headings(const TableLayout& layout, std::string_view line) {
    if (layout_.columns == 0 && chains_.size() == 1 && chains_.begin()->second.rows.size() <= 3) {
        // The few numbers above these headings were part of a title, not frame times.
        chains_.clear();
        column_ = {};
        start(layout, line);
    } else if (layout != layout_ && !reading_.source.is_torn() && layout.columns > 1) {
        throw Damage("other headings start here; keep each log in a file of its own");
    } else if (layout.ns_per_unit != layout_.ns_per_unit) {
        throw Damage("another unit starts here; keep each log in a file of its own");
    }
}

void TableReader::take_line_without_time(std::string_view line) {
    if (const std::optional<TableLayout> layout = TableLayout::of_headings(line)) {
        take_headings(*layout, line);
        return;
    }
    if (is_blank_or_comment(line)) {
        return;
    }
    const std::string_view text = cell(layout_.time);
    const bool has_cell = layout_.time < cells_.size();
    const bool unmeasured = has_cell && (text.empty() || simplified(text) == "na");
    if (reading_.source.is_torn()) {
        reading_.warn("line ", reading_.source.line_number(),
                      ", the last, has no frame time and was left out");
    } else if (!unmeasured) {
        throw Damage(has_cell ? in_quotes(text) + " is not a frame time"
                              : "the row ends before its frame time");
    }
    rows_without_time_ += unmeasured ? 1 : 0;
}

SwapChain& TableReader::chain_of_row() {
    const auto [entry, is_new] = chains_.try_emplace(
        std::string(cell(layout_.process_id)).append(" ").append(cell(layout_.swap_chain)));
    if (chains_.size() > MAX_SWAP_CHAINS) {
        throw Damage("it is past the limit of 10,000 swap chains");
    }
    if (is_new) {
        entry->second.application = cell(layout_.application);
        entry->second.process_id = cell(layout_.process_id);
    }
    return entry->second;
}

void TableReader::take_row(std::string_view line) {
    split_cells(line, layout_.delimiter, cells_);
    if (is_generated(cell(layout_.frame_type)) && !TableLayout::of_headings(line) &&
        !reading_.source.is_torn()) {
        ++chain_of_row().generated_frames;
        return;
    }
    const std::optional<double> time = number_in(cell(layout_.time));
    if (!time || *time < 0) {
        take_line_without_time(line);
        return;
    }
    if (layout_.columns != 0 && !layout_.is_presentmon() && !cell(layout_.columns).empty()) {
        throw Damage("the row has more cells than there are headings; decimal commas need quotes "
                     "or semicolons");
    }
    column_.watch(cell(layout_.time), *time, number_in(cell(layout_.fps)));
    if (RunDetails& details = reading_.run.details();
        layout_.is_presentmon() && details.cpu.empty()) {
        details.cpu = machine_name(cell(layout_.cpu_name));
        details.gpu = machine_name(cell(layout_.gpu_name));
    }
    const auto figure = [&](std::size_t column) { return log_figure(number_in(cell(column))); };
    SwapChain& chain = chain_of_row();
    chain.rows.push_back({*time, figure(layout_.busy_ms), figure(layout_.gpu_ms),
                          figure(layout_.shown_ms), figure(layout_.animation_error_ms),
                          number_in(cell(layout_.elapsed_ns)).value_or(NAN) / 1e6});
    if (layout_.frame_type != TableLayout::NONE) {
        chain.between_starts_ms.push_back(figure(layout_.between_starts_ms));
    }
}

void TableReader::read_rows() {
    LineSource& source = reading_.source;
    while (const std::optional<std::string_view> line = source.next()) {
        if (!has_started_ && source.line_number() > MAX_TITLE_LINES) {
            break;
        }
        if (has_started_ || take_title(*line)) {
            take_row(*line);
        }
    }
    if (title_.is_mangohud_summary()) {
        reading_.result.is_summary = true;
        throw Refusal("it is MangoHud's summary, which has no frames; the log is the file of the "
                      "same name without _summary");
    }
    if (!has_started_) {
        title_.refuse();
    }
}

void TableReader::note_if_sampled(std::span<const LogRow> rows) {
    double frames_ms = 0;
    for (const LogRow& row : rows) {
        frames_ms += row.frame_ms;
    }
    if (rows.size() > 1 && rows.back().at_ms - rows.front().at_ms > 1.5 * frames_ms) {
        const double gap_ms =
            (rows.back().at_ms - rows.front().at_ms) / static_cast<double>(rows.size() - 1);
        reading_.run.details().sampled = true;
        reading_.warn(
            "it has a row every ", Fixed{gap_ms, 0},
            " ms, and not for every frame, so it misses hitches; set MangoHud's log_interval=0");
    }
}

void TableReader::add_frames() {
    if (rows_without_time_ != 0) {
        reading_.warn(Count{rows_without_time_, "row has", "rows have"},
                      " no frame time, and no part in the figures");
    }
    std::erase_if(chains_, [](const auto& entry) { return entry.second.rows.empty(); });
    if (chains_.empty()) {
        return;
    }
    SwapChain& chain = choose_swap_chain(chains_, layout_.is_presentmon(), reading_);
    if (layout_.columns == 0) {
        title_.check_heads_times(first_number_);
    }
    std::vector<double> times(chain.rows.size());
    std::ranges::transform(chain.rows, times.begin(), &LogRow::frame_ms);
    const double unit_ns = column_.ns_per_unit(layout_, times);
    for (LogRow& row : chain.rows) {
        row.frame_ms = std::min(row.frame_ms * unit_ns / 1e6, to_ms(MAX_NS));
    }
    if (layout_.columns == 0 && !title_.last().empty()) {
        reading_.warn("the numbers under ", in_quotes(title_.last()),
                      " were taken as frame times in milliseconds");
    }
    if (chain.generated_frames != 0) {
        chain.allow_for_generated_frames();
        reading_.warn(Count{chain.generated_frames, "generated frame is", "generated frames are"},
                      " left out, so the figures are of the game's own");
    }
    if (layout_.is_cumulative) {
        take_differences(chain.rows);
    }
    note_if_sampled(chain.rows);
    reading_.run.details().program = program_name(chain.application);
    LogFrames frames(reading_.run, LogFigures().add(chain.rows));
    for (const LogRow& row : chain.rows) {
        frames.add(row);
    }
}

} // namespace

void read_table(const Reading& reading) {
    read_then_add<TableReader>(reading);
}

} // namespace perfring::detail
