#include "report/picture/run_picture.hpp"

#include "base/arithmetic.hpp"
#include "report/chart.hpp"
#include "report/figures.hpp"
#include "report/games_heap.hpp"
#include "report/picture/drawing.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace perfring::detail {
namespace {

double played_ms(const FrameRecord& frame) noexcept {
    return frame.status == FrameStatus::pause ? 0 : to_ms(frame.times.frame_ns);
}

/// A bar that may get a label.
struct Spike {
    float x = 0;
    std::uint64_t ns = 0;
    std::size_t number = 0; ///< of its badge; 0 for none
    std::string_view suspect{};
};

/// The layout that the layers of one frame graph share. The draw functions are called from the
/// back layer to the front. The capture must have at least one frame.
class FrameGraph {
public:
    FrameGraph(Drawing& drawing, const Area& area, const Capture& capture);

    void draw_axes();
    void draw_bars();
    void draw_budget();
    void draw_spikes(std::span<const Hitch* const> numbered);
    void draw_heap(const Area& strip);

private:
    [[nodiscard]] float y_of(std::uint64_t ns) const noexcept {
        return area_.bottom -
               static_cast<float>(std::min(to_ms(ns) / top_ms_, 1.0)) * area_.height();
    }
    /// None for a frame that is later than the graph.
    [[nodiscard]] std::optional<float> x_of(std::uint64_t frame) const noexcept;
    /// Each pixel column shows its largest frame by `size`. Calls `draw` once for each such frame.
    template <class Size, class Draw>
    void each_bar(Size size, Draw draw) const;
    void label(const Spike& spike);

    Drawing& drawing_;
    const Capture& capture_;
    std::span<const FrameRecord> frames_;
    Area area_;
    Area recent_; // the part for `frames_`
    double top_ms_ = 1;
    double total_ms_ = 0;
    std::vector<float> edges_; // where each frame starts, and where the last ends
    std::vector<Area> labels_;
    std::vector<Area> spikes_;
};

FrameGraph::FrameGraph(Drawing& drawing, const Area& area, const Capture& capture)
    : drawing_(drawing), capture_(capture), frames_(capture.frames()), area_(area), recent_(area) {
    double worst_ms = 0;
    for (const Hitch& hitch : capture.hitches()) {
        if (hitch.kind != HitchKind::pause) {
            worst_ms = std::max(worst_ms, to_ms(hitch.frame_ns));
            recent_.left = hitch.frame < frames_.front().frame ? area.left + 320 : recent_.left;
        }
    }
    for (const FrameRecord& frame : frames_) {
        total_ms_ += played_ms(frame);
        worst_ms = std::max(worst_ms, played_ms(frame));
    }
    const auto [lowest_ms, highest_ms, headroom] = graph_limits(capture);
    top_ms_ = round_up_nicely(std::clamp(worst_ms * headroom, lowest_ms, highest_ms));

    double at_ms = 0;
    edges_.push_back(recent_.left);
    for (const FrameRecord& frame : frames_) {
        at_ms += played_ms(frame);
        edges_.push_back(recent_.left + static_cast<float>(total_ms_ > 0 ? at_ms / total_ms_ : 0) *
                                            recent_.width());
    }
}

std::optional<float> FrameGraph::x_of(std::uint64_t frame) const noexcept {
    if (frame < frames_.front().frame) {
        const auto share = static_cast<double>(frame) / static_cast<double>(frames_.front().frame);
        return area_.left + 4 + static_cast<float>(share) * (recent_.left - area_.left - 36);
    }
    const std::size_t index = to_unsigned(
        std::ranges::lower_bound(frames_, frame, {}, &FrameRecord::frame) - frames_.begin());
    return index < frames_.size() ? std::optional((edges_[index] + edges_[index + 1]) / 2)
                                  : std::nullopt;
}

template <class Size, class Draw>
void FrameGraph::each_bar(Size size, Draw draw) const {
    std::vector<const FrameRecord*> columns(static_cast<std::size_t>(recent_.width()));
    const auto column_at = [&](float x) { return static_cast<std::size_t>(x - recent_.left); };
    for (std::size_t index = 0; index < frames_.size(); ++index) {
        const std::size_t first = std::min(column_at(edges_[index]), columns.size() - 1);
        const std::size_t end = std::clamp(column_at(edges_[index + 1]), first + 1, columns.size());
        for (const FrameRecord*& shown : std::span(columns).subspan(first, end - first)) {
            shown =
                shown == nullptr || size(frames_[index]) > size(*shown) ? &frames_[index] : shown;
        }
    }
    for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
        while (end < columns.size() && columns[end] == columns[first]) {
            ++end;
        }
        if (columns[first] != nullptr) {
            draw(*columns[first], recent_.left + static_cast<float>(first),
                 recent_.left + static_cast<float>(end));
        }
    }
}

void FrameGraph::draw_axes() {
    const bool in_seconds = top_ms_ > 2000;
    draw_levels(drawing_, area_, in_seconds ? top_ms_ / 1000 : top_ms_, in_seconds ? " s" : " ms");
    const double last_ms = std::max(to_ms(capture_.summary().frame.total_ns), total_ms_);
    const double unit_ms = total_ms_ > 600'000 ? 60'000 : (last_ms > 1000 ? 1000 : 1);
    draw_ticks(drawing_, recent_, (last_ms - total_ms_) / unit_ms, last_ms / unit_ms,
               unit_ms == 1 ? " ms" : (unit_ms == 1000 ? " s" : " min"));
    if (recent_.left > area_.left) {
        drawing_.fill({area_.left, area_.top, recent_.left - 24, area_.bottom}, LABEL, 0.07F);
        drawing_.fill({recent_.left - 24, area_.top, recent_.left, area_.bottom + 2}, SURFACE);
        drawing_.text(area_.left, area_.bottom + 34, SMALL_TEXT, LABEL, "earlier: hitches only");
    }
}

void FrameGraph::draw_bars() {
    const bool has_gaps = static_cast<float>(frames_.size()) * 8 < recent_.width();
    each_bar(played_ms, [&](const FrameRecord& frame, float left, float right) {
        if (frame.status != FrameStatus::pause) {
            drawing_.fill(
                {left, y_of(frame.times.frame_ns), right - (has_gaps ? 2.0F : 0.0F), area_.bottom},
                status_colour(frame.status));
        }
    });
    float free_from = 0;
    float last_mark = 0;
    for (std::size_t index = 0; index < frames_.size(); ++index) {
        const float x = edges_[index];
        if (!frames_[index].marks.empty() && x > last_mark + 3) {
            drawing_.fill({x, area_.bottom + 2, x + 3, area_.bottom + 14}, ACCENT);
            last_mark = x;
        }
        if (frames_[index].status == FrameStatus::pause && x > free_from) {
            drawing_.dashes({x - 1, area_.top, x + 1, area_.bottom}, LABEL);
            free_from = drawing_.text(x + 6, area_.top + 20, SMALL_TEXT, LABEL, "pause");
            labels_.push_back(drawing_.shapes.back().area);
        }
    }
    if (last_mark != 0) {
        drawing_.text(area_.right + 40, area_.bottom + 34, SMALL_TEXT, ACCENT, "marks");
    }
}

void FrameGraph::draw_budget() {
    // The line steps where a section or the game changed the budget.
    Area dash{area_.left, 0, area_.left, 0};
    const auto draw_to = [&](float right) {
        dash.right = right;
        drawing_.fill(dash, SURFACE, 0.6F);
        drawing_.dashes(dash, TEXT);
        dash.left = right;
    };
    each_bar(played_ms, [&](const FrameRecord& frame, float left, float) {
        const float y = y_of(frame.budget_ns);
        if (dash.top != 0 && std::abs(y - 1 - dash.top) > 3 && left - dash.left > 18) {
            draw_to(left);
        }
        dash.top = y - 1;
        dash.bottom = y + 1;
    });
    draw_to(area_.right);
    const float y = std::clamp(y_of(frames_.back().budget_ns), area_.top + 20, area_.bottom - 20);
    drawing_.text(area_.right + 12, y - 4, SMALL_TEXT, LABEL, "budget");
    drawing_.text(area_.right + 12, y + 19, SMALL_TEXT, TEXT,
                  Word(Ms{frames_.back().budget_ns}, " ms"));
}

void FrameGraph::label(const Spike& spike) {
    const Line name(" ", Printable{spike.suspect});
    const std::string text =
        std::string(spike.ns < 10 * NS_PER_SECOND ? ms_text(spike.ns) : duration_text(spike.ns)) +
        (spike.suspect.empty() ? "" : drawing_.typeface.within(name, SMALL_TEXT, 240));
    const float indent = spike.number != 0 ? 36 : 4;
    const float width = indent + drawing_.typeface.width(text, SMALL_TEXT) + 4;
    // Try beside the spike's tip, and then rows further away. Cover other spikes only if need be.
    constexpr std::array<float, 5> ROWS = {0, -1, 1, 2, 3};
    for (std::size_t attempt = 0; attempt < (spike.number != 0 ? 14U : 2U); ++attempt) {
        const bool may_cover = attempt >= 4 || spike.number == 0;
        const float row = ROWS[(attempt >= 4 ? attempt - 4 : attempt) / 2];
        const float left = attempt % 2 == 0 ? spike.x + 9 : spike.x - 9 - width;
        const float top = std::min(y_of(spike.ns), area_.bottom - 100) - 30 + 30 * row;
        const Area place{left, top, left + width, top + 30};
        const auto is_hit = [&](const Area& other) { return other.overlaps(place); };
        if (place.left >= area_.left && place.right <= area_.right + 8 &&
            place.top >= area_.top - 32 && std::ranges::none_of(labels_, is_hit) &&
            (may_cover || std::ranges::none_of(spikes_, is_hit))) {
            labels_.push_back(place);
            drawing_.fill(place, SURFACE, 0.85F);
            if (spike.number != 0) {
                drawing_.badge(left + 16, top + 15, spike.number);
            }
            drawing_.text(left + indent, top + 22, SMALL_TEXT, TEXT, text);
            return;
        }
    }
}

void FrameGraph::draw_spikes(std::span<const Hitch* const> numbered) {
    // Hitches are widened to three pixels, so that they still show in a picture of half the size.
    std::map<int, Spike> widened;
    for (const Hitch& hitch : capture_.hitches()) {
        if (const std::optional<float> x = x_of(hitch.frame); x && hitch.kind != HitchKind::pause) {
            Spike& spike = widened[static_cast<int>(*x / 3)];
            spike = hitch.frame_ns > spike.ns ? Spike{*x, hitch.frame_ns} : spike;
        }
    }
    std::vector<Spike> clipped;
    for (const auto& [column, spike] : widened) {
        // Close neighbours would merge into a block, so only one that is clearly taller is widened.
        const bool stands_out = std::none_of(
            widened.lower_bound(column - 3), widened.upper_bound(column + 3),
            [&, &own = spike](const auto& other) {
                return &other.second != &own && to_ms(other.second.ns) * 1.1 > to_ms(own.ns);
            });
        const float half = stands_out ? 1.5F : 0;
        if (stands_out || spike.x < recent_.left) {
            drawing_.fill({spike.x - half, y_of(spike.ns), spike.x + half, area_.bottom}, HITCH);
        }
        if (stands_out) {
            drawing_.triangle(spike.x, y_of(spike.ns) - 3, HITCH);
        }
        spikes_.push_back({spike.x - 7, y_of(spike.ns) - 13, spike.x + 7, area_.bottom});
        clipped.push_back(spike);
    }
    draw_budget();
    each_bar(played_ms, [&](const FrameRecord& frame, float left, float right) {
        if (frame.status == FrameStatus::expected_slow ||
            frame.status == FrameStatus::over_budget) {
            clipped.push_back({(left + right) / 2, frame.times.frame_ns});
        }
    });
    for (std::size_t index = 0; index < numbered.size(); ++index) {
        const Hitch& hitch = *numbered[index];
        if (const std::optional<float> x = x_of(hitch.frame)) {
            label({*x, hitch.frame_ns, index + 1,
                   hitch.suspect_path != 0 ? suspect_name(capture_, hitch) : ""});
            std::erase_if(clipped, [&](const Spike& spike) { return spike.x == *x; });
        }
    }
    std::erase_if(clipped, [&](const Spike& spike) { return to_ms(spike.ns) <= top_ms_; });
    std::ranges::stable_sort(clipped, std::greater{}, &Spike::ns);
    for (const Spike& spike : clipped) {
        label(spike);
    }
}

void FrameGraph::draw_heap(const Area& strip) {
    const auto bytes_of = [](const FrameRecord& frame) {
        return frame.heap ? games_bytes(*frame.heap) : 0;
    };
    const std::uint64_t most = bytes_of(std::ranges::max(frames_, {}, bytes_of));
    if (most == 0) {
        return;
    }
    drawing_.fill({recent_.left, strip.top, recent_.right, strip.bottom}, RAISED);
    each_bar(bytes_of, [&](const FrameRecord& frame, float left, float right) {
        const auto share =
            static_cast<float>(static_cast<double>(bytes_of(frame)) / static_cast<double>(most));
        drawing_.fill({left, strip.bottom - share * strip.height(), right, strip.bottom}, SELECTED);
    });
    drawing_.text(recent_.left - 10, strip.bottom - 12, SMALL_TEXT, LABEL, "heap", Anchor::end);
    drawing_.text_within(strip.right + 12, strip.top + 12, SMALL_TEXT, LABEL, Word(Bytes{most}),
                         116);
    drawing_.text(strip.right + 12, strip.bottom + 2, SMALL_TEXT, LABEL, "0");
}

} // namespace

void draw_frame_graph(Drawing& drawing, const Area& graph, const Area& strip,
                      const Capture& capture, std::span<const Hitch* const> numbered) {
    if (capture.frames().empty()) {
        drawing.text(graph.left, graph.top + 30, SMALL_TEXT, LABEL, "There are no frames to draw.");
        return;
    }
    FrameGraph frames(drawing, graph, capture);
    frames.draw_axes();
    frames.draw_bars();
    frames.draw_spikes(numbered);
    frames.draw_heap(strip);
}

} // namespace perfring::detail
