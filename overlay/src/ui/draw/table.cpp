#include "ui/draw/table.hpp"

#include "base/arithmetic.hpp"
#include "report/words.hpp"
#include "ui/draw/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <map>
#include <utility>

namespace perfring::detail {

bool passes_filter(std::string_view text, std::string_view filter) {
    const auto lower = [](char letter) { return std::tolower(letter, std::locale::classic()); };
    return filter.empty() || !std::ranges::search(text, filter, {}, lower, lower).empty();
}

Cell ms_cell(std::optional<std::uint64_t> ns, int decimals) {
    return {std::string(ms_text(ns, decimals)), ns ? to_ms(*ns) : -1, ns > 0U ? TEXT : LABEL};
}

Cell number_cell(std::optional<double> value) {
    return value ? Cell{std::string(Word(Number{*value})), *value, *value != 0 ? TEXT : LABEL}
                 : ms_cell(std::nullopt);
}

Cell rate_cell(double value) {
    return {std::string(Word(Fixed{value})), value, value >= 0.05 ? TEXT : LABEL};
}

Cell bytes_cell(std::uint64_t bytes) {
    return {std::string(Word(Bytes{bytes})), static_cast<double>(bytes), bytes != 0 ? TEXT : LABEL};
}

void Table::set_rows(std::vector<Row> rows) {
    rows_ = std::move(rows);
    // They only grow, so that the columns stay where they are.
    for (const Row& row : rows_) {
        longest_.resize(std::max(longest_.size(), row.cells.size()));
        for (std::size_t index = 0; index < row.cells.size(); ++index) {
            if (row.cells[index].text.size() > longest_[index].size()) {
                longest_[index] = row.cells[index].text;
            }
        }
    }
    stale_ = true;
}

void Table::sort_by(int column) noexcept {
    sort_column_ = column;
    ascending_ = false;
    stale_ = true;
}

bool Table::comes_before(const Row& a, const Row& b) const noexcept {
    if (!sort_column_) {
        return false;
    }
    const Row& low = ascending_ ? a : b;
    const Row& high = ascending_ ? b : a;
    const auto cell = static_cast<std::size_t>(*sort_column_ - 1);
    return cell < low.cells.size() && cell < high.cells.size()
               ? low.cells[cell].key < high.cells[cell].key
               : low.name < high.name;
}

void Table::arrange() {
    // From the leaves up, so that a match keeps its parents in view.
    std::map<std::uint32_t, std::vector<std::size_t>> children;
    for (std::size_t index = rows_.size(); index-- > 0;) {
        const Row& row = rows_[index];
        if ((row.id != 0 && children.contains(row.id)) || passes_filter(row.name, filter_)) {
            children[row.parent].push_back(index);
        }
    }
    is_tree_ = children.size() > 1;
    shown_.clear();
    deepest_ = 0;
    std::vector<Shown> stack;
    const auto push_children = [&](std::uint32_t parent, int depth) {
        std::vector<std::size_t>& last_first = children[parent];
        std::ranges::stable_sort(last_first, [&](std::size_t a, std::size_t b) {
            return comes_before(rows_[b], rows_[a]);
        });
        for (const std::size_t index : last_first) {
            stack.push_back(
                {index, depth, rows_[index].id != 0 && children.contains(rows_[index].id)});
        }
    };
    push_children(0, 0);
    while (!stack.empty()) {
        const Shown next = shown_.emplace_back(stack.back());
        stack.pop_back();
        deepest_ = std::max(deepest_, next.depth);
        if (next.has_children && (!filter_.empty() || !is_folded(rows_[next.row]))) {
            push_children(rows_[next.row].id, next.depth + 1);
        }
    }
}

float Table::width_of(std::span<const Column> columns, std::size_t column) const {
    const float figures = column <= longest_.size() ? text_width(longest_[column - 1]) : 0;
    return std::max({em(columns[column].width_em), text_width(columns[column].title), figures});
}

void Table::choose_columns(std::span<const Column> columns) {
    const ImGuiStyle& style = ImGui::GetStyle();
    float room = ImGui::GetContentRegionAvail().x - style.ScrollbarSize - em(is_tree_ ? 15 : 9);
    fitting_.assign(1, 0);
    const auto add_if_room = [&](std::size_t column) {
        if (column < columns.size() && std::ranges::count(fitting_, column) == 0) {
            room -= width_of(columns, column) + 2 * style.CellPadding.x;
            if (room >= 0 || fitting_.size() == 1) {
                fitting_.push_back(column);
            }
        }
    };
    add_if_room(static_cast<std::size_t>(sort_column_.value_or(0)));
    for (const bool is_minor : {false, true}) {
        for (std::size_t column = 1; column < columns.size(); ++column) {
            add_if_room(columns[column].is_minor == is_minor ? column : 0);
        }
    }
    std::ranges::sort(fitting_);
}

void Table::draw_header(std::span<const Column> columns) {
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
    for (const std::size_t column : std::span(fitting_).subspan(1)) {
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, width_of(columns, column));
    }
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    // ImGui's own headers cannot be aligned with the figures below them.
    for (const std::size_t column : fitting_) {
        ImGui::TableNextColumn();
        const auto index = static_cast<int>(column);
        const std::string_view title = columns[column].title;
        const ImVec2 at = ImGui::GetCursorScreenPos();
        const float right = at.x + ImGui::GetContentRegionAvail().x;
        ImGui::PushID(index);
        if (ImGui::Selectable("##sort")) {
            ascending_ = sort_column_ == index ? !ascending_ : index == 0;
            sort_column_ = index;
            stale_ = true;
        }
        ImGui::PopID();
        const Canvas canvas;
        const float left = index == 0 ? at.x : right - text_width(title);
        const float end = canvas.text({left, at.y}, sort_column_ == index ? TEXT : LABEL, title);
        if (sort_column_ == index) {
            const float y = ascending_ ? at.y - 1 : at.y + em(1);
            canvas.fill({left, y, end, y + 1}, ACCENT);
        }
    }
}

void Table::describe(const Row& row, bool is_cut, std::span<const Column> columns) const {
    Line text(row.tooltip.empty() && (is_cut || fitting_.size() < columns.size()) ? row.name
                                                                                  : row.tooltip);
    for (std::size_t column = 1; column < std::min(columns.size(), row.cells.size() + 1);
         ++column) {
        const std::string& figure = row.cells[column - 1].text;
        if (!figure.empty() && std::ranges::count(fitting_, column) == 0) {
            text << '\n' << columns[column].title << ": " << figure;
        }
    }
    if (!text.view().empty()) {
        show_tooltip(text);
    }
}

void Table::draw_row(const Shown& shown, std::span<const Column> columns) {
    const Row& row = rows_[shown.row];
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float right = at.x + ImGui::GetContentRegionAvail().x;
    ImGui::PushID(static_cast<int>(row.id != 0 ? row.id : shown.row));
    if (ImGui::Selectable("##row", false, ImGuiSelectableFlags_SpanAllColumns) &&
        shown.has_children) {
        if (toggled_.erase(row.id) == 0) {
            toggled_.insert(row.id);
        }
        stale_ = true;
    }
    ImGui::PopID();
    const bool is_pointed_at = ImGui::IsItemHovered() && ImGui::GetMousePos().x < right;

    const Canvas canvas;
    // A deep tree is indented less, so that every name keeps some room.
    const float indent =
        std::clamp((right - at.x - em(10)) / static_cast<float>(deepest_ + 1), 0.0F, em(1));
    float x = at.x + std::floor(indent * static_cast<float>(shown.depth));
    if (shown.has_children && is_folded(row)) {
        canvas.text({x, at.y}, LABEL, "+");
    } else if (shown.has_children) {
        canvas.triangle({x + em(0.35F), at.y + em(0.8F)}, LABEL);
    }
    x += is_tree_ ? em(1) : 0;
    if (row.swatch) {
        canvas.swatch({x, at.y}, *row.swatch, row.hollow);
        x += em(1.1F);
    }
    canvas.text_within({x, at.y}, right - x, row.colour, row.name);
    if (is_pointed_at) {
        describe(row, text_width(row.name) > right - x, columns);
    }
    for (const std::size_t column : std::span(fitting_).subspan(1)) {
        if (column > row.cells.size()) {
            break;
        }
        const Cell& cell = row.cells[column - 1];
        ImGui::TableNextColumn();
        const float spare = ImGui::GetContentRegionAvail().x - text_width(cell.text);
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0F));
        show(cell.text, cell.colour);
    }
}

void Table::draw(const char* id, std::span<const Column> columns, std::string_view filter,
                 float height) {
    choose_columns(columns);
    if (!ImGui::BeginTable(id, static_cast<int>(fitting_.size()),
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY |
                               ImGuiTableFlags_PadOuterX | ImGuiTableFlags_NoSavedSettings,
                           {0, height})) {
        return;
    }
    draw_header(columns);
    if (std::exchange(stale_, false) || filter != filter_) {
        filter_ = filter;
        arrange();
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(shown_.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            draw_row(shown_[static_cast<std::size_t>(index)], columns);
        }
    }
    ImGui::EndTable();
}

} // namespace perfring::detail
