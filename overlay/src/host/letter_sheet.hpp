#pragma once

#include "report/picture/typeface.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace perfring::detail {

/// The pixels of a font's texture, into which letters are drawn one by one, in rows.
class LetterSheet {
public:
    /// A letter's pixels on the sheet, and where they go in a line of text.
    struct Place {
        int x = 0;
        int y = 0;
        int width = 0;
        int height = 0;
        int from_pen = 0; ///< to the right
        int from_top = 0;
        float advance = 0;
    };

    /// `rgba` is `width` pixels wide, and must outlive it. The rows above `first_row` are not used.
    LetterSheet(std::span<std::uint32_t> rgba, int width, int first_row) noexcept;

    /// For a line that is `pixels` high. None if the sheet is full.
    [[nodiscard]] std::optional<Place> add(const Typeface& typeface, char32_t letter, float pixels);
    /// Forgets every letter.
    void clear() noexcept;
    /// The first row that has changed since the last call, and how many have.
    [[nodiscard]] std::pair<int, int> take_changed_rows() noexcept;

private:
    struct Dot {
        int x = 0;
        int y = 0;
        float coverage = 0;
    };

    std::span<std::uint32_t> rgba_;
    int width_;
    int first_row_;
    int x_ = 0; // where the next letter goes
    int y_ = first_row_;
    int row_height_ = 0;
    int changed_from_ = 0;
    int changed_to_ = 0;
    std::vector<Dot> dots_; // of the letter that is being added
};

} // namespace perfring::detail
