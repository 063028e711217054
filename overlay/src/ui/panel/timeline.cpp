#include "ui/panel/timeline.hpp"

#include "base/arithmetic.hpp"
#include "report/chart.hpp"
#include "report/words.hpp"
#include "ui/draw/widgets.hpp"

#include <cmath>
#include <map>
#include <utility>

namespace perfring::detail {
namespace {

float row_height() noexcept {
    return em(1.25F);
}

float lane_height(std::uint32_t rows) noexcept {
    return static_cast<float>(rows) * row_height() + em(0.3F);
}

} // namespace

void Timeline::load(const View& view, const FrameRecord& frame, std::uint32_t suspect_path) {
    std::map<std::uint32_t, Lane> by_thread;
    for (const SpanEvent span : frame.spans) {
        Lane& lane = by_thread[span.thread];
        if (lane.bars.empty()) {
            lane.name = Line(Printable{span.thread_name});
        }
        lane.bars.push_back({to_ms(span.start_ns), to_ms(span.start_ns + span.ns), span.name,
                             span.depth, span.path, view.colours.of_path(span.path),
                             span.kind == SpanKind::wait, span.began_earlier || span.ends_later});
    }
    lanes_.clear();
    for (auto& [thread, lane] : by_thread) {
        lanes_.push_back(std::move(lane));
    }
    // After the frame thread comes the suspect's, so that it is in view. The rest go by name, since
    // threads are numbered in whatever order they first record.
    std::ranges::stable_sort(
        lanes_.begin() + (by_thread.contains(0) ? 1 : 0), lanes_.end(), {}, [&](const Lane& lane) {
            return std::pair(std::ranges::count(lane.bars, suspect_path, &Bar::path) == 0,
                             std::string_view(lane.name));
        });
    if (frame.times.gpu_ns) {
        Lane& lane = lanes_.emplace_back(Lane{"GPU"});
        for (const GpuPass& pass : frame.gpu_passes) {
            lane.bars.push_back({to_ms(pass.start_ns), to_ms(pass.start_ns) + to_ms(pass.ns),
                                 pass.name, std::min(pass.depth, 15U), 0,
                                 NameColours::nth(lane.bars.size())});
        }
        if (lane.bars.empty()) {
            lane.bars.push_back({0, to_ms(*frame.times.gpu_ns), "frame"});
        }
    }
    for (Lane& lane : lanes_) {
        lane.rows = std::ranges::max(lane.bars, {}, &Bar::depth).depth + 1;
    }
    suspect_path_ = suspect_path;
    whole_ms_ = to_ms(
        std::max({frame.times.frame_ns, frame.times.gpu_ns.value_or(0), std::uint64_t{1000}}));
    from_ms_ = 0;
    shown_ms_ = whole_ms_;
}

float Timeline::x_of(const Box& box, double ms) const noexcept {
    const double share = std::clamp((ms - from_ms_) / shown_ms_, 0.0, 1.0);
    return std::floor(box.left + static_cast<float>(share) * box.width());
}

void Timeline::handle_mouse(const Box& box) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const double share = std::clamp((io.MousePos.x - box.left) / box.width(), 0.0F, 1.0F);
        const double under_cursor = from_ms_ + share * shown_ms_;
        shown_ms_ = std::clamp(shown_ms_ * std::pow(0.75, io.MouseWheel), 0.001, whole_ms_);
        from_ms_ = under_cursor - share * shown_ms_;
    }
    if (ImGui::IsItemActive()) {
        from_ms_ -= io.MouseDelta.x / box.width() * shown_ms_;
        ImGui::SetScrollY(ImGui::GetScrollY() - io.MouseDelta.y);
    }
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0)) {
        shown_ms_ = whole_ms_;
    }
    from_ms_ = std::clamp(from_ms_, 0.0, whole_ms_ - shown_ms_);
}

void Timeline::draw_axis(const Canvas& canvas, const Box& box, const FrameRecord& frame) const {
    const double step = tick_step(shown_ms_ * em(6.5F) / box.width());
    const int decimals = static_cast<int>(std::max(0.0, std::ceil(-std::log10(step) - 0.01)));
    for (auto tick = static_cast<std::int64_t>(std::ceil(from_ms_ / step));
         static_cast<double>(tick) * step <= from_ms_ + shown_ms_; ++tick) {
        const double ms = static_cast<double>(tick) * step;
        const float x = x_of(box, ms);
        const Word label(Fixed{ms, decimals}, " ms");
        canvas.fill({x, box.top, x + 1, box.bottom}, GRID);
        if (x + em(0.3F) + text_width(label) < box.right) {
            canvas.text({x + em(0.3F), box.top}, LABEL, label);
        }
    }
    for (const Mark& mark : frame.marks) {
        const float x = x_of(box, to_ms(mark.at_ns));
        canvas.fill({x, box.top + em(0.7F), x + 2, box.top + em(1.2F)}, TEXT);
    }
}

const Timeline::Bar* Timeline::draw_lane(const Canvas& canvas, const Box& box,
                                         const Lane& lane) const {
    const Bar* pointed = nullptr;
    std::vector<float> drawn_to(lane.rows, -1);
    for (const Bar& bar : lane.bars) {
        const float top = box.top + static_cast<float>(bar.depth) * row_height();
        Box shape{x_of(box, bar.start_ms), top, x_of(box, bar.end_ms), top + row_height() - 1};
        shape.right = std::max(shape.right - (shape.width() > 3 ? 1.0F : 0.0F), shape.left + 1);
        // Spans too small to tell apart fold into the pixel that the first of them took.
        if (bar.end_ms < from_ms_ || bar.start_ms > from_ms_ + shown_ms_ ||
            shape.right <= drawn_to[bar.depth]) {
            continue;
        }
        drawn_to[bar.depth] = shape.right;
        const bool suspect = suspect_path_ != 0 && bar.path == suspect_path_;
        if (bar.hollow) {
            canvas.fill(shape, SURFACE);
            canvas.outline(shape, suspect ? HITCH : IN_BUDGET);
        } else {
            canvas.fill(shape, suspect ? HITCH : bar.colour);
        }
        if (shape.width() > em(2.2F)) {
            Line label(Printable{bar.name});
            const Word time(' ', Fixed{bar.end_ms - bar.start_ms}, " ms");
            const float room = shape.width() - em(0.5F);
            label << (text_width(label) + text_width(time) <= room ? time.view() : "");
            canvas.text_within({shape.left + em(0.25F), top + em(0.07F)}, room,
                               bar.hollow ? LABEL : SURFACE, label);
        }
        pointed = shape.contains(ImGui::GetMousePos()) ? &bar : pointed;
    }
    return pointed;
}

void Timeline::describe(const View& view, const FrameRecord& frame, const Bar& bar) {
    Line text(bar.path != 0 ? view.path_row(bar.path).tooltip
                            : std::string(Line(Printable{bar.name})),
              '\n', Fixed{bar.end_ms - bar.start_ms, 3}, " ms",
              bar.clipped ? " of a span that crosses the frame's edge" : "");
    const auto time = std::ranges::find(frame.paths, bar.path, &PathTime::path);
    if (time != frame.paths.end()) {
        text << "\nAll of its calls: total " << Ms{time->total_ns, 3} << " ms, self "
             << Ms{time->self_ns, 3} << " ms, " << Count{time->calls, "call", "calls"};
    }
    show_tooltip(text);
}

void Timeline::draw(const View& view, const FrameRecord& frame, float most_height) {
    if (!frame.has_detail || lanes_.empty()) {
        const Box box = take_area("##bare", em(2));
        const float end =
            Canvas().text({box.left, box.top + em(0.5F)}, LABEL,
                          frame.has_detail ? "This frame has no spans."
                                           : "This frame gave up its spans to make room.");
        if (!frame.has_detail) {
            Canvas().hatch({end + em(1), box.top, box.right, box.bottom}, GRID);
        }
        return;
    }
    float height = em(1.3F);
    // If it must scroll, it shows whole lanes, unless even the first is too tall.
    float shown_height = most_height;
    for (const Lane& lane : lanes_) {
        height += lane_height(lane.rows);
        shown_height = height + 1 <= most_height ? height : shown_height;
    }
    // Rounding must bring neither a needless scroll bar nor the edge of the next lane.
    shown_height += shown_height >= height ? 1.0F : -1.0F;
    begin_child("timeline", {0, std::max(shown_height, 1.0F)}, ImGuiWindowFlags_NoScrollWithMouse);
    const Box area = take_area("##lanes", height);
    Box box{area.left + em(5.5F), area.top, std::max(area.right, area.left + em(6.5F)),
            area.bottom};
    handle_mouse(box);
    if (ImGui::IsItemHovered() && ImGui::GetIO().MouseWheel != 0 && view.selection.empty()) {
        // Select the frame, or a newer one would replace it and reset the zoom.
        view.selection = Selection::of_frame(frame.frame);
    }
    const Canvas canvas;
    draw_axis(canvas, box, frame);
    box.top += em(1.3F);
    const Bar* pointed = nullptr;
    for (const Lane& lane : lanes_) {
        box.bottom = box.top + lane_height(lane.rows);
        if (ImGui::IsRectVisible({area.left, box.top}, {box.right, box.bottom})) {
            canvas.text_within({area.left, box.top + em(0.07F)}, em(5.2F), LABEL, lane.name);
            if (ImGui::IsItemHovered() && text_width(lane.name) > em(5.2F) &&
                Box{area.left, box.top, box.left, box.bottom}.contains(ImGui::GetMousePos())) {
                show_tooltip(lane.name);
            }
            const Bar* const bar = draw_lane(canvas, box, lane);
            pointed = bar != nullptr ? bar : pointed;
        }
        box.top = box.bottom;
    }
    if (pointed != nullptr && ImGui::IsItemHovered() && !ImGui::IsItemActive()) {
        describe(view, frame, *pointed);
    }
    ImGui::EndChild();
}

} // namespace perfring::detail
