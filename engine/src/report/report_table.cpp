#include "report/report_table.hpp"

#include "base/arithmetic.hpp"
#include "report/markup.hpp"
#include "report/text_table.hpp"
#include "report/words.hpp"

#include <algorithm>

namespace perfring::detail {

ReportCell ReportCell::name(std::string_view text) {
    return {join_text(Printable{text})};
}

ReportCell ReportCell::ms(std::optional<std::uint64_t> ns, int decimals) {
    return {std::string(ms_text(ns, decimals)), ns ? to_ms(*ns) : -1};
}

ReportCell ReportCell::duration(std::uint64_t ns) {
    return {std::string(duration_text(ns)), to_ms(ns)};
}

ReportCell ReportCell::count(std::uint64_t number) {
    return {join_text(Grouped{number}), static_cast<double>(number)};
}

ReportCell ReportCell::bytes(std::uint64_t size) {
    return {join_text(Bytes{size}), static_cast<double>(size)};
}

void ReportTable::drop_columns(std::size_t count) {
    headings.resize(headings.size() - count);
    for (std::vector<ReportCell>& row : rows) {
        row.resize(headings.size());
    }
}

std::string ReportTable::text() const {
    if (rows.empty()) {
        return {};
    }
    std::string alignment;
    for (const ReportCell& cell : rows[0]) {
        alignment += cell.order ? 'r' : 'l';
    }
    TextTable table(alignment, headings);
    for (const std::vector<ReportCell>& row : rows) {
        std::vector<std::string> texts(row.size());
        std::ranges::transform(row, texts.begin(), &ReportCell::text);
        table.add_row(std::move(texts));
    }
    std::string above = '\n' + title + '\n';
    for (const std::string& note : notes) {
        above += "  " + note + '\n';
    }
    return above + table.text();
}

std::string ReportTable::markdown() const {
    if (rows.empty()) {
        return {};
    }
    std::string text = "\n### " + title + "\n\n";
    for (const std::string& note : notes) {
        text += note + "\n\n";
    }
    std::string rule;
    for (std::size_t column = 0; column < headings.size(); ++column) {
        text += "| " + headings[column] + ' ';
        rule += rows[0][column].order ? "|--:" : "|---";
    }
    text += "|\n" + rule + "|\n";
    for (const std::vector<ReportCell>& row : rows) {
        for (const ReportCell& cell : row) {
            text += "| " +
                    (cell.order || cell.text.empty() ? cell.text : markdown_text(cell.text)) + ' ';
        }
        text += "|\n";
    }
    return text;
}

void ReportTable::write(Json& json) const {
    const auto write_text = [&](std::string_view item) { json.value(item); };
    json.open('{')
        .field("title", title)
        .list("headings", headings, write_text)
        .list("notes", notes, write_text);
    json.list("rows", rows, [&](const std::vector<ReportCell>& row) {
        json.open('[');
        for (const ReportCell& cell : row) {
            cell.order ? json.row(std::string_view(cell.text), *cell.order) : json.value(cell.text);
        }
        json.close(']');
    });
    json.close('}');
}

} // namespace perfring::detail
