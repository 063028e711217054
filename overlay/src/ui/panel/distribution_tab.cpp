#include "ui/panel/tabs.hpp"

#include "base/arithmetic.hpp"
#include "report/smoothness.hpp"

#include <cmath>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::array<Column, 8> SECTION_COLUMNS = {{{"time"},
                                                    {"frames", 4.5F, true},
                                                    {"p50 ms", 4},
                                                    {"p95 ms", 4},
                                                    {"p99 ms", 4},
                                                    {"max ms", 4},
                                                    {"over budget", 6.5F},
                                                    {"stutter ms/s", 6.5F}}};

Row stats_row(std::string_view name, const TimeStats& stats,
              std::optional<std::uint64_t> over_budget = {}, const Stutter& stutter = {}) {
    const std::optional<double> ms_per_s = stutter.ms_per_s();
    return {std::string(Line(name, stats.exact ? "" : " (within 0.8%)")),
            {number_cell(static_cast<double>(stats.count)), ms_cell(stats.p50_ns, 1),
             ms_cell(stats.p95_ns, 1), ms_cell(stats.p99_ns, 1), ms_cell(stats.max_ns, 1),
             over_budget ? number_cell(static_cast<double>(*over_budget)) : Cell{},
             ms_per_s ? Cell{stutter_number(stutter).c_str(), *ms_per_s, stutter_colour(stutter)}
                      : Cell{}}};
}

} // namespace

void DistributionTab::load(const View& view) {
    const std::span<const FrameRecord> frames = view.frames();
    bins_ = {};
    if (!frames.empty()) {
        top_ms_ = axis_.fit(wanted_top_ms(frames.back()));
    }
    for (const FrameRecord& frame : frames) {
        if (frame.status != FrameStatus::pause) {
            const double place =
                std::min<double>(to_ms(frame.times.frame_ns) / top_ms_ * BINS, BINS);
            Bin& bin = bins_[static_cast<std::size_t>(place)];
            ++bin.count;
            ++bin.by_status[static_cast<std::size_t>(frame.status)];
        }
    }

    const FrameFigures figures = frame_figures(frames);
    const RunSummary& run = view.capture.summary();
    const std::string_view stretch = view.selection.is_range() ? "Selected: " : "Recent: ";
    Line rates;
    write_rates(rates, figures.frame);
    rates_ = rates;
    std::vector<Row> rows = {stats_row(Word(stretch, "frame"), figures.frame, figures.over_budget),
                             stats_row(Word(stretch, "busy"), figures.busy),
                             stats_row(Word(stretch, "GPU"), figures.gpu),
                             stats_row("Whole run: frame", run.frame, run.over_budget, run.stutter),
                             stats_row("Whole run: busy", run.busy),
                             stats_row("Whole run: GPU", run.gpu)};
    for (const SectionSummary& section : run.sections) {
        if (run.sections.size() > 1 && section.frame.count != 0) {
            rows.push_back(stats_row(Line("Section ", Printable{section_name(section)},
                                          section.expect_slow ? ", expected to be slow" : ""),
                                     section.frame, section.over_budget, section.stutter));
        }
    }
    table_.set_rows(std::move(rows));
}

void DistributionTab::draw_histogram(const View& view, float height) const {
    const Canvas canvas;
    const Box area = take_area("##histogram", height);
    const Box box{area.left + em(3.5F), area.top + em(1.4F), area.right - em(2.5F),
                  area.bottom - em(1.3F)};
    const float bin_width = box.width() / BINS;
    const auto x_of = [&](double ms) {
        return std::floor(box.left + static_cast<float>(ms / top_ms_) * box.width());
    };
    // On a plain scale the few slow frames, which are the point, would be invisible.
    const double most = round_up_nicely(
        std::max(static_cast<double>(std::ranges::max(bins_, {}, &Bin::count).count), 10.0));
    const auto y_of = [&](double count) {
        return std::floor(box.bottom - static_cast<float>(std::sqrt(count / most)) * box.height());
    };
    for (const double count : {0.0, std::round(most / 4), most}) {
        canvas.fill({box.left, y_of(count), area.right, y_of(count) + 1}, GRID);
        canvas.text_right({box.left - em(0.4F), y_of(count) - em(0.4F)}, LABEL,
                          Word(Number{count}));
    }
    const double step = tick_step(top_ms_ / 8);
    for (int tick = 0; tick * step < top_ms_; ++tick) {
        const Word label(Fixed{tick * step, step < 1 ? 2 : 0}, " ms");
        if (x_of(tick * step) + text_width(label) + text_width(" slower") < area.right) {
            canvas.text({x_of(tick * step), box.bottom + em(0.25F)}, LABEL, label);
        }
    }
    canvas.text_right({area.right, box.bottom + em(0.25F)}, LABEL, "slower");

    for (std::size_t index = 0; index < bins_.size(); ++index) {
        const double from_ms = top_ms_ * static_cast<double>(index) / BINS;
        const float left = x_of(from_ms) + (index == BINS ? em(0.6F) : 0);
        const Box bar{left, y_of(static_cast<double>(bins_[index].count)),
                      std::floor(left + std::max(bin_width - 1, 1.0F)), box.bottom};
        const auto& statuses = bins_[index].by_status;
        const auto commonest = std::ranges::max_element(statuses) - statuses.begin();
        if (bins_[index].count != 0) {
            canvas.fill(bar, status_colour(static_cast<FrameStatus>(commonest)));
        }
        if (ImGui::IsItemHovered() &&
            Box{left, box.top, left + bin_width, box.bottom}.contains(ImGui::GetMousePos())) {
            show_tooltip(Line(Count{bins_[index].count, "frame", "frames"}, " from ",
                              Fixed{from_ms}, " ms"));
        }
    }
    float title_end = area.right;
    if (!view.frames().empty()) {
        const std::uint64_t budget_ns = view.frames().back().budget_ns;
        const float x = x_of(std::min(to_ms(budget_ns), top_ms_));
        canvas.dashes({x, area.top}, {x, box.bottom}, TEXT);
        canvas.text({x + em(0.4F), area.top}, LABEL, Word("budget ", Ms{budget_ns}, " ms"));
        title_end = x - em(0.4F);
    }
    constexpr std::string_view TITLE = "Frames, on a square-root scale";
    const bool fits_at_left = area.left + text_width(TITLE) <= title_end;
    canvas.text({fits_at_left ? area.left : area.right - text_width(TITLE), area.top}, LABEL,
                TITLE);
}

void DistributionTab::draw(const View& view) {
    if (view.refresh) {
        load(view);
    }
    draw_histogram(view, std::max(ImGui::GetContentRegionAvail().y * 0.42F, em(6)));
    show_wrapped(rates_);
    table_.draw("times", SECTION_COLUMNS);
}

} // namespace perfring::detail
