#include "host/letter_sheet.hpp"

#include "host/fonts.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

/// These are shares of a line's height, as in DejaVu Sans.
constexpr float EM_SHARE = 0.86F;
constexpr float BASELINE_SHARE = 0.8F;

std::uint32_t white(float coverage) noexcept {
    return packed(0xFFFFFF, std::min(coverage * LETTER_BRIGHTNESS, 1.0F));
}

} // namespace

LetterSheet::LetterSheet(std::span<std::uint32_t> rgba, int width, int first_row) noexcept
    : rgba_(rgba), width_(width), first_row_(first_row) {}

std::optional<LetterSheet::Place> LetterSheet::add(const Typeface& typeface, char32_t letter,
                                                   float pixels) {
    dots_.clear();
    const Typeface::Plot plot = [this](int x, int y, float coverage) {
        if (coverage > 0) {
            dots_.push_back({x, y, coverage});
        }
    };
    const float advance = std::round(
        typeface.put(letter, pixels * EM_SHARE, 0, std::round(pixels * BASELINE_SHARE), &plot));
    if (dots_.empty()) {
        return Place{.advance = advance};
    }
    const auto [left, right] = std::ranges::minmax(dots_, {}, &Dot::x);
    const auto [top, bottom] = std::ranges::minmax(dots_, {}, &Dot::y);
    // An empty pixel all round keeps a neighbour from showing when the letter is scaled.
    const int width = right.x - left.x + 3;
    const int height = bottom.y - top.y + 3;
    if (x_ + width > width_) {
        x_ = 0;
        y_ += std::exchange(row_height_, 0);
    }
    if (width > width_ || std::ptrdiff_t{y_ + height} * width_ > std::ssize(rgba_)) {
        return std::nullopt;
    }
    const auto pixel = [&](int x, int y) {
        return rgba_.data() + std::ptrdiff_t{y_ + y} * width_ + x_ + x;
    };
    for (int y = 0; y < height; ++y) {
        std::fill_n(pixel(0, y), width, white(0));
    }
    for (const Dot& dot : dots_) {
        // The built-in font's strokes overlap.
        std::uint32_t& rgba = *pixel(dot.x - left.x + 1, dot.y - top.y + 1);
        rgba = std::max(rgba, white(dot.coverage));
    }
    changed_from_ = changed_to_ != 0 ? std::min(changed_from_, y_) : y_;
    changed_to_ = std::max(changed_to_, y_ + height);
    row_height_ = std::max(row_height_, height);
    return Place{
        std::exchange(x_, x_ + width) + 1, y_ + 1, width - 2, height - 2, left.x, top.y, advance};
}

void LetterSheet::clear() noexcept {
    x_ = row_height_ = 0;
    y_ = first_row_;
}

std::pair<int, int> LetterSheet::take_changed_rows() noexcept {
    const int from = std::exchange(changed_from_, 0);
    return {from, std::exchange(changed_to_, 0) - from};
}

} // namespace perfring::detail
