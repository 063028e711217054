#include "report/page/verdict.hpp"

#include "analysis/stack_question.hpp"
#include "base/arithmetic.hpp"
#include "report/flame_bars.hpp"
#include "report/page/page.hpp"
#include "report/page/tables.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::uint32_t MOST_LANE_ROWS = 200;
/// Symbols may add inlined functions to a stack that was full.
constexpr std::size_t MOST_FLAME_NODES = 4 * MAX_STACK_NODES;

Word exact_ms(std::uint64_t ns) noexcept {
    return Word(Ms{ns, 4});
}

void write_paths(Json& json, const Capture& capture, const std::set<std::uint32_t>& ids,
                 std::uint32_t suspect) {
    NameColours colours;
    colours.update(capture.paths());
    json.key("paths").open('{');
    for (const std::uint32_t id : ids) {
        const PathInfo& path = capture.paths()[id];
        Line tip(Printable{capture.path_text(id)});
        if (!path.file.empty()) {
            tip << '\n' << Printable{path.file} << ':' << path.line;
        }
        json.key(Word(id)).open('{').field("name", Line(Printable{path.name})).field("tip", tip);
        json.field("colour", colour_name(id == suspect ? HITCH : colours.of_path(id)));
        json.field("hollow", path.kind == SpanKind::wait).close('}');
    }
    json.close('}');
}

/// A span is [path, row, start, length]. "note" says what it had to leave out.
void write_timeline(Json& json, const Capture& capture, const Hitch& hitch,
                    std::size_t most_spans) {
    const FrameRecord* const frame = capture.find_frame(hitch.explained_frame);
    std::vector<SpanEvent> spans;
    if (frame != nullptr) {
        spans.assign(frame->spans.begin(), frame->spans.end());
    }
    const std::size_t all = spans.size();
    std::ranges::stable_sort(spans, std::greater{}, &SpanEvent::ns);
    spans.resize(std::min(all, most_spans));
    std::ranges::stable_sort(spans, {}, [](const SpanEvent& span) {
        return std::tuple(span.thread, span.depth, span.start_ns);
    });

    std::map<std::uint32_t, std::uint32_t> rows; // by thread: first its row count, then its top row
    for (const SpanEvent& span : spans) {
        rows[span.thread] = std::max(rows[span.thread], span.depth + 1);
    }
    std::uint32_t row_count = 0;
    json.key("timeline").open('{').key("threads").open('[');
    for (auto& [thread, row] : rows) {
        row_count += std::exchange(row, row_count);
        json.row(Line(Printable{capture.threads()[thread]}), row);
    }
    std::erase_if(spans, [&](const SpanEvent& span) {
        return rows[span.thread] + span.depth >= MOST_LANE_ROWS;
    });
    json.close(']').field("rows", std::min(row_count, MOST_LANE_ROWS));
    json.key("ms").word(exact_ms(frame != nullptr ? frame->times.frame_ns : 0));
    std::set<std::uint32_t> paths;
    json.list("spans", spans, [&](const SpanEvent& span) {
        paths.insert(span.path);
        json.open('[').value(span.path).value(rows[span.thread] + span.depth);
        json.word(exact_ms(span.start_ns)).word(exact_ms(span.ns)).close(']');
    });
    write_paths(json, capture, paths, hitch.suspect_path);
    const Line some("The longest ", Grouped{spans.size()}, " of ", Grouped{all},
                    " spans; the trace has all.");
    const std::string_view note = spans.size() == all ? "" : some.view();
    json.field("note", all == 0 ? "There are no spans for this frame." : note).close('}');
}

/// Only the function to fix, and the calls under it that grew, are orange.
std::string_view role_of(const FlameBar& bar, bool is_to_fix, bool is_under_fix) noexcept {
    if (is_to_fix) {
        return "fix";
    }
    if (is_under_fix && bar.is_blamed) {
        return "grew";
    }
    return bar.kind == StackKind::game ? "game" : "library";
}

void write_flame(Json& json, const Hitch& hitch) {
    const std::vector<FlameBar> bars =
        flame_bars(hitch.stack.first(std::min(hitch.stack.size(), MOST_FLAME_NODES)));
    const std::uint32_t fix = hitch.function.empty() ? 0 : bar_to_fix(bars, hitch);
    json.key("flame").open('[');
    for (std::uint32_t index = 1; index < bars.size(); ++index) {
        const FlameBar& bar = bars[index];
        Line tip(bar.name, bar.inside.empty() ? "" : ", in ", bar.inside, '\n', bar.place,
                 bar.place.empty() ? "" : " · ", Ms{bar.ns}, " ms, typical ", Ms{bar.typical_ns},
                 " · ", Count{bar.samples, "sample", "samples"}, bar.address.empty() ? "" : "\n",
                 bar.address);
        json.open('{')
            .field("row", bar.row)
            .key("start")
            .word(exact_ms(bar.start_ns))
            .key("ms")
            .word(exact_ms(bar.ns));
        json.field("name",
                   index == fix && !bar.place.empty() ? bar.name + " · " + bar.place : bar.name)
            .field("tip", tip);
        json.field("role", role_of(bar, index == fix, fix != 0 && index > fix)).close('}');
    }
    json.close(']');
}

} // namespace

void write_verdict_words(Json& json, const Hitch& hitch) {
    Line place;
    write_place(place, hitch);
    Line activity;
    write_activity(activity, hitch);
    json.field("frame", hitch.frame).field("text", hitch.text);
    json.field("headline", Line(size_and_time(hitch), ": ", hitch.headline));
    json.field("place", place).field("advice", advice_text(hitch.advice));
    json.field("evidence",
               activity.view().empty() ? "" : join_text("Frame thread (typical): ", activity));
}

void write_verdict_evidence(Json& json, const Capture& capture, const Hitch& hitch,
                            std::size_t most_spans) {
    changes_table(capture, hitch).write(json.key("changes"));
    write_timeline(json, capture, hitch, most_spans);
    write_flame(json, hitch);
}

} // namespace perfring::detail
