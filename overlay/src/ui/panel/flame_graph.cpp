#include "ui/panel/flame_graph.hpp"

#include "base/arithmetic.hpp"
#include "report/words.hpp"
#include "ui/draw/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace perfring::detail {
namespace {

float flame_row_height() noexcept {
    return em(1.35F);
}

/// A mean of many frames can be far below a tenth of a millisecond.
Ms flame_ms(std::uint64_t ns) noexcept {
    return {ns, ns < NS_PER_MS && ns != 0 ? 2 : 1};
}

} // namespace

void FlameGraph::load(std::span<const StackNode> nodes, bool shows_typical) {
    shows_typical_ = shows_typical;
    marked_ = 0;
    bars_ = flame_bars(nodes);
}

void FlameGraph::load(const Hitch& hitch) {
    load(hitch.stack, true);
    zoom_.clear();
    row_to_reveal_ = 0;
    marked_ = bar_to_fix(bars_, hitch);
    for (const FlameBar& bar : bars_) {
        row_to_reveal_ = bar.is_blamed ? bar.row : row_to_reveal_;
    }
}

std::uint32_t FlameGraph::zoomed_bar() const noexcept {
    std::uint32_t at = 0;
    for (std::uint32_t index = 1; index < bars_.size(); ++index) {
        const FlameBar& bar = bars_[index];
        at = bar.caller == at && bar.row < zoom_.size() && bar.name == zoom_[bar.row] ? index : at;
    }
    return at;
}

void FlameGraph::zoom_to(std::uint32_t bar) {
    zoom_.clear();
    for (; bar != 0; bar = bars_[bar].caller) {
        zoom_.insert(zoom_.begin(), bars_[bar].name);
    }
}

void FlameGraph::draw_bar(const Box& box, const FlameBar& bar, bool is_marked) const {
    const Canvas canvas;
    const bool is_hollow = bar.kind == StackKind::system_call || bar.kind == StackKind::omitted;
    if (is_hollow) {
        canvas.outline(box, bar.is_blamed ? HITCH : IN_BUDGET);
    } else {
        canvas.fill(box, bar.kind == StackKind::game ? ACCENT : LABEL);
        const double grown = to_ms(excess(bar.ns, bar.typical_ns)) / std::max(to_ms(bar.ns), 1e-6);
        const float width = bar.is_blamed ? std::round(box.width() * static_cast<float>(grown)) : 0;
        // The callers of the function to fix grew only because of it, so they get just a stripe.
        const float top = bar.row < bars_[marked_].row ? box.bottom - em(0.25F) : box.top;
        canvas.fill({box.left, top, box.left + width, box.bottom}, HITCH);
    }
    if (is_marked) {
        canvas.outline(box, TEXT);
        canvas.outline({box.left + 1, box.top + 1, box.right - 1, box.bottom - 1}, TEXT);
    }
    const float room = box.width() - em(0.6F);
    if (room < em(1.6F)) {
        return;
    }
    // Each part is added only if all of it fits, so that no number is cut.
    Line label(bar.name);
    const auto add = [&](std::string_view part) {
        label << (text_width(label) + text_width(part) <= room ? part : "");
    };
    add(is_marked && !bar.place.empty() ? Line("   ", bar.place).view() : "");
    add(Word("   ", flame_ms(bar.ns), " ms"));
    if (shows_typical_ && !is_hollow && label.view().ends_with(" ms")) {
        add(Word(" (typical ", flame_ms(bar.typical_ns), ')'));
    }
    canvas.text_within({box.left + em(0.3F), box.top + em(0.12F)}, room, is_hollow ? TEXT : SURFACE,
                       label);
}

void FlameGraph::describe(const FlameBar& bar) const {
    Line text(bar.name, '\n', flame_ms(bar.ns), " ms");
    if (shows_typical_ && bar.kind != StackKind::system_call) {
        text << " (typical " << flame_ms(bar.typical_ns) << ')';
    }
    text << ", from " << Count{bar.samples, "sample", "samples"};
    for (const std::string& line :
         {bar.inside.empty() ? "" : "Most of all in " + bar.inside, bar.place, bar.address}) {
        text << (line.empty() ? "" : "\n") << line;
    }
    show_tooltip(text);
}

void FlameGraph::draw() {
    const std::uint32_t rows = std::ranges::max(bars_, {}, &FlameBar::row).row + 1;
    begin_child("flames", {0, 0});
    if (const std::optional<std::uint32_t> row = std::exchange(row_to_reveal_, std::nullopt)) {
        const float bottom = static_cast<float>(*row + 1) * flame_row_height();
        ImGui::SetScrollY(std::max(bottom - ImGui::GetWindowHeight(), 0.0F));
    }
    const Box area = take_area("##bars", static_cast<float>(rows) * flame_row_height());
    const bool is_hovered = ImGui::IsItemHovered();
    const std::uint32_t zoomed = zoomed_bar();
    const auto x_of = [&, from_ms = to_ms(bars_[zoomed].start_ns)](std::uint64_t ns) {
        const double share = (to_ms(ns) - from_ms) / std::max(to_ms(bars_[zoomed].ns), 1e-6);
        return std::floor(area.left +
                          area.width() * static_cast<float>(std::clamp(share, 0.0, 1.0)));
    };
    std::uint32_t pointed = 0;
    for (std::uint32_t index = 1; index < bars_.size(); ++index) {
        const FlameBar& bar = bars_[index];
        const float top = area.top + static_cast<float>(bar.row) * flame_row_height();
        const Box box{x_of(bar.start_ns), top, x_of(bar.start_ns + bar.ns) - 1,
                      top + flame_row_height() - 1};
        if (box.width() >= 1 && ImGui::IsRectVisible({box.left, top}, {box.right, box.bottom})) {
            draw_bar(box, bar, index == marked_);
            pointed = is_hovered && box.contains(ImGui::GetMousePos()) ? index : pointed;
        }
    }
    if (pointed != 0) {
        describe(bars_[pointed]);
    }
    if (is_hovered && ImGui::IsMouseClicked(0)) {
        zoom_to(pointed != zoomed ? pointed : 0);
    }
    ImGui::EndChild();
}

} // namespace perfring::detail
