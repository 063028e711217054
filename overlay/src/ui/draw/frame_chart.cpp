#include "ui/draw/frame_chart.hpp"

#include "base/arithmetic.hpp"
#include "report/words.hpp"
#include "ui/draw/widgets.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace perfring::detail {
namespace {

/// The first of 1, 2, 5, 10, 15 and 30 seconds, the same in minutes, and 1, 2, 4... hours that is
/// at least `least_ns`.
std::uint64_t clock_step_ns(std::uint64_t least_ns) noexcept {
    for (const std::uint64_t unit_ns : {NS_PER_SECOND, 60 * NS_PER_SECOND}) {
        for (const std::uint64_t count : {1U, 2U, 5U, 10U, 15U, 30U}) {
            if (count * unit_ns >= least_ns) {
                return count * unit_ns;
            }
        }
    }
    constexpr std::uint64_t HOUR_NS = 3600 * NS_PER_SECOND;
    return std::bit_ceil(least_ns / HOUR_NS + 1) * HOUR_NS;
}

} // namespace

FrameChart::FrameChart(const Canvas& canvas, const Box& box, std::span<const FrameRecord> frames,
                       std::size_t places, double top) noexcept
    : canvas_(canvas), box_(box), frames_(frames), columns_(frames.size(), places, box.width()),
      top_(top) {}

float FrameChart::y_of(double value) const noexcept {
    const auto share = static_cast<float>(std::clamp(value / top_, 0.0, 1.0));
    return std::round(box_.bottom - share * box_.height());
}

Box FrameChart::column_box(std::size_t column) const noexcept {
    return {box_.left + columns_.left(column), box_.top, box_.left + columns_.left(column + 1),
            box_.bottom};
}

const FrameRecord* FrameChart::slowest(std::size_t column) const noexcept {
    const std::optional<std::size_t> index =
        columns_.tallest(column, [&](std::size_t item) { return frames_[item].times.frame_ns; });
    return index ? &frames_[*index] : nullptr;
}

void FrameChart::draw_time_axis(float top) const {
    if (frames_.empty()) {
        return;
    }
    const float left = column_box(columns_.column_of(0)).left;
    const float label_width = text_width(clock_text(frames_.back().start_ns)) + em(1.5F);
    const auto labels =
        static_cast<std::uint64_t>(std::max((box_.right - left) / label_width / 1.5F, 1.0F));
    const std::uint64_t step_ns =
        clock_step_ns(excess(frames_.back().start_ns, frames_.front().start_ns) / labels);
    float free_from = left;
    // Frames differ in length, so a tick is at the first frame that began after its time.
    std::uint64_t next_tick = (frames_.front().start_ns + step_ns - 1) / step_ns;
    for (std::size_t item = 0; item < frames_.size(); ++item) {
        const std::uint64_t start_ns = frames_[item].start_ns;
        if (start_ns / step_ns < next_tick) {
            continue;
        }
        next_tick = start_ns / step_ns + 1;
        const float x = column_box(columns_.column_of(item)).left;
        const Word label = clock_text(start_ns);
        if (x >= free_from && x + em(0.3F) + text_width(label) <= box_.right) {
            canvas_.fill({x, top + em(0.1F), x + 1, top + em(0.9F)}, SELECTED);
            free_from = canvas_.text({x + em(0.3F), top}, LABEL, label) + em(1);
        }
    }
}

void FrameChart::draw_by_status() const {
    BarRow bars(canvas_);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const FrameRecord* const frame = slowest(column);
        Box bar = column_box(column);
        if (frame != nullptr && frame->status == FrameStatus::pause) {
            canvas_.hatch(bar, LABEL);
        } else if (frame != nullptr && frame->times.frame_ns != 0) {
            bar.top = std::min(y_of(to_ms(frame->times.frame_ns)), bar.bottom - 1);
            bars.add(bar, status_colour(frame->status));
        }
    }
    bars.finish();
}

void FrameChart::draw_budget(std::string_view label) const {
    if (!frames_.empty()) {
        const float y = y_of(to_ms(frames_.back().budget_ns));
        canvas_.fill({box_.left, y, box_.right, y + 1}, SURFACE, 0.5F);
        canvas_.dashes({box_.left, y}, {box_.right, y}, TEXT);
        canvas_.text({box_.right + em(0.35F), y - em(0.5F)}, LABEL, label);
    }
}

void FrameChart::draw_outliers() const {
    float free_from = box_.left - em(1);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const FrameRecord* const frame = slowest(column);
        if (frame == nullptr) {
            continue;
        }
        const Box bar = column_box(column);
        const double ms = to_ms(frame->times.frame_ns);
        const float x = (bar.left + bar.right) / 2;
        const bool pause = frame->status == FrameStatus::pause;
        const bool on_a_value = y_of(ms) < box_.top + em(0.5F) && x - em(0.3F) < free_from;
        if (frame->status == FrameStatus::hitch && !on_a_value) {
            canvas_.triangle({x, y_of(ms) - 2}, HITCH);
        }
        if (ms <= top_ && !pause) {
            continue;
        }
        // Where labels would overlap, only the highest bar gets one.
        const std::uint64_t ns = frame->times.frame_ns;
        bool is_highest = !on_a_value;
        for (std::size_t next = column + 1;
             is_highest && next < columns_.size() && column_box(next).left < x + em(2.5F); ++next) {
            const FrameRecord* const other = slowest(next);
            is_highest = other == nullptr || other->times.frame_ns <= ns;
        }
        if (is_highest) {
            const Word text = pause ? Word("pause") : Word(Ms{ns, 0});
            free_from = canvas_.text({x + em(0.4F), box_.top - em(1.05F)}, TEXT, text);
        }
    }
}

double wanted_top_ms(const FrameRecord& newest) noexcept {
    return std::max(2.35 * to_ms(newest.budget_ns), 1.5 * to_ms(newest.typical_ns));
}

void SeriesChart::draw(std::span<const FrameRecord> frames, std::size_t places, SteadyAxis& axis,
                       float height) const {
    const Box area = take_area("##series", height);
    if (!ImGui::IsItemVisible()) {
        return;
    }
    const auto size_of = [&](std::size_t item) {
        return std::abs(value_of(frames[item], name).value_or(0));
    };
    const auto text_of = [&](double value) {
        return in_bytes ? Word(Bytes{static_cast<std::uint64_t>(value)}) : Word(Number{value});
    };
    double most = 0;
    for (std::size_t item = 0; item < frames.size(); ++item) {
        most = std::max(most, size_of(item));
    }
    const double unit =
        in_bytes && most >= 1 ? std::pow(1024, std::floor(std::log2(most) / 10)) : 1;
    const double top = axis.fit(std::min(most, 1e300) / unit * 1.05) * unit;

    const Canvas canvas;
    const Box box{area.left, area.top + em(1.25F),
                  area.right - std::max(em(4.8F), text_width(text_of(top)) + em(0.5F)),
                  area.bottom};
    const FrameChart chart(canvas, box, frames, places, top);
    const Line title(Printable{name});
    canvas.text_within({area.left, area.top}, area.width(), LABEL, title);
    if (text_width(title) > area.width() && ImGui::IsItemHovered() &&
        ImGui::GetMousePos().y < box.top) {
        show_tooltip(title);
    }
    canvas.fill(box, RAISED);
    canvas.text({box.right + em(0.35F), box.top - em(0.2F)}, LABEL, text_of(top));
    canvas.text({box.right + em(0.35F), box.bottom - em(0.9F)}, LABEL, "0");
    const std::size_t pointed = chart.columns().column_at(ImGui::GetMousePos().x - box.left);
    BarRow bars(canvas);
    for (std::size_t column = 0; column < chart.columns().size(); ++column) {
        const std::optional<std::size_t> item = chart.columns().tallest(column, size_of);
        const std::optional<double> value = item ? value_of(frames[*item], name) : std::nullopt;
        if (!item || !value) {
            continue;
        }
        Box bar = chart.column_box(column);
        bar.top = chart.y_of(std::abs(*value));
        // A value below zero is drawn by its size, and faint.
        bars.add(bar, *value < 0 ? SELECTED : colour);
        if (column == pointed && ImGui::IsItemHovered() && ImGui::GetMousePos().y >= box.top) {
            show_tooltip(Line("Frame ", frames[*item].frame, ": ", text_of(*value).view()));
        }
    }
    bars.finish();
}

} // namespace perfring::detail
