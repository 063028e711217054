#include "read/table_title.hpp"

#include "read/cells.hpp"
#include "read/log_frames.hpp"
#include "read/readers.hpp"

#include <algorithm>
#include <ranges>

namespace perfring::detail {
namespace {

constexpr std::size_t MOST_HEADINGS_NAMED = 8;
constexpr std::string_view WANTED_HEADINGS =
    "perfring needs a column called MsBetweenPresents, FrameTime or frame_ms";

std::vector<std::string_view> filled_cells(std::string_view line) {
    std::vector<std::string_view> cells;
    split_cells(line, delimiter_of(line), cells);
    std::erase(cells, std::string_view());
    return cells;
}

void describe_by_name(RunDetails& details, std::string_view name, std::string_view value) {
    const std::string key = name.ends_with('#') ? "" : simplified(name);
    if (key == "cpu" || key == "processor") {
        details.cpu = machine_name(value);
    } else if (key == "gpu") {
        details.gpu = machine_name(value);
    } else if (key == "os") {
        details.os = machine_name(value);
    }
}

} // namespace

void refuse_headings(std::string_view line, std::string_view why) {
    const std::vector<std::string_view> headings = filled_cells(line);
    Line text(headings.size() == 1 ? "its heading is " : "its headings are ");
    for (const std::string_view heading : std::views::take(headings, MOST_HEADINGS_NAMED)) {
        text << in_quotes(utf8_prefix(heading, 30)) << ", ";
    }
    if (headings.size() > MOST_HEADINGS_NAMED) {
        text << "and " << headings.size() - MOST_HEADINGS_NAMED << " more, ";
    }
    throw Refusal((text << why).c_str());
}

void TableTitle::add(std::string_view line) {
    ends_with_blank_ = line.find_first_not_of(",;\t| \"") == std::string_view::npos;
    if (!ends_with_blank_) {
        lines_.emplace_back(utf8_prefix(line, 16'384));
    }
}

std::string_view TableTitle::last() const noexcept {
    return lines_.empty() ? std::string_view() : lines_.back();
}

void TableTitle::describe(RunDetails& details) const {
    std::vector<std::string_view> names;
    std::vector<std::string_view> values;
    for (std::size_t index = 0; index < lines_.size(); ++index) {
        const char delimiter = delimiter_of(lines_[index]);
        split_cells(lines_[index], delimiter, names);
        // MangoHud has a row of names and a row of values. CapFrameX has lines of "//name=value".
        if (simplified(names[0]) == "os" && index + 1 < lines_.size()) {
            split_cells(lines_[index + 1], delimiter, values);
            for (std::size_t column = 0; column < names.size(); ++column) {
                describe_by_name(details, names[column], cell_at(values, column));
            }
        } else if (const std::size_t equals = names[0].find('=');
                   names[0].starts_with("//") && equals != std::string_view::npos) {
            describe_by_name(details, names[0].substr(0, equals), names[0].substr(equals + 1));
        }
    }
}

bool TableTitle::is_mangohud_summary() const {
    return std::ranges::any_of(lines_, [](const std::string& line) {
        const std::string words = simplified(line);
        return words.starts_with("01minfps") && words.find("averagefps") != std::string::npos;
    });
}

void TableTitle::check_heads_times(std::string_view first_number) const {
    const std::string words = simplified(last());
    const auto has = [&](std::string_view part) { return words.find(part) != std::string::npos; };
    if (has("fps") || has("framerate")) {
        throw Refusal(
            "its numbers are under " + in_quotes(last()) +
            ", and a rate cannot show a hitch; if they are frame times, head them frame_ms");
    }
    if (lines_.empty() || ends_with_blank_ || is_blank_or_comment(last())) {
        return;
    }
    // "1,16" under "a,b" is two cells, and no decimal number.
    const bool has_two_columns =
        first_number.find(',') != std::string_view::npos && filled_cells(last()).size() == 2;
    // A title has more words than a heading, or a number such as a date.
    const bool is_heading = std::ranges::count(last(), ' ') < 2 &&
                            last().find_first_of("0123456789") == std::string_view::npos;
    const bool names_a_time =
        has("frame") || has("delta") || words == "dt" || words.ends_with("timems");
    if (is_heading && (has_two_columns || !names_a_time)) {
        refuse_headings(last(), Line("so it has no frame times; ", WANTED_HEADINGS));
    }
}

void TableTitle::refuse() const {
    // The headings are the first of the lines that have the most cells.
    const auto widest = std::ranges::max_element(
        lines_, {}, [](const std::string& line) { return filled_cells(line).size(); });
    if (widest != lines_.end() && filled_cells(*widest).size() > 1) {
        refuse_headings(*widest, Line("so it has no frame times; ", WANTED_HEADINGS));
    }
    throw Refusal(Line("it has no frame times; in the first 200 lines ", WANTED_HEADINGS,
                       ", or one number a line")
                      .c_str());
}

} // namespace perfring::detail
