// A benchmark's result as JSON, version 1, and back.
#include "bench/difference.hpp"
#include "bench/fixed_json.hpp"
#include "bench/strict_json.hpp"
#include "trace/vocabulary.hpp"

#include <algorithm>

namespace perfring {
namespace {

using namespace detail;
using Document = nlohmann::json;

constexpr std::array<std::pair<const char*, double SampleSummary::*>, 5> FIGURES = {
    {{"min", &SampleSummary::min},
     {"max", &SampleSummary::max},
     {"median", &SampleSummary::median},
     {"mean", &SampleSummary::mean},
     {"deviation", &SampleSummary::deviation}}};

void write_setting(Json& json, const BenchResult& result) {
    const BenchMachine& machine = result.machine;
    json.key("machine")
        .open('{')
        .key("cpu")
        .value_or_null(machine.cpu)
        .key("cores")
        .value_or_null(machine.cores);
    json.key("memory_bytes").value_or_null(machine.memory_bytes);
    if (machine.load_averages.empty()) {
        json.key("load_averages").word("null");
    } else {
        json.list("load_averages", machine.load_averages,
                  [&](double load) { write_fixed(json, load); });
    }
    const BenchOptions& options = result.options;
    json.close('}').key("options").open('{').field("warmups", std::uint64_t{options.warmups});
    json.field("samples", std::uint64_t{options.samples})
        .field("batch", std::uint64_t{options.batch});
    write_fixed(json.key("timeout_s"), options.timeout_s);
    json.list("horizons", options.horizons, [&](const std::string& text) { json.value(text); });
    json.field("filter", options.filter).close('}');
}

std::optional<Interval> read_interval(const JsonObject& object, const char* key) {
    if (!object.has(key)) {
        return std::nullopt;
    }
    const Document& ends = object.list(key, &Document::is_number, "two numbers");
    if (ends.size() != 2) {
        object.refuse(key, "must be a list of two numbers");
    }
    return Interval{ends[0], ends[1]};
}

void read_setting(const JsonObject& file, BenchResult& result) {
    const JsonObject machine = file.object("machine");
    const auto whole = [&](const char* key) {
        return machine.has(key) ? std::optional(machine.whole(key)) : std::nullopt;
    };
    result.machine = {machine.has("cpu") ? std::optional(machine.text("cpu")) : std::nullopt,
                      whole("cores"), whole("memory_bytes")};
    if (machine.has("load_averages")) {
        machine.list("load_averages", &Document::is_number, "numbers")
            .get_to(result.machine.load_averages);
    }
    const JsonObject options = file.object("options");
    result.options = {
        options.whole("warmups"),
        options.whole("samples"),
        options.whole("batch"),
        options.number("timeout_s"),
        options.list("horizons", &Document::is_string, "texts").get<std::vector<std::string>>(),
        options.text("filter")};
}

BenchResult read_result(const JsonObject& file) {
    file.check_version();
    BenchResult result{.timed_out = file.flag("timed_out"),
                       .started_unix_s = file.whole("started_unix_s"),
                       .duration_s = file.number("duration_s")};
    read_setting(file, result);
    for (const Document& item : file.list("variants", &Document::is_object, "objects")) {
        const JsonObject entry(item, "variant " + std::to_string(result.variants.size() + 1));
        Variant& variant = result.variants.emplace_back(Variant{entry.text("name")});
        entry.list("samples_ms", &Document::is_number, "numbers").get_to(variant.samples_ms);
        variant.summary.n = variant.samples_ms.size();
        for (const auto& [key, member] : FIGURES) {
            variant.summary.*member = variant.summary.n != 0 ? entry.number(key) : 0;
        }
        variant.summary.interval = read_interval(entry, "interval").value_or(Interval{});
    }
    for (const Document& item : file.list("differences", &Document::is_object, "objects")) {
        const JsonObject entry(item, "difference " + std::to_string(result.differences.size() + 1));
        const auto verdict = std::ranges::find(VERDICTS, entry.text("verdict"));
        if (verdict == VERDICTS.end()) {
            entry.refuse("verdict", "is not slower, faster, same or unsure");
        }
        result.differences.push_back({entry.text("a"), entry.text("b"), read_interval(entry, "ms"),
                                      read_interval(entry, "percent"),
                                      static_cast<Verdict>(verdict - VERDICTS.begin()),
                                      entry.flag("resolved")});
    }
    return result;
}

} // namespace

std::string json_of(const BenchResult& result) {
    std::string text;
    Json json(text);
    json.open('{').field("version", 1U).field("started_unix_s", result.started_unix_s);
    write_fixed(json.key("duration_s"), result.duration_s).field("timed_out", result.timed_out);
    write_setting(json, result);
    json.list("variants", result.variants, [&](const Variant& variant) {
        const SampleSummary& summary = variant.summary;
        json.open('{').field("name", variant.name).field("n", std::uint64_t{summary.n});
        for (const auto& [key, member] : FIGURES) {
            write_fixed(json.key(key),
                        summary.n != 0 ? std::optional(summary.*member) : std::nullopt);
        }
        write_interval(json.key("interval"),
                       summary.n != 0 ? std::optional(summary.interval) : std::nullopt);
        json.list("samples_ms", variant.samples_ms, [&](double ms) { write_fixed(json, ms); })
            .close('}');
    });
    json.list("differences", result.differences, [&](const Difference& difference) {
        json.open('{').field("a", difference.a).field("b", difference.b);
        json.field("verdict", name_of(difference.verdict, VERDICTS))
            .field("resolved", difference.resolved);
        write_interval(write_interval(json.key("ms"), difference.ms).key("percent"),
                       difference.percent)
            .close('}');
    });
    json.close('}');
    return text + '\n';
}

BenchResult bench_result_of(std::string_view json) {
    try {
        return read_result(JsonObject(parse_strictly(json), ""));
    } catch (const BadJson& bad) {
        return {.error = bad.what()};
    }
}

} // namespace perfring
