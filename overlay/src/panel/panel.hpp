#pragma once

#include "draw/widgets.hpp"
#include "panel/budgets_tab.hpp"
#include "panel/counters_tab.hpp"
#include "panel/distribution_tab.hpp"
#include "panel/heap_tab.hpp"
#include "panel/history.hpp"
#include "panel/hitches_tab.hpp"
#include "panel/settings_tab.hpp"
#include "panel/spans_tab.hpp"
#include "panel/stats_tab.hpp"
#include "panel/view.hpp"

#include <array>
#include <climits>
#include <optional>

namespace perfring::detail {

/// One window over a Capture: is it bad, when, why, and then the detail.
class Panel {
public:
    /// What the user has just asked for.
    struct Wishes {
        std::optional<double> budget_ms{};
        bool save = false;
    };

    /// While it is, pass draw() the same capture, unchanged.
    [[nodiscard]] bool frozen() const noexcept { return frozen_ || !selection_.empty(); }
    [[nodiscard]] Corner hud_corner() const noexcept {
        return layout.corner.value_or(games_corner);
    }
    /// Back to the present.
    void resume() noexcept;
    Wishes draw(const Capture& capture);

    BudgetsTab budgets_tab;
    /// It follows the player, from the first time that the panel is drawn.
    Layout layout{};
    Corner games_corner = Corner::top_left;
    /// Without these there is no Settings tab.
    const KeyBindings* keys = nullptr;
    /// Where it was last drawn.
    Box box{};
    /// A backend that has a quicker way to fill `box` turns this off.
    bool draws_background = true;
    /// Over a file it fills the window, has this for its title, and has nothing to freeze.
    std::optional<std::string> file_title{};

private:
    void watch_for_hitch(const Capture& capture);
    std::optional<double> draw_budget(const Capture& capture);
    void draw_hitch_steps(const Capture& capture);
    Wishes draw_toolbar(const Capture& capture);
    void draw_cost(const Capture& capture) const;
    void follow_window();
    void draw_tabs(const View& view);

    Refresh refresh_;
    NameColours colours_;
    Selection selection_;
    Selection figures_selection_;
    FrameFigures figures_{};
    bool frozen_ = false;
    bool freeze_on_hitch_ = false;
    bool show_hitches_ = false;
    std::uint64_t hitches_seen_ = 0;
    unsigned last_tab_ = UINT_MAX;
    std::array<char, 12> budget_text_{};
    bool editing_budget_ = false;

    History history_;
    HitchesTab hitches_tab_;
    SpansTab spans_tab_;
    HeapTab heap_tab_;
    CountersTab counters_tab_;
    DistributionTab distribution_tab_;
    StatsTab stats_tab_;
};

} // namespace perfring::detail
