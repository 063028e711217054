// Small things that take their place in ImGui's layout. Text is only ever text.
#pragma once

#include "draw/canvas.hpp"
#include "report/figures.hpp"

#include <array>
#include <string_view>

namespace perfring::detail {

void show(std::string_view text, Rgb colour = TEXT);
void show_wrapped(std::string_view text, Rgb colour = TEXT);
/// On the current line, at its right end, if there is room.
void show_at_right(std::string_view text, Rgb colour = LABEL);
void show_tooltip(std::string_view text);
/// "p50 16.4  p95 17.1  p99 18.9  max 71.2 ms", ending at `end`. Returns where it starts.
float draw_percentiles(const Canvas& canvas, ImVec2 end, const TimeStats& stats);

/// Takes up the rest of the line, and the mouse. It is then ImGui's last item.
Box take_area(const char* id, float height);

/// What a table is filtered by.
class Filter {
public:
    void draw();
    [[nodiscard]] std::string_view text() const noexcept { return text_.data(); }

private:
    std::array<char, 64> text_{};
};

/// Figures that changed every frame could not be read.
class Refresh {
public:
    /// True about four times a second.
    [[nodiscard]] bool due() noexcept;

private:
    double last_seconds_ = -1;
    int last_frame_ = -2;
};

} // namespace perfring::detail
