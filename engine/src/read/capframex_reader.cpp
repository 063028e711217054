// CapFrameX's own capture: one JSON object, with an array of each figure for each of its runs.
#include "read/json_values.hpp"
#include "read/log_frames.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

constexpr std::size_t MAX_CAPTURE_BYTES = std::size_t{512} << 20U;
constexpr std::size_t MAX_CAPTURE_NESTING = 32;

/// Gives each row its figure from the first of `keys` that the run has.
void take_column(JsonObject data, std::initializer_list<std::string_view> keys,
                 float LogRow::* figure, std::span<LogRow> rows) {
    for (const std::string_view key : keys) {
        std::vector<float> column;
        if (const std::optional<Element> array = value_at(data, key)) {
            // What was not measured is written as null or "NaN".
            for (const Element cell : as<JsonArray>(*array, key)) {
                column.push_back(cell.is_number() ? log_figure(as<double>(cell, key)) : NAN);
            }
        }
        // A figure that was not recorded at all is an array of zeros.
        if (std::ranges::any_of(column, [](float ms) { return std::abs(ms) > 0; })) {
            for (std::size_t index = 0; index < std::min(rows.size(), column.size()); ++index) {
                rows[index].*figure = column[index];
            }
            return;
        }
    }
}

std::vector<LogRow> rows_of(JsonObject run) {
    constexpr std::string_view TIMES = "MsBetweenPresents";
    const std::optional<Element> found = value_at(run, "CaptureData");
    const std::optional<Element> times =
        found ? value_at(as<JsonObject>(*found, "CaptureData"), TIMES) : std::nullopt;
    if (!found || !times) {
        throw Damage("it has no " + in_quotes(TIMES));
    }
    std::vector<LogRow> rows;
    for (const Element cell : as<JsonArray>(*times, TIMES)) {
        rows.push_back({as<double>(cell, TIMES)});
        if (rows.back().frame_ms < 0) {
            refuse_value(cell, TIMES);
        }
    }
    const auto data = as<JsonObject>(*found, "CaptureData");
    take_column(data, {"CpuActive", "CPUBusy"}, &LogRow::busy_ms, rows);
    take_column(data, {"GpuActive"}, &LogRow::gpu_ms, rows);
    take_column(data, {"MsBetweenDisplayChange", "DisplayedTime"}, &LogRow::shown_ms, rows);
    take_column(data, {"AnimationError", "MsAnimationError"}, &LogRow::animation_error_ms, rows);
    return rows;
}

/// Reads a capture in two steps, so that a damaged run does not lose those before it.
class CapFrameXReader {
public:
    explicit CapFrameXReader(const Reading& reading) : reading_(reading) {}

    void read_rows();
    void add_frames();

private:
    const Reading& reading_;
    std::vector<std::vector<LogRow>> runs_;
};

void CapFrameXReader::read_rows() {
    std::string damage;
    const std::string text = reading_.source.rest(MAX_CAPTURE_BYTES, damage);
    if (!damage.empty()) {
        throw Damage(damage);
    }
    simdjson::dom::parser parser = json_parser(MAX_CAPTURE_NESTING);
    Element root;
    if (const simdjson::error_code error = parser.parse(text).get(root)) {
        refuse_json(error, MAX_CAPTURE_NESTING);
    }
    const auto capture = as<JsonObject>(root, "the capture");
    if (const std::optional<Element> found = value_at(capture, "Info")) {
        const auto info = as<JsonObject>(*found, "Info");
        RunDetails& details = reading_.run.details();
        details.program = program_name(text_at(info, "ProcessName"));
        details.cpu = machine_name(text_at(info, "Processor"));
        details.gpu = machine_name(text_at(info, "GPU"));
        details.os = machine_name(text_at(info, "OS"));
    }
    const std::optional<Element> runs = value_at(capture, "Runs");
    if (!runs) {
        throw Refusal("it has no \"Runs\"");
    }
    const auto all = as<JsonArray>(*runs, "Runs");
    // One section is unnamed, and the last is for names that do not fit.
    if (all.size() > MAX_SECTIONS - 2) {
        throw Refusal(Line("it is past the limit of ", MAX_SECTIONS - 2, " runs").c_str());
    }
    for (const Element run : all) {
        try {
            runs_.push_back(rows_of(as<JsonObject>(run, "a run")));
        } catch (const Damage& why) {
            throw Damage(Line("run ", runs_.size() + 1, ": ", why.what()).c_str());
        }
    }
}

void CapFrameXReader::add_frames() {
    RunBuilder& run = reading_.run;
    LogFigures figures;
    for (const std::vector<LogRow>& rows : runs_) {
        figures.add(rows);
    }
    LogFrames frames(run, figures);
    for (std::size_t index = 0; index < runs_.size(); ++index) {
        FrameRecord frame{.has_detail = false};
        if (runs_.size() > 1) {
            const std::string& name = reading_.result.runs.emplace_back(Line("run ", index + 1));
            frame.section = run.add_section(run.keep(name), false);
        }
        for (const LogRow& row : runs_[index]) {
            frames.add(row, frame);
        }
    }
}

} // namespace

void read_capframex(const Reading& reading) {
    reading.result.format = "CapFrameX capture";
    read_then_add<CapFrameXReader>(reading);
}

} // namespace perfring::detail
