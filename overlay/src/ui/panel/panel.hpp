#pragma once

#include "ui/panel/history_chart.hpp"
#include "ui/panel/hitches_tab.hpp"
#include "ui/panel/tabs.hpp"

#include <climits>

namespace perfring::detail {

/// The full view of a Capture, as one ImGui window: a toolbar, the frame history, and tabs with the
/// detail. To add a tab, give it a member in Tabs and a line in draw_tabs().
class Panel {
public:
    /// What the user has just asked for.
    struct Requests {
        std::optional<double> budget_ms{};
        bool save = false;
        std::optional<FrameRange> picture{}; ///< of the selection
    };

    /// While this is true, pass draw() the same capture, unchanged.
    [[nodiscard]] bool frozen() const noexcept { return frozen_ || !selection_.empty(); }
    [[nodiscard]] Corner hud_corner() const noexcept {
        return layout.corner.value_or(games_corner);
    }
    /// Unfreezes it and clears the selection.
    void resume() noexcept;
    /// `message` gets a line of its own at the bottom.
    Requests draw(const Capture& capture, const Message& message = {});

    BudgetsTab budgets_tab;
    /// Set it before the first draw(), which from then on records the player's changes in it.
    Layout layout{};
    Corner games_corner = Corner::top_left;
    /// Without these there is no Settings tab.
    std::vector<KeyHelp> keys;
    /// Set it to show a file. The panel then fills the screen, and has nothing to freeze.
    std::optional<std::string> file_title{};

private:
    struct Tabs {
        HitchesTab hitches;
        SpansTab spans;
        FunctionsTab functions;
        HeapTab heap;
        CountersTab counters;
        DistributionTab distribution;
        StatsTab stats;
        unsigned last_drawn = UINT_MAX;
        bool show_hitches = false; ///< bring that tab to the front
    };

    /// Brings the Hitches tab to the front, unless the tab in front shows a selected frame too.
    void show_selected_frame() noexcept;
    void freeze_on_new_hitch(const Capture& capture);
    std::optional<double> draw_budget(const Capture& capture);
    void draw_hitch_steps(const Capture& capture);
    Requests draw_toolbar(const Capture& capture);
    void draw_cost(const Capture& capture) const;
    void place_window();
    void record_placement();
    void draw_tabs(const View& view, float footer_height);

    Box box_{};                         // where it was last drawn
    std::array<float, 3> placed_for_{}; // the screen's width and height, and the font's size
    Refresh refresh_;
    NameColours colours_;
    Selection selection_;
    Selection figures_selection_; // that figures_ are for
    FrameFigures figures_{};
    bool frozen_ = false;
    bool freeze_on_hitch_ = false;
    std::uint64_t hitches_seen_ = 0;
    std::array<char, 12> budget_text_{};
    bool editing_budget_ = false;
    HistoryChart history_;
    Tabs tabs_;
};

} // namespace perfring::detail
