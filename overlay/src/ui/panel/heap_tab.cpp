#include "ui/panel/tabs.hpp"

#include "base/arithmetic.hpp"
#include "base/site_key.hpp"
#include "base/tags.hpp"
#include "model/limits.hpp"
#include "report/games_heap.hpp"
#include "report/heap_report.hpp"
#include "report/words.hpp"

#include <map>
#include <ranges>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::array<Column, 8> TAG_COLUMNS = {{{"tag"},
                                                {"class", 4, true},
                                                {"live", 5.5F},
                                                {"blocks", 5, true},
                                                {"peak", 5.5F},
                                                {"allocs/frame", 6.5F},
                                                {"grew by", 6.5F},
                                                {"in blocks", 5.5F}}};

template <class Entry>
auto by_tag(const std::vector<Entry>& entries) {
    std::map<std::pair<TagClass, std::string_view>, const Entry*> found;
    for (const Entry& entry : entries) {
        found[{entry.tag_class, entry.name}] = &entry;
    }
    return found;
}

std::optional<double> heap_bytes(const FrameRecord& frame, std::string_view) {
    return frame.heap ? std::optional(static_cast<double>(games_bytes(*frame.heap))) : std::nullopt;
}

std::optional<double> heap_allocs(const FrameRecord& frame, std::string_view) {
    return frame.heap ? std::optional(static_cast<double>(frame.heap->allocs)) : std::nullopt;
}

std::optional<double> resident_memory(const FrameRecord& frame, std::string_view) {
    return frame.heap ? std::optional(static_cast<double>(frame.heap->resident_bytes))
                      : std::nullopt;
}

void add_change(Row& row, std::int64_t bytes, std::int64_t blocks) {
    row.cells.push_back({std::string(Word(ByteChange{bytes})), static_cast<double>(bytes),
                         bytes > 0 ? OVER_BUDGET : LABEL});
    row.cells.push_back(number_cell(static_cast<double>(blocks)));
}

/// `delta` is null if there is nothing to compare with.
Row site_row(const SiteRow& site, const SiteDelta* delta) {
    Row row{.name = site_name(site)};
    row.cells = {{"estimate", 0, LABEL},
                 bytes_cell(site.live_bytes),
                 number_cell(static_cast<double>(site.live_blocks)),
                 {},
                 rate_cell(site.allocs_per_frame)};
    for (Cell& cell : std::span(row.cells).subspan(1)) {
        cell.text.insert(0, cell.key != 0 ? "~" : "");
    }
    if (delta != nullptr) {
        add_change(row, delta->bytes, delta->blocks);
    }
    row.tooltip = join_text(row.name, "\nEstimated from samples. Its live bytes are good to about ",
                            Bytes{2 * site.live_error_bytes}, '.');
    return row;
}

} // namespace

void HeapTab::update(const Capture& capture) {
    for (const HeapSnapshot& now : capture.heap_snapshots()) {
        if (recent_.empty() || now.frame >= recent_.back().frame + RECENT_FRAMES / 2) {
            recent_.push_back(games_heap(now));
        }
        if (recent_.size() > 2) {
            recent_.pop_front();
        }
    }
}

std::uint32_t HeapTab::id_of(TagClass tag_class, const std::string& name) {
    const auto next = static_cast<std::uint32_t>(ids_.size() + 1);
    return ids_.try_emplace({tag_class, name}, next).first->second;
}

void HeapTab::add_sites(std::vector<Row>& rows, const HeapSnapshot& now, const HeapDiff& diff) {
    std::map<SiteKey, SiteDelta> deltas;
    for (const SiteDelta& delta : diff.sites) {
        deltas[site_key(delta)] = delta;
    }
    const bool compares = baseline_ && baseline_->sites_frame != 0;
    for (const SiteRow& site : now.sites) {
        rows.push_back(site_row(site, compares ? &deltas[site_key(site)] : nullptr));
        rows.back().parent = id_of(site.tag_class, site.tag);
        // It only has to differ from every tag's, and from its neighbours'.
        rows.back().id =
            static_cast<std::uint32_t>(std::hash<std::string>()(rows.back().name + site.tag)) |
            1U << 31U;
    }
}

void HeapTab::load(const HeapSnapshot& whole) {
    const HeapSnapshot now = games_heap(whole);
    own_memory_ = own_memory_text(whole);
    const std::uint64_t frames = excess(now.frame, recent_.front().frame);
    auto earlier = by_tag(recent_.front().tags);
    const HeapDiff diff = baseline_ ? baseline_->diff(now) : HeapDiff{};
    auto deltas = by_tag(diff.tags);

    std::vector<Row> rows;
    for (const TagRow& tag : now.tags) {
        const TagRow* const before = earlier[{tag.tag_class, tag.name}];
        const std::uint64_t allocs = excess(tag.allocs, before != nullptr ? before->allocs : 0);
        Row& row = rows.emplace_back(Row{.name = std::string(Line(Printable{tag.name}))});
        row.id = id_of(tag.tag_class, tag.name);
        row.starts_folded = true;
        row.cells = {
            {std::string(class_name(tag.tag_class)), static_cast<double>(tag.tag_class), LABEL},
            bytes_cell(tag.live_bytes),
            number_cell(static_cast<double>(tag.live_blocks)),
            bytes_cell(tag.peak_bytes),
            frames != 0 ? rate_cell(static_cast<double>(allocs) / static_cast<double>(frames))
                        : ms_cell(std::nullopt)};
        if (baseline_) {
            const TagDelta* const found = deltas[{tag.tag_class, tag.name}];
            const TagDelta delta = found != nullptr ? *found : TagDelta{};
            add_change(row, delta.bytes, delta.blocks);
        }
    }
    add_sites(rows, now, diff);
    table_.set_rows(std::move(rows));
    Line totals("heap ", Bytes{now.live_bytes});
    if (baseline_) {
        totals << " · " << ByteChange{diff.bytes} << " since frame " << diff.from_frame;
    }
    totals_ = totals;
}

void HeapTab::draw_toolbar(const HeapSnapshot& now) {
    filter_.draw();
    ImGui::SameLine();
    if (ImGui::Button("Take a snapshot")) {
        baseline_ = games_heap(now);
        table_.sort_by(6);
        load(now);
    }
    if (baseline_) {
        ImGui::SameLine();
        if (ImGui::Button("Forget it")) {
            baseline_.reset();
            table_.sort_by(2);
            load(now);
        }
    }
    show_at_right(totals_, TEXT);
}

void HeapTab::draw(const View& view) {
    if (view.capture.heap_snapshots().empty()) {
        show_wrapped("Nothing counts the heap. Link perfring::heap or perfring::malloc, run "
                     "perfring-attach with --heap, or give Config::memory an engine's own counter.",
                     LABEL);
        return;
    }
    const HeapSnapshot& now = view.capture.heap_snapshots().back();
    if (view.refresh) {
        load(now);
        leaks_ = leak_lines(view.capture.summary());
    }
    const float charts = now.resident_bytes != 0 ? 3 : 2;
    const float width = ImGui::GetContentRegionAvail().x / charts - em(0.5F);
    const float height = em(ImGui::GetContentRegionAvail().y < em(22) ? 3.8F : 5);
    const auto chart = [&](const SeriesChart& series, SteadyAxis& axis) {
        begin_child(Word(series.name).c_str(), {width, height + em(0.2F)},
                    ImGuiWindowFlags_NoScrollbar);
        series.draw(view.capture.frames(), view.places(), axis, height);
        ImGui::EndChild();
    };
    chart({"Heap", heap_bytes, IN_BUDGET, true}, live_axis_);
    ImGui::SameLine();
    if (now.resident_bytes != 0) {
        chart({"Resident memory", resident_memory, LABEL, true}, resident_axis_);
        ImGui::SameLine();
    }
    chart({"Allocations a frame", heap_allocs}, allocs_axis_);

    for (const std::string& line : std::views::take(leaks_, 3)) {
        show_wrapped(line, OVER_BUDGET);
    }
    draw_toolbar(now);
    table_.draw(baseline_ ? "changed tags" : "tags",
                std::span(TAG_COLUMNS).first(baseline_ ? 8 : 6), filter_.text(),
                -wrapped_size(own_memory_, ImGui::GetContentRegionAvail().x).y -
                    ImGui::GetStyle().ItemSpacing.y);
    show_wrapped(own_memory_, LABEL);
}

} // namespace perfring::detail
