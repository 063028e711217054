#pragma once

#include "report/palette.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

struct Column {
    const char* title = "";
    float width_em = 0;    ///< 0 for the first, which holds the names and takes what is left
    bool is_minor = false; ///< the first to be left out of a narrow window
};

struct Cell {
    std::string text{};
    double key = 0; ///< what it sorts by
    Rgb colour = TEXT;
};

Cell ms_cell(std::optional<std::uint64_t> ns, int decimals = 2);
Cell number_cell(std::optional<double> value);
/// With one decimal.
Cell rate_cell(double value);
Cell bytes_cell(std::uint64_t bytes);

/// Whether `text` has `filter` in it, in any letter case.
bool passes_filter(std::string_view text, std::string_view filter);

struct Row {
    std::string name{}; ///< already passed through Printable
    std::vector<Cell> cells{};
    std::string tooltip{};
    /// For a tree: `id` is any number but 0, and `parent` is an earlier row's id, or 0 at the top.
    std::uint32_t id = 0;
    std::uint32_t parent = 0;
    std::optional<Rgb> swatch{};
    bool hollow = false;
    Rgb colour = TEXT;
    bool starts_folded = false;
};

/// A table whose rows each have a name and some figures. It sorts by any column, filters by name,
/// and folds as a tree. Call set_rows() when the figures change, and draw() every frame. A narrow
/// table leaves out columns, whose figures are then in each row's tooltip.
class Table {
public:
    /// With no `sort_column`, rows start in the order given.
    explicit Table(std::optional<int> sort_column = {}) noexcept : sort_column_(sort_column) {}

    void set_rows(std::vector<Row> rows);
    /// Largest first.
    void sort_by(int column) noexcept;
    /// It takes the rest of the window unless it has a height.
    void draw(const char* id, std::span<const Column> columns, std::string_view filter = {},
              float height = 0);

private:
    struct Shown {
        std::size_t row = 0;
        int depth = 0;
        bool has_children = false;
    };

    /// Wide enough for its longest figure.
    [[nodiscard]] float width_of(std::span<const Column> columns, std::size_t column) const;
    /// Sets `fitting_` to the columns that there is room for. The sorted one is always among them.
    void choose_columns(std::span<const Column> columns);
    void draw_header(std::span<const Column> columns);
    void describe(const Row& row, bool is_cut, std::span<const Column> columns) const;
    void draw_row(const Shown& shown, std::span<const Column> columns);
    void arrange();
    [[nodiscard]] bool is_folded(const Row& row) const noexcept {
        return toggled_.contains(row.id) != row.starts_folded;
    }
    [[nodiscard]] bool comes_before(const Row& a, const Row& b) const noexcept;

    std::vector<Row> rows_;
    std::vector<Shown> shown_;
    std::vector<std::string> longest_; // for each cell of a row
    std::vector<std::size_t> fitting_;
    int deepest_ = 0;
    std::set<std::uint32_t> toggled_; // the rows that the user has folded or opened
    std::string filter_;
    std::optional<int> sort_column_;
    bool ascending_ = false;
    bool is_tree_ = false;
    bool stale_ = true;
};

} // namespace perfring::detail
