#include "ui/panel/tabs.hpp"

#include "base/arithmetic.hpp"
#include "report/words.hpp"

#include <ranges>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::array<Column, 5> COUNTER_COLUMNS = {
    {{"counter"}, {"last", 4}, {"min", 4, true}, {"p50", 4}, {"max", 4}}};
constexpr std::array<Column, 3> MARK_COLUMNS = {{{"mark"}, {"frame", 5.2F}, {"at", 5.2F}}};

std::optional<double> counter_value(const FrameRecord& frame, std::string_view name) {
    const auto found = std::ranges::find(frame.counters, name, &CounterValue::name);
    return found != frame.counters.end() ? std::optional(found->value) : std::nullopt;
}

} // namespace

void CountersTab::load(const View& view) {
    std::map<std::string_view, std::vector<double>> series;
    std::vector<Row> marks;
    for (const FrameRecord& frame : view.frames() | std::views::reverse) {
        for (const CounterValue& counter : frame.counters) {
            series[counter.name].push_back(counter.value);
        }
        for (const Mark& mark : frame.marks) {
            const std::uint64_t at_ns = frame.start_ns + mark.at_ns;
            marks.push_back({std::string(Line(Printable{mark.name})),
                             {{std::string(Word(frame.frame)), static_cast<double>(frame.frame)},
                              {std::string(clock_text(at_ns)), to_ms(at_ns)}}});
        }
    }
    std::vector<Row> rows;
    for (auto& [name, values] : series) {
        const double last = values.front();
        std::ranges::sort(values);
        rows.push_back({std::string(Line(Printable{name})),
                        {number_cell(last), number_cell(values.front()),
                         number_cell(values[nearest_rank(values.size(), 50) - 1]),
                         number_cell(values.back())}});
        axes_.try_emplace(name);
    }
    table_.set_rows(std::move(rows));
    marks_.set_rows(std::move(marks));
}

void CountersTab::draw(const View& view) {
    if (view.refresh) {
        load(view);
    }
    begin_child("tables", {std::min(em(34), ImGui::GetContentRegionAvail().x * 0.6F), 0});
    filter_.draw();
    table_.draw("counters", COUNTER_COLUMNS, filter_.text(),
                ImGui::GetContentRegionAvail().y * 0.55F);
    marks_.draw("marks", MARK_COLUMNS, filter_.text());
    ImGui::EndChild();

    ImGui::SameLine(0, em(1));
    begin_child("charts", {0, 0});
    if (axes_.empty()) {
        show_wrapped("No counters yet. Add one with PERFRING_COUNTER(\"draw calls\", n).", LABEL);
    }
    int id = 0;
    for (auto& [name, axis] : axes_) {
        ImGui::PushID(++id);
        if (passes_filter(name, filter_.text())) {
            SeriesChart{name, counter_value}.draw(view.capture.frames(), view.places(), axis,
                                                  em(4.4F));
        }
        ImGui::PopID();
    }
    ImGui::EndChild();
}

} // namespace perfring::detail
