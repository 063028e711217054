// The panel's simpler tabs. Each is drawn from a View, and keeps its rows between refreshes.
#pragma once

#include <perfring/budget.hpp>

#include "ui/draw/frame_chart.hpp"
#include "ui/draw/widgets.hpp"
#include "ui/layout/layout.hpp"
#include "ui/panel/flame_graph.hpp"
#include "ui/panel/view.hpp"

#include <deque>
#include <map>

namespace perfring::detail {

/// The tab that shows the tree of spans, with rolling figures for each path.
class SpansTab {
public:
    void draw(const View& view);

private:
    void load(const View& view);

    Filter filter_;
    Table table_;
    std::size_t frames_with_spans_ = 0;
};

/// The tab that shows where the frame thread runs, by its stack samples: in a typical frame, in the
/// selected frames, or in the selected hitch.
class FunctionsTab {
public:
    void draw(const View& view);

private:
    void load(const View& view);

    std::string title_;
    std::string note_;
    FlameGraph graph_;
};

/// The tab that charts the heap over time, and lists its use by tag and by site.
class HeapTab {
public:
    /// Call it every frame, even if the tab is hidden: rates need an earlier snapshot.
    void update(const Capture& capture);
    void draw(const View& view);

private:
    /// A tag's row keeps its id, and so stays open.
    std::uint32_t id_of(TagClass tag_class, const std::string& name);
    void add_sites(std::vector<Row>& rows, const HeapSnapshot& now, const HeapDiff& diff);
    void load(const HeapSnapshot& whole);
    void draw_toolbar(const HeapSnapshot& now);

    Filter filter_;
    Table table_{2};
    SteadyAxis live_axis_;
    SteadyAxis resident_axis_;
    SteadyAxis allocs_axis_;
    std::map<std::pair<TagClass, std::string>, std::uint32_t> ids_;
    std::vector<std::string> leaks_;
    std::string totals_;
    std::string own_memory_;
    std::optional<HeapSnapshot> baseline_;
    std::deque<HeapSnapshot> recent_; // for allocations a frame
};

/// The tab that shows the game's counters, as figures and charts, and its marks.
class CountersTab {
public:
    void draw(const View& view);

private:
    void load(const View& view);

    Filter filter_;
    Table table_;
    Table marks_;
    std::map<std::string_view, SteadyAxis> axes_;
};

/// The tab that shows how frame times are spread, in the captured frames and over the whole run.
class DistributionTab {
public:
    void draw(const View& view);

private:
    static constexpr std::size_t BINS = 100;

    struct Bin {
        std::uint64_t count = 0;
        std::array<std::uint64_t, 4> by_status{};
    };

    void load(const View& view);
    void draw_histogram(const View& view, float height) const;

    Table table_;
    SteadyAxis axis_;
    double top_ms_ = 1;
    std::array<Bin, BINS + 1> bins_{}; // the last takes all that are slower
    std::string rates_;
};

/// The tab that lists the percentiles of the game's named Stats.
class StatsTab {
public:
    void draw(const View& view);

private:
    Table table_;
};

/// The tab that checks each budget against the captured frames.
class BudgetsTab {
public:
    /// Call it even while another tab is in front, for the count in its title.
    void update(const View& view);
    void draw(const View& view);

    std::vector<Budget> budgets;
    std::size_t failing = 0;

private:
    Filter filter_;
    Table table_;
};

/// A row of the list of keys: what it does, its key, and its controller chord if it can have one.
struct KeyHelp {
    std::string_view title;
    std::string_view key;
    std::string_view chord{};
};

/// The tab that sets the HUD's corner, size and form, and lists the keys.
struct SettingsTab {
    Layout& layout;
    Corner corner; ///< as it is now, whoever chose it
    std::span<const KeyHelp> keys;

    void draw(const View& view) const;
};

} // namespace perfring::detail
