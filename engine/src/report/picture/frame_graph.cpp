#include "report/picture/run_picture.hpp"

#include "base/arithmetic.hpp"
#include "report/chart.hpp"
#include "report/games_heap.hpp"
#include "report/picture/graph_row.hpp"
#include "report/picture/spike_labels.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace perfring::detail {
namespace {

constexpr float GAP_BETWEEN_ROWS = 30;

std::uint64_t height_ns(const GraphBar& bar) noexcept {
    return bar.status == FrameStatus::pause ? 0 : bar.frame_ns;
}

double played_ms(std::span<const GraphBar> bars) noexcept {
    double ms = 0;
    for (const GraphBar& bar : bars) {
        ms += to_ms(bar.width_ns);
    }
    return ms;
}

/// One row. If the last frames would be a sliver of that, they get a second row, at its right.
std::vector<GraphRow> rows_for(const Area& area, const PictureSubject& subject) {
    const Capture& capture = subject.capture;
    std::vector<GraphBar> earlier =
        subject.is_whole_run ? earlier_bars(capture) : std::vector<GraphBar>();
    std::vector<GraphBar> recent;
    add_frame_bars(recent, subject.frames, capture.details().sampled);
    std::vector<GraphRow> rows;
    if (played_ms(earlier) <= 9 * played_ms(recent)) {
        recent.insert(recent.begin(), earlier.begin(), earlier.end());
        rows.emplace_back(area, std::move(recent));
        return rows;
    }
    const float split = std::round(area.left + area.width() * 0.55F);
    rows.emplace_back(Area{area.left, area.top, split - GAP_BETWEEN_ROWS, area.bottom},
                      std::move(earlier));
    rows.emplace_back(Area{split, area.top, area.right, area.bottom}, std::move(recent));
    return rows;
}

/// The layout that the layers of one frame graph share. The draw functions are called from the
/// back layer to the front. The subject must have at least one frame.
class FrameGraph {
public:
    FrameGraph(Drawing& drawing, const Area& area, const PictureSubject& subject);

    void draw_axes();
    void draw_bars();
    void draw_hitches();
    void draw_budget();
    void draw_labels();
    void draw_heap(const Area& strip);

private:
    [[nodiscard]] float y_of(std::uint64_t ns) const noexcept {
        return area_.bottom -
               static_cast<float>(std::min(to_ms(ns) / top_ms_, 1.0)) * area_.height();
    }
    [[nodiscard]] float x_of(const Hitch& hitch) const noexcept {
        return (hitch.frame < subject_.frames.front().frame ? rows_.front() : rows_.back())
            .x_of(hitch);
    }
    [[nodiscard]] SpikeLabels::Label label_at(float x, std::uint64_t ns) const;
    void draw_marks_and_pauses();
    /// Fills it, and keeps labels off it.
    void fill_bar(const Area& bar, Rgb colour);

    Drawing& drawing_;
    const PictureSubject& subject_;
    Area area_;
    std::vector<GraphRow> rows_;
    double top_ms_ = 1;
    SpikeLabels labels_;
    std::vector<std::pair<std::uint64_t, float>>
        clipped_; // the time and x of bars that are too tall
    std::vector<float> pauses_;
};

FrameGraph::FrameGraph(Drawing& drawing, const Area& area, const PictureSubject& subject)
    : drawing_(drawing), subject_(subject), area_(area), rows_(rows_for(area, subject)),
      labels_(drawing, area) {
    std::uint64_t worst_ns = 0;
    for (const Hitch* const hitch : subject.hitches) {
        worst_ns = std::max(worst_ns, hitch->frame_ns);
    }
    for (const GraphRow& row : rows_) {
        worst_ns = std::max(worst_ns, height_ns(std::ranges::max(row.bars(), {}, height_ns)));
    }
    const auto [lowest_ms, highest_ms, headroom] = graph_limits(subject.capture);
    top_ms_ = round_up_nicely(std::clamp(to_ms(worst_ns) * headroom, lowest_ms, highest_ms));
}

void FrameGraph::draw_axes() {
    const bool in_seconds = top_ms_ > 2000;
    draw_levels(drawing_, area_, in_seconds ? top_ms_ / 1000 : top_ms_, in_seconds ? " s" : " ms");
    if (rows_.size() > 1) {
        const float split = rows_.back().area().left;
        drawing_.fill({split - GAP_BETWEEN_ROWS, area_.top, split, area_.bottom + 2}, SURFACE);
        rows_.front().draw_times(drawing_, split - 50);
    }
    rows_.back().draw_times(drawing_, area_.right + 40);
}

void FrameGraph::fill_bar(const Area& bar, Rgb colour) {
    drawing_.fill(bar, colour);
    labels_.keep_clear(bar);
}

void FrameGraph::draw_bars() {
    for (const GraphRow& row : rows_) {
        const bool has_gaps = static_cast<float>(row.bars().size()) * 8 < row.area().width();
        row.each_shown(height_ns, [&](const GraphBar& bar, float left, float right) {
            if (height_ns(bar) != 0) {
                fill_bar({left, y_of(bar.frame_ns),
                          right - (has_gaps && bar.record != nullptr ? 2.0F : 0.0F), area_.bottom},
                         status_colour(bar.status));
            }
            if (bar.status != FrameStatus::hitch && to_ms(height_ns(bar)) > top_ms_) {
                clipped_.emplace_back(bar.frame_ns, (left + right) / 2);
            }
        });
    }
    draw_marks_and_pauses();
}

void FrameGraph::draw_marks_and_pauses() {
    const GraphRow& row = rows_.back();
    float last_mark = 0;
    for (std::size_t index = 0; index < row.bars().size(); ++index) {
        const GraphBar& bar = row.bars()[index];
        const float x = row.left_of(index);
        if (bar.record != nullptr && !bar.record->marks.empty() && x > last_mark + 3) {
            drawing_.fill({x, area_.bottom + 2, x + 3, area_.bottom + 12}, ACCENT);
            last_mark = x;
        }
        if (bar.status == FrameStatus::pause && (pauses_.empty() || x > pauses_.back() + 3)) {
            const Area line{x - 1, area_.top, x + 1, area_.bottom};
            drawing_.dashes(line, LABEL);
            labels_.keep_clear(line);
            pauses_.push_back(x);
        }
    }
    if (last_mark != 0) {
        drawing_.text(area_.right + 50, area_.bottom + 34, SMALL_TEXT, ACCENT, "marks");
    }
}

void FrameGraph::draw_hitches() {
    struct Spike {
        float x = 0;
        const Hitch* hitch = nullptr;
    };
    // Hitches are widened to three columns, so that they still show in a picture of half the size.
    std::map<int, Spike> widened;
    for (const Hitch* const hitch : subject_.hitches) {
        const float x = x_of(*hitch);
        Spike& spike = widened[static_cast<int>(x / 3)];
        spike = spike.hitch == nullptr || hitch->frame_ns > spike.hitch->frame_ns ? Spike{x, hitch}
                                                                                  : spike;
    }
    for (const auto& [column, spike] : widened) {
        const std::uint64_t ns = spike.hitch->frame_ns;
        // Close neighbours would merge into a block, so only one that is clearly taller is widened.
        const bool stands_out =
            std::none_of(widened.lower_bound(column - 3), widened.upper_bound(column + 3),
                         [&, own = spike.hitch](const auto& other) {
                             return other.second.hitch != own &&
                                    to_ms(other.second.hitch->frame_ns) * 1.1 > to_ms(ns);
                         });
        const float half = stands_out ? 1.5F : 0;
        if (stands_out || spike.hitch->frame < subject_.frames.front().frame) {
            fill_bar({spike.x - half, y_of(ns), spike.x + half, area_.bottom}, HITCH);
        }
        if (stands_out) {
            drawing_.triangle(spike.x, y_of(ns) - 3, HITCH);
            labels_.keep_clear(drawing_.shapes.back().area);
        }
        if (to_ms(ns) > top_ms_ && std::ranges::count(subject_.numbered, spike.hitch) == 0) {
            clipped_.emplace_back(ns, spike.x);
        }
    }
}

void FrameGraph::draw_budget() {
    // The line steps where a section or the game changed the budget.
    Area dash{area_.left, 0, area_.left, 0};
    const auto draw_to = [&](float right) {
        dash.right = right;
        drawing_.fill(dash, SURFACE, 0.6F);
        drawing_.dashes(dash, TEXT);
        labels_.keep_clear(dash);
        dash.left = right;
    };
    rows_.back().each_shown(height_ns, [&](const GraphBar& bar, float left, float) {
        const float y =
            y_of((bar.record != nullptr ? *bar.record : subject_.frames.front()).budget_ns);
        if (dash.top != 0 && std::abs(y - 1 - dash.top) > 3 && left - dash.left > 18) {
            draw_to(left);
        }
        dash.top = y - 1;
        dash.bottom = y + 1;
    });
    draw_to(area_.right);
    const std::uint64_t budget_ns = subject_.frames.back().budget_ns;
    const float y = std::clamp(y_of(budget_ns), area_.top + 20, area_.bottom - 20);
    drawing_.text(area_.right + 12, y - 4, SMALL_TEXT, LABEL, "budget");
    drawing_.text(area_.right + 12, y + 19, SMALL_TEXT, TEXT, exact_duration_text(budget_ns));
}

SpikeLabels::Label FrameGraph::label_at(float x, std::uint64_t ns) const {
    // The tip is that of the triangle over a hitch's bar.
    return {.x = x,
            .y = y_of(ns) - 14,
            .text = std::string(ns < 10 * NS_PER_SECOND ? ms_text(ns) : duration_text(ns))};
}

void FrameGraph::draw_labels() {
    for (const Hitch* const hitch : subject_.numbered) {
        labels_.reserve_above(label_at(x_of(*hitch), hitch->frame_ns));
    }
    for (std::size_t number = 1; const Hitch* const hitch : subject_.numbered) {
        SpikeLabels::Label label = label_at(x_of(*hitch), hitch->frame_ns);
        label.number = number++;
        if (hitch->suspect_path != 0) {
            label.more = drawing_.typeface.within(
                Line(' ', Printable{suspect_name(subject_.capture, *hitch)}), SMALL_TEXT, 240);
        }
        labels_.place(label);
    }
    for (const float x : pauses_) {
        labels_.place({.x = x, .y = area_.top + 15, .text = "pause"});
    }
    std::ranges::sort(clipped_, std::greater{});
    for (const auto& [ns, x] : clipped_) {
        labels_.place(label_at(x, ns));
    }
}

void FrameGraph::draw_heap(const Area& strip) {
    const auto bytes_of = [](const GraphBar& bar) {
        return bar.record != nullptr && bar.record->heap ? games_bytes(*bar.record->heap) : 0;
    };
    const GraphRow& row = rows_.back();
    const std::uint64_t most = bytes_of(std::ranges::max(row.bars(), {}, bytes_of));
    if (most == 0) {
        return;
    }
    const float start = row.left_of(row.bars().size() - subject_.frames.size());
    drawing_.fill({start, strip.top, strip.right, strip.bottom}, RAISED);
    row.each_shown(bytes_of, [&](const GraphBar& bar, float left, float right) {
        const auto share =
            static_cast<float>(static_cast<double>(bytes_of(bar)) / static_cast<double>(most));
        if (share > 0) {
            drawing_.fill({left, strip.bottom - share * strip.height(), right, strip.bottom},
                          SELECTED);
        }
    });
    drawing_.text(start - 10, strip.bottom - 12, SMALL_TEXT, LABEL, "heap", Anchor::end);
    drawing_.text_within(strip.right + 12, strip.top + 12, SMALL_TEXT, LABEL, Word(Bytes{most}),
                         116);
    drawing_.text(strip.right + 12, strip.bottom + 2, SMALL_TEXT, LABEL, "0");
}

} // namespace

void draw_frame_graph(Drawing& drawing, const Area& graph, const Area& strip,
                      const PictureSubject& subject) {
    if (subject.frames.empty()) {
        drawing.text(graph.left, graph.top + 30, SMALL_TEXT, LABEL, "There are no frames to draw.");
        return;
    }
    FrameGraph frames(drawing, graph, subject);
    frames.draw_axes();
    frames.draw_bars();
    frames.draw_hitches();
    frames.draw_budget();
    frames.draw_labels();
    frames.draw_heap(strip);
}

} // namespace perfring::detail
