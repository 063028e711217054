// A comparison for a terminal, and for a script.
#include "bench/compare/comparison.hpp"
#include "bench/fixed_json.hpp"
#include "report/text_table.hpp"
#include "report/words.hpp"
#include "trace/vocabulary.hpp"

namespace perfring::detail {
namespace {

using Format = std::string (*)(double value, bool is_change);

std::string as_ms(double ms, bool is_change) {
    return Word(Fixed{ms, 3, is_change}).c_str();
}

std::string as_count(double count, bool is_change) {
    return Word(Fixed{count, 1, is_change}).c_str();
}

std::string as_bytes(double bytes, bool is_change) {
    const auto whole = static_cast<std::int64_t>(std::clamp(bytes, -9e18, 9e18));
    return is_change ? std::string(Word(ByteChange{whole}))
                     : std::string(Word(Bytes{static_cast<std::uint64_t>(whole)}));
}

std::string movers_text(std::string_view title, const std::vector<Mover>& movers, Format format) {
    TextTable table("rrrl");
    table.add("before", "after", "change");
    for (const auto& [name, before, after, change] : movers) {
        table.add(format(before, false), format(after, false),
                  change && change->high > change->low
                      ? format(change->low, true) + " to " + format(change->high, true)
                      : format(after - before, true),
                  Line(Printable{name}));
    }
    return movers.empty() ? "" : "\n" + std::string(title) + "\n" + table.text();
}

void write_change(Json& json, const MetricChange& change) {
    json.field("verdict", name_of(change.difference.verdict, VERDICTS));
    write_interval(write_interval(json.key("percent"), change.difference.percent).key("ms"),
                   change.difference.ms);
    json.field("metric", change.metric.name());
    write_fixed(write_fixed(json.key("before_ms"), change.before_ms).key("after_ms"),
                change.after_ms);
}

} // namespace

std::string percent_text(const Difference& difference) {
    const std::optional<Interval>& percent = difference.percent;
    return std::string(
        percent
            ? Line(Fixed{percent->low, 1, true}, "% to ", Fixed{percent->high, 1, true}, '%').view()
            : NO_DATA);
}

std::string comparison_text(const Comparison& comparison) {
    TextTable table("lrrrl");
    table.add("ms", "before", "after", "change");
    for (const MetricChange& change : comparison.metrics) {
        const auto cell = [](std::optional<double> ms) {
            return std::string(ms ? Word(Fixed{*ms, 2}).view() : NO_DATA);
        };
        table.add(change.metric.words(), cell(change.before_ms), cell(change.after_ms),
                  percent_text(change.difference), name_of(change.difference.verdict, VERDICTS));
    }
    std::string text =
        comparison.sentence() + '\n' + comparison.basis() + "\n\n" + table.text() +
        movers_text("Spans that moved most, in self ms a frame", comparison.spans, as_ms) +
        movers_text("Heap tags that moved most, in live bytes at the end", comparison.tag_bytes,
                    as_bytes) +
        movers_text("Heap tags that moved most, in allocations a frame", comparison.tag_allocs,
                    as_count);
    text += comparison.hitches.empty() ? "" : "\nHitches\n";
    for (const Mover& group : comparison.hitches) {
        text += Line(group.before == 0 ? "  came: " : "  went: ", Printable{group.name}, ", ",
                     Fixed{group.before + group.after}, " a run\n")
                    .view();
    }
    return text;
}

std::string comparison_json(const Comparison& comparison) {
    std::string text;
    Json json(text);
    write_change(json.open('{').field("version", 1U), comparison.judged);
    json.field("text", comparison.sentence())
        .field("noise_measured", comparison.judged.difference.ms && !comparison.judged.from_blocks);
    json.list("metrics", comparison.metrics, [&](const MetricChange& change) {
        write_change(json.open('{'), change);
        json.close('}');
    });
    for (const auto& [key, movers] :
         {std::pair("spans", &comparison.spans), std::pair("tag_bytes", &comparison.tag_bytes),
          std::pair("tag_allocs", &comparison.tag_allocs),
          std::pair("hitches", &comparison.hitches)}) {
        json.list(key, *movers, [&](const Mover& mover) {
            write_fixed(
                write_fixed(json.open('{').field("name", mover.name).key("before"), mover.before)
                    .key("after"),
                mover.after);
            write_interval(json.key("change"), mover.change).close('}');
        });
    }
    json.list("warnings", comparison.warnings,
              [&](const std::string& warning) { json.value(warning); })
        .close('}');
    return text + '\n';
}

} // namespace perfring::detail
