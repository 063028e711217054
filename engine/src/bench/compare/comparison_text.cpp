// A comparison for a terminal, and for a script.
#include <perfring/bytes_text.hpp>

#include "base/arithmetic.hpp"
#include "bench/compare/comparison.hpp"
#include "bench/fixed_json.hpp"
#include "report/text_table.hpp"
#include "report/words.hpp"
#include "trace/vocabulary.hpp"

#include <ranges>

namespace perfring::detail {
namespace {

constexpr std::size_t MOST_GROUPS_SHOWN = 20;

/// Formats a value, or with `is_change` a difference, which always has a sign.
using Format = std::string (*)(double value, bool is_change);

template <int Decimals>
std::string as_fixed(double value, bool is_change) {
    return Word(Fixed{value, Decimals, is_change}).c_str();
}

std::string as_bytes(double bytes, bool is_change) {
    const auto whole = static_cast<std::int64_t>(std::clamp(bytes, -9e18, 9e18));
    return is_change ? join_text(ByteChange{whole}) : bytes_text(static_cast<std::uint64_t>(whole));
}

std::string changes_text(std::string_view title, const std::vector<NamedChange>& changes,
                         Format format) {
    TextTable table("rrrl", {"before", "after", "change"});
    for (const auto& [name, before, after, change] : changes) {
        table.add(format(before, false), format(after, false),
                  change && change->high > change->low
                      ? format(change->low, true) + " to " + format(change->high, true)
                      : format(after - before, true),
                  Line(Printable{name}));
    }
    return table.text_under(Line('\n', title, '\n'));
}

std::string groups_text(const std::vector<GroupChange>& groups) {
    TextTable table("rrll", {"before", "after", "", "suspect"});
    for (const GroupChange& group : std::views::take(groups, MOST_GROUPS_SHOWN)) {
        table.add(as_fixed<2>(group.before, false), as_fixed<2>(group.after, false),
                  Word(group.how(), group.is_clear() || !group.change ? "" : ", within the noise"),
                  Line(Printable{group.name}));
    }
    const std::size_t more = excess(groups.size(), MOST_GROUPS_SHOWN);
    return table.text_under("\nHitches, in ms lost a second\n") +
           (more != 0 ? join_text("  and ", more, " that changed less; --json has them all\n")
                      : "");
}

void write_change(Json& json, const MetricChange& change, Verdict verdict) {
    json.field("verdict", name_of(verdict, VERDICTS));
    write_interval(json, "percent", change.difference.percent);
    write_interval(json, "ms", change.difference.ms);
    json.field("metric", change.metric.name());
    write_fixed(json, "before_ms", change.before);
    write_fixed(json, "after_ms", change.after);
}

/// It leaves the object open.
void write_named(Json& json, const NamedChange& named) {
    json.open('{').field("name", named.name);
    write_fixed(json, "before", named.before);
    write_fixed(json, "after", named.after);
    write_interval(json, "change", named.change);
}

void write_group(Json& json, const GroupChange& group) {
    write_named(json, group);
    json.field("how", group.how());
    for (const auto& [key, text] :
         {std::pair("suspect", &group.example.path), std::pair("function", &group.example.function),
          std::pair("mechanism", &group.example.mechanism)}) {
        json.key(key).value_or_null(text->empty() ? std::nullopt
                                                  : std::optional<std::string_view>(*text));
    }
    json.close('}');
}

} // namespace

std::array<std::string, 5> metric_cells(const MetricChange& change) {
    const auto cell = [](std::optional<double> ms) {
        return ms ? as_fixed<2>(*ms, false) : std::string(NO_DATA);
    };
    const std::optional<Interval>& ends = change.difference.percent;
    const bool is_count = !change.metric.unit().starts_with("ms");
    return {change.metric.words() + (is_count ? "" : join_text(", ", change.metric.unit())),
            cell(change.before), cell(change.after),
            ends ? join_text(Fixed{ends->low, 1, true}, "% to ", Fixed{ends->high, 1, true}, '%')
                 : std::string(NO_DATA),
            std::string(name_of(change.difference.verdict, VERDICTS))};
}

std::string comparison_text(const Comparison& comparison) {
    TextTable table("lrrrl", {"", "before", "after", "change"});
    for (const MetricChange& change : comparison.metrics) {
        const auto [name, before, after, percent, verdict] = metric_cells(change);
        table.add(name, before, after, percent, verdict);
    }
    return comparison.sentence() + '\n' + comparison.basis() + "\n\n" + table.text() +
           groups_text(comparison.groups) +
           changes_text("Spans that moved most, in self ms a frame", comparison.spans,
                        as_fixed<3>) +
           changes_text("Functions that moved most, in self ms a frame, by stack samples",
                        comparison.functions, as_fixed<2>) +
           changes_text("Heap tags that moved most, in live bytes at the end", comparison.tag_bytes,
                        as_bytes) +
           changes_text("Heap tags that moved most, in allocations a frame", comparison.tag_allocs,
                        as_fixed<1>) +
           changes_text("Allocation sites that moved most, in estimated live bytes at the end",
                        comparison.site_bytes, as_bytes) +
           changes_text("Allocation sites that moved most, in estimated allocations a frame",
                        comparison.site_allocs, as_fixed<1>);
}

std::string comparison_json(const Comparison& comparison) {
    std::string text;
    Json json(text);
    write_change(json.open('{').field("version", 1U), comparison.chosen, comparison.verdict);
    json.field("text", comparison.sentence())
        .field("noise_measured", comparison.chosen.difference.ms && !comparison.chosen.from_blocks);
    json.list("metrics", comparison.metrics, [&](const MetricChange& change) {
        write_change(json.open('{'), change, change.difference.verdict);
        json.close('}');
    });
    for (const auto& [key, changes] :
         {std::pair("spans", &comparison.spans), std::pair("tag_bytes", &comparison.tag_bytes),
          std::pair("tag_allocs", &comparison.tag_allocs),
          std::pair("hitches", &comparison.hitches), std::pair("functions", &comparison.functions),
          std::pair("site_bytes", &comparison.site_bytes),
          std::pair("site_allocs", &comparison.site_allocs)}) {
        json.list(key, *changes, [&](const NamedChange& named) {
            write_named(json, named);
            json.close('}');
        });
    }
    write_change(json.key("stutter").open('{'), comparison.stutter,
                 comparison.stutter.difference.verdict);
    json.close('}');
    json.list("groups", comparison.groups,
              [&](const GroupChange& group) { write_group(json, group); });
    json.list("warnings", comparison.warnings, [&](const auto& warning) { json.value(warning); });
    json.close('}');
    return text + '\n';
}

} // namespace perfring::detail
