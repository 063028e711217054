#include "report/heap_report.hpp"

#include "analysis/stack_text.hpp"
#include "base/arithmetic.hpp"
#include "base/site_key.hpp"
#include "base/tags.hpp"
#include "report/exports.hpp"
#include "report/games_heap.hpp"
#include "report/text_table.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

namespace perfring::detail {
namespace {

/// What sites are ranked by.
struct SiteRanking {
    std::string_view title;
    double (*figure)(const SiteFigures& site);
};
constexpr std::array<SiteRanking, 3> SITE_RANKINGS = {{
    {"Sites that hold most",
     [](const SiteFigures& site) { return static_cast<double>(site.row.live_bytes); }},
    {"Sites that allocate most", [](const SiteFigures& site) { return site.row.allocs_per_frame; }},
    {"Sites that grew most",
     [](const SiteFigures& site) { return static_cast<double>(site.change_bytes.value_or(0)); }},
}};
constexpr std::string_view ESTIMATED = ", estimated from samples";

std::vector<const SiteFigures*> leaders(const std::vector<SiteFigures>& sites,
                                        const SiteRanking& ranking, std::size_t most) {
    std::vector<const SiteFigures*> ranked;
    for (const SiteFigures& site : sites) {
        if (ranking.figure(site) >= 0.05) {
            ranked.push_back(&site);
        }
    }
    std::ranges::stable_sort(ranked, std::greater{},
                             [&](const SiteFigures* site) { return ranking.figure(*site); });
    ranked.resize(std::min(ranked.size(), most));
    return ranked;
}

ReportTable table_of(std::string title, const std::vector<const SiteFigures*>& sites,
                     bool has_changes) {
    ReportTable table{std::move(title), {"live", "blocks", "allocs/frame", "tag", "site"}};
    if (has_changes) {
        table.headings.insert(table.headings.begin() + 2, "change");
    }
    for (const SiteFigures* const site : sites) {
        const SiteRow& row = site->row;
        std::vector<ReportCell> cells = {ReportCell::bytes(row.live_bytes),
                                         ReportCell::count(row.live_blocks)};
        if (const std::optional<std::int64_t> change = site->change_bytes) {
            cells.push_back({join_text(ByteChange{*change}), static_cast<double>(*change)});
        }
        cells.insert(cells.end(), {{join_text(Fixed{row.allocs_per_frame}), row.allocs_per_frame},
                                   ReportCell::name(row.tag),
                                   {site_name(row)}});
        table.rows.push_back(std::move(cells));
    }
    return table;
}

std::string tags_text(const HeapStretch& stretch) {
    const HeapSnapshot games = games_heap(stretch.to());
    TextTable held("rrrrll", {"live", "blocks", "peak", "allocations", "class", "tag"});
    for (const TagRow& row : games.tags) {
        held.add(Word(Bytes{row.live_bytes}), Word(Grouped{row.live_blocks}),
                 Word(Bytes{row.peak_bytes}), Word(Grouped{row.allocs}), class_name(row.tag_class),
                 Line(Printable{row.name}));
    }
    std::string text = join_text("At frame ", games.frame, ": ", Bytes{games.live_bytes}, '\n') +
                       held.text() + own_memory_text(stretch.to()) + '\n';
    if (stretch.from().frame == games.frame) {
        return text;
    }
    const HeapDiff diff = games_heap(stretch.from()).diff(games);
    TextTable changed("rrll", {"change", "blocks", "class", "tag"});
    for (const TagDelta& delta : diff.tags) {
        changed.add(Word(ByteChange{delta.bytes}),
                    Word(Fixed{static_cast<double>(delta.blocks), 0, true}),
                    class_name(delta.tag_class), Line(Printable{delta.name}));
    }
    Line title("\nSince frame ", diff.from_frame, ": ", ByteChange{diff.bytes});
    if (const std::uint64_t before = stretch.from().resident_bytes; before != 0) {
        title << ", and " << ByteChange{signed_difference(games.resident_bytes, before)}
              << " resident";
    }
    return text + (title << '\n').c_str() + changed.text_under("");
}

void write_site_name(Json& json, std::string_view function, std::string_view file,
                     std::uint32_t line) {
    write_text_or_null(json, "function", function);
    write_text_or_null(json, "file", file);
    json.key("line").value_or_null(line != 0 ? std::optional(line) : std::nullopt);
}

void write_tags(Json& json, const HeapStretch& stretch) {
    const std::uint64_t frames = excess(stretch.to().frame, stretch.from().frame);
    std::map<std::pair<TagClass, std::string_view>, TagRow> earlier;
    for (const TagRow& row : stretch.from().tags) {
        earlier[{row.tag_class, row.name}] = row;
    }
    json.list("tags", stretch.to().tags, [&](const TagRow& row) {
        json.open('{').field("class", class_name(row.tag_class)).field("name", row.name);
        json.field("live_bytes", row.live_bytes).field("live_blocks", row.live_blocks);
        json.field("peak_bytes", row.peak_bytes).field("allocs", row.allocs);
        if (const TagRow& before = earlier[{row.tag_class, row.name}]; frames != 0) {
            json.field("allocs_per_frame", static_cast<double>(excess(row.allocs, before.allocs)) /
                                               static_cast<double>(frames));
            json.field("change_bytes", signed_difference(row.live_bytes, before.live_bytes));
        }
        json.close('}');
    });
}

} // namespace

HeapStretch::HeapStretch(const Capture& capture, std::uint64_t from_frame,
                         std::uint64_t to_frame) noexcept {
    const std::span<const HeapSnapshot> all = capture.heap_snapshots();
    const auto last_by = [&](std::uint64_t frame) {
        std::size_t index = all.size() - 1;
        while (index != 0 && all[index].frame > frame) {
            --index;
        }
        return index;
    };
    const std::size_t last = last_by(to_frame);
    snapshots_ = all.first(last + 1).subspan(std::min(last_by(from_frame), last));
}

const HeapSnapshot* HeapStretch::first_with_sites() const noexcept {
    const auto first = std::ranges::find_if(
        snapshots_, [](const HeapSnapshot& snapshot) { return snapshot.sites_frame != 0; });
    return first != snapshots_.end() && first->sites_frame < to().sites_frame ? &*first : nullptr;
}

std::uint64_t HeapStretch::sites_since() const noexcept {
    const HeapSnapshot* const first = first_with_sites();
    return first != nullptr ? first->sites_frame : 0;
}

std::vector<SiteFigures> HeapStretch::sites() const {
    std::vector<SiteFigures> sites;
    const HeapSnapshot* const first = first_with_sites();
    std::map<SiteKey, const SiteRow*> earlier;
    for (const SiteRow& row : first != nullptr ? first->sites : std::span<const SiteRow>()) {
        earlier[site_key(row)] = &row;
    }
    for (const SiteRow& row : to().sites) {
        SiteFigures& site = sites.emplace_back(SiteFigures{row});
        if (first != nullptr) {
            // One that was too small to be listed counts from 0.
            const auto found = earlier.extract(site_key(row));
            const SiteRow before = found ? *found.mapped() : SiteRow{};
            site.change_bytes = signed_difference(row.live_bytes, before.live_bytes);
            site.row.allocs_per_frame = static_cast<double>(excess(row.allocs, before.allocs)) /
                                        static_cast<double>(to().sites_frame - first->sites_frame);
        }
    }
    for (const auto& [key, gone] : earlier) {
        if (gone->live_bytes != 0) {
            sites.push_back({{gone->tag_class, gone->tag, gone->function, gone->file, gone->line},
                             signed_difference(0, gone->live_bytes)});
        }
    }
    return sites;
}

std::string site_name(const SiteRow& site) {
    return site_text({site.function, site.file, site.line}).c_str();
}

ReportTable sites_table(const HeapStretch& stretch) {
    constexpr std::size_t LEADERS = 15;
    const std::vector<SiteFigures> sites = stretch.sites();
    std::vector<const SiteFigures*> listed;
    for (const SiteRanking& ranking : SITE_RANKINGS) {
        std::ranges::copy(leaders(sites, ranking, LEADERS), std::back_inserter(listed));
    }
    std::ranges::sort(listed);
    listed.erase(std::ranges::unique(listed).begin(), listed.end());
    ReportTable table =
        table_of(join_text("Allocation sites", ESTIMATED), listed, stretch.sites_since() != 0);
    if (stretch.sites_since() != 0) {
        table.notes.push_back(join_text("Changes are since frame ", stretch.sites_since(), '.'));
    }
    return table;
}

std::string heap_report(const Capture& capture, const HeapStretch& stretch) {
    constexpr std::size_t LEADERS = 10;
    std::string text;
    for (const std::string& line : leak_lines(capture.summary())) {
        text += line + '\n';
    }
    text += (text.empty() ? "" : "\n") + tags_text(stretch);
    const std::vector<SiteFigures> sites = stretch.sites();
    const std::uint64_t since = stretch.sites_since();
    for (const SiteRanking& ranking : SITE_RANKINGS) {
        const bool is_growth = &ranking == &SITE_RANKINGS.back();
        const ReportTable table =
            table_of(is_growth ? join_text(ranking.title, " since frame ", since, ESTIMATED)
                               : join_text(ranking.title, ESTIMATED),
                     leaders(sites, ranking, LEADERS), since != 0);
        text += table.text();
    }
    return text;
}

std::string heap_json(const Capture& capture, const HeapStretch& stretch) {
    const auto if_known = [](std::uint64_t figure) {
        return figure != 0 ? std::optional(figure) : std::nullopt;
    };
    const HeapSnapshot& last = stretch.to();
    std::string text;
    Json json(text);
    json.open('{').field("version", 1U).field("frame", last.frame);
    json.field("from_frame", stretch.from().frame).field("live_bytes", games_heap(last).live_bytes);
    json.key("resident_bytes").value_or_null(if_known(last.resident_bytes));
    write_tags(json, stretch);
    json.key("sites_from_frame").value_or_null(if_known(stretch.sites_since()));
    json.list("sites", stretch.sites(), [&](const SiteFigures& site) {
        const SiteRow& row = site.row;
        write_site_name(json.open('{'), row.function, row.file, row.line);
        json.field("tag", row.tag).field("class", class_name(row.tag_class));
        json.field("live_bytes", row.live_bytes).field("live_error_bytes", row.live_error_bytes);
        json.field("live_blocks", row.live_blocks).field("allocs_per_frame", row.allocs_per_frame);
        json.key("change_bytes").value_or_null(site.change_bytes).close('}');
    });
    std::vector<HeapGrowth> leaks = capture.summary().heap_growth;
    if (const std::optional<HeapGrowth>& resident = capture.summary().resident_growth) {
        leaks.push_back(*resident);
    }
    json.list("leaks", leaks, [&](const HeapGrowth& growth) {
        const AllocationSite site = growth.site.value_or(AllocationSite{});
        write_text_or_null(json.open('{'), "tag", growth.name);
        write_site_name(json, site.function, site.file, site.line);
        json.field("bytes_per_second", growth.bytes_per_second).close('}');
    });
    json.close('}');
    return text + '\n';
}

} // namespace perfring::detail
