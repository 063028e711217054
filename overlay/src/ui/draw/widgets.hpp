// Small widgets that take part in ImGui's layout. Their text is never read as a format or an id.
#pragma once

#include "report/figures.hpp"
#include "ui/draw/canvas.hpp"

#include <array>
#include <string_view>

namespace perfring::detail {

/// A line for the player, such as where a report was saved. It is empty if there is none.
struct Message {
    std::string_view text{};
    Rgb colour = TEXT;
};

void show(std::string_view text, Rgb colour = TEXT);
void show_wrapped(std::string_view text, Rgb colour = TEXT);
/// On a line of buttons, in at most `width`. If that cuts it short, all of it is in a tooltip.
void show_within(std::string_view text, float width, Rgb colour = TEXT);
/// At the right end of the current line, or if there is no room there, on the next.
void show_at_right(std::string_view text, Rgb colour = LABEL);
void show_tooltip(std::string_view text);
/// Keeps the next item on this line, `gap` further on, if its `width` fits there.
void same_line_if_room(float width, float gap = -1);
/// A small button that is one of several choices. True if it was clicked.
bool draw_choice(const char* label, bool is_chosen, Rgb colour);
/// How wide draw_percentiles() draws.
float percentiles_width() noexcept;
/// "p50 16.4  p95 17.1  p99 18.9  max 71.2 ms", ending at `end`.
void draw_percentiles(const Canvas& canvas, ImVec2 end, const TimeStats& stats);

/// Reserves the rest of the line to draw in, as an ImGui item that takes the mouse.
Box take_area(const char* id, float height);

/// A text field whose text filters a Table.
class Filter {
public:
    void draw();
    [[nodiscard]] std::string_view text() const noexcept { return text_.data(); }

private:
    std::array<char, 64> text_{};
};

/// Figures that changed more often than this could not be read.
inline constexpr double FIGURES_SECONDS = 1.0 / 4;
/// Graphs move on this often, which is enough for the eye to follow them.
inline constexpr double GRAPHS_SECONDS = 1.0 / 8;

/// Says when to work something out again.
class Refresh {
public:
    Refresh() noexcept = default;
    explicit Refresh(double seconds) noexcept : seconds_(seconds) {}

    /// Call it in every ImGui frame. True about once in the period, and after a gap in its use.
    [[nodiscard]] bool due() noexcept;

private:
    double seconds_ = FIGURES_SECONDS;
    double last_seconds_ = -1;
    int last_frame_ = -2;
};

} // namespace perfring::detail
