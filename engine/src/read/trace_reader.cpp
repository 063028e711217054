#include "base/hints.hpp"
#include "model/hitch_record.hpp"
#include "model/limits.hpp"
#include "model/path_table.hpp"
#include "read/field_reader.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {
namespace {

using schema::LineKind;

constexpr std::size_t MAX_LINE_NESTING = 32;

void check_is_tree(std::span<const StackNode> stack) {
    std::uint32_t deepest_allowed = 0;
    for (const StackNode& node : stack) {
        if (node.depth > std::exchange(deepest_allowed, node.depth + 1)) {
            throw Damage("a stack has a function with no caller before it");
        }
    }
}

void limit_growth(HeapGrowth& growth) noexcept {
    growth.bytes_per_second = std::clamp(growth.bytes_per_second, 0.0, 1e18);
}

void limit_growth_of(std::span<Trend> trends) noexcept {
    for (Trend& trend : trends) {
        if (trend.heap) {
            limit_growth(*trend.heap);
        }
    }
}

/// Nearly every line is a frame. Inlining its whole table turns the keys and rules into constants.
[[PERFRING_FLATTEN]] void read_frame_fields(FieldReader& line, FrameRecord& frame,
                                            bool& is_context) {
    schema::frame_line(line, frame, is_context);
}

/// Passes a trace to the RunBuilder: call take() with each line in order. The tables in
/// trace/schema.hpp read a line's fields. This checks what they cannot, and acts on the line.
class TraceReader {
public:
    explicit TraceReader(const Reading& reading) : reading_(reading), run_(reading.run) {}

    void take(JsonObject object);
    [[nodiscard]] bool has_summary() const noexcept { return has_summary_; }

private:
    void take_header(FieldReader& line);
    void take_path(FieldReader& line);
    void take_frame(FieldReader& line);
    void take_hitch(FieldReader& line, bool amends);
    void take_hang(FieldReader& line);
    void take_summary(FieldReader& line);
    void take_note(FieldReader& line);

    const Reading& reading_;
    RunBuilder& run_;
    TraceContext context_{run_};
    bool has_header_ = false;
    bool has_summary_ = false;
    bool is_from_memory_ = false;
};

void TraceReader::take_header(FieldReader& line) {
    std::uint64_t version = 0;
    line.field(schema::VERSION_KEY, version, schema::REQUIRED);
    if (version == 0 || version > TRACE_VERSION) {
        throw Refusal(Line("it is a trace of version ", version,
                           ", and this perfring reads up to version ", TRACE_VERSION)
                          .c_str());
    }
    if (std::exchange(has_header_, true)) {
        throw Damage("a second run starts here; keep each in a file of its own");
    }
    RunDetails& details = run_.details();
    details.hitch_factor = Config().hitch_factor;
    std::string_view source;
    schema::header_line(line, details, source);
    is_from_memory_ = source == name_of(TraceSource::memory, SOURCES);
    if (source == name_of(TraceSource::stream, SOURCES)) {
        // A streamed run counts as cut short until its summary is read.
        details.ended = RunEnding::cut_short;
    }
    run_.judge_by(details.budget_ns, std::clamp(details.hitch_factor, 1.0, 1000.0));
}

void TraceReader::take_path(FieldReader& line) {
    std::uint64_t id = 0;
    PathInfo info;
    schema::path_line(line, id, info);
    if (context_.paths.has(id)) {
        throw Damage(Line("path ", id, " already has a line").c_str());
    }
    if (info.kind == SpanKind::profiler && info.name == COLLECTION_INFO.name) {
        context_.paths.set(id, COLLECTION_PATH);
    } else {
        context_.paths.set(id,
                           info.kind == SpanKind::untracked ? UNTRACKED_PATH : run_.add_path(info));
    }
}

void TraceReader::take_frame(FieldReader& line) {
    FrameRecord frame;
    bool is_context = false;
    read_frame_fields(line, frame, is_context);
    // A record's paths must ascend by the Capture's ids, whose order may differ from the file's.
    const auto paths = std::span(context_.buffer<PathTime>()).first(frame.paths.size());
    if (!std::ranges::is_sorted(paths, {}, &PathTime::path)) {
        std::ranges::sort(paths, {}, &PathTime::path);
    }
    if (std::ranges::adjacent_find(paths, {}, &PathTime::path) != paths.end()) {
        throw Damage(in_quotes(schema::PATHS_KEY) + " has a path twice");
    }
    const std::span spans(storage_of(frame.spans).spans, frame.spans.size());
    if (is_context) {
        run_.add_context(frame, spans);
    } else {
        run_.add_frame(frame, spans);
    }
}

void TraceReader::take_hitch(FieldReader& line, bool amends) {
    Hitch hitch{.cause = CAUSE_NAMES[0]};
    schema::hitch_line(line, hitch);
    check_is_tree(hitch.stack);
    hitch.frame_count = std::max<std::uint64_t>(hitch.frame_count, 1);
    hitch.explained_frame =
        std::clamp(hitch.explained_frame, hitch.first_frame, last_frame_of(hitch));
    // A verdict must be one printable line, whoever wrote the file.
    const Line text(Printable{hitch.text});
    hitch.text = text;
    run_.add_hitch(hitch, amends);
}

void TraceReader::take_hang(FieldReader& line) {
    Hang hang;
    schema::hang_line(line, hang);
    // Its text must be printable, whoever wrote the file.
    hang.text = Line(Printable{hang.text}).view();
    for (HungThread& thread : hang.threads) {
        check_is_tree(thread.stack);
        thread.where = Line(Printable{thread.where}).view();
    }
    run_.hang() = std::move(hang);
}

void TraceReader::take_summary(FieldReader& line) {
    RunSummary summary;
    RunEnding saved_ending = RunEnding::unknown;
    schema::summary_line(line, summary, saved_ending);
    std::ranges::for_each(summary.heap_growth, limit_growth);
    if (summary.resident_growth) {
        limit_growth(*summary.resident_growth);
    }
    limit_growth_of(summary.trends);
    if (const std::uint64_t missing = excess(summary.frames, run_.frames_seen());
        missing != 0 && !is_from_memory_) {
        reading_.warn(Count{missing, "frame is", "frames are"},
                      " not in the file, nor in its figures");
    } else if (missing != 0 && !run_.takes_all_as_stored()) {
        reading_.warn("it was saved from memory, so these figures are only of its last ",
                      Count{run_.frames_seen(), "frame", "frames"});
    }
    RunEnding& ended = run_.details().ended;
    ended = ended == RunEnding::cut_short ? RunEnding::clean : saved_ending;
    run_.set_summary(std::move(summary), is_from_memory_);
    has_summary_ = true;
}

void TraceReader::take_note(FieldReader& line) {
    std::string_view text;
    schema::note_line(line, text);
    std::vector<std::string>& notes = run_.details().notes;
    if (notes.size() == MAX_NOTES || text.size() > MAX_NOTE_BYTES) {
        throw Damage(Line("it is past the limit of ", MAX_NOTES, " notes, of ", MAX_NOTE_BYTES,
                          " bytes each")
                         .c_str());
    }
    notes.emplace_back(text);
}

void TraceReader::take(JsonObject object) {
    FieldReader line(object, context_);
    std::string_view kind_name;
    line.field(schema::KIND_KEY, kind_name, schema::REQUIRED | schema::FREE_TEXT);
    // A kind that is not handled below is skipped, since a later release may have added it.
    const LineKind kind = enum_named(kind_name, schema::LINE_KINDS, LineKind::unknown);
    std::uint64_t id = 0;
    std::string_view name;
    if (kind == LineKind::header) {
        take_header(line);
    } else if (!has_header_) {
        throw Damage("a trace must start with its header");
    } else if (kind == LineKind::frame) {
        take_frame(line);
    } else if (kind == LineKind::path) {
        take_path(line);
    } else if (kind == LineKind::thread) {
        schema::thread_line(line, id, name);
        run_.name_thread(id, name);
    } else if (kind == LineKind::section) {
        bool expect_slow = false;
        schema::section_line(line, id, name, expect_slow);
        context_.sections.set(id, run_.add_section(name, expect_slow));
    } else if (kind == LineKind::display) {
        RunDetails& details = run_.details();
        details.width = details.height = 0;
        schema::display_line(line, name, details.width, details.height);
        details.gpu = name;
    } else if (kind == LineKind::hitch || kind == LineKind::verdict) {
        take_hitch(line, kind == LineKind::verdict);
    } else if (kind == LineKind::hang) {
        take_hang(line);
    } else if (kind == LineKind::resumed) {
        run_.hang().reset();
    } else if (kind == LineKind::snapshot) {
        HeapSnapshot snapshot;
        schema::snapshot_line(line, snapshot);
        for (SiteRow& site : snapshot.sites) {
            site.allocs_per_frame = std::clamp(site.allocs_per_frame, 0.0, 1e18);
        }
        run_.add_snapshot(std::move(snapshot));
    } else if (kind == LineKind::stats) {
        std::vector<LatencySummary> latencies;
        schema::stats_line(line, latencies);
        run_.latencies() = std::move(latencies);
    } else if (kind == LineKind::trends) {
        std::vector<Trend> trends;
        schema::trends_line(line, trends);
        limit_growth_of(trends);
        run_.stored_trends() = std::move(trends);
    } else if (kind == LineKind::outline) {
        std::vector<RunOutline::Point> points;
        schema::outline_line(line, points);
        run_.set_outline(points);
    } else if (kind == LineKind::note) {
        take_note(line);
    } else if (kind == LineKind::summary) {
        take_summary(line);
    }
}

} // namespace

void read_trace(const Reading& reading) {
    reading.result.format = "perfring trace";
    TraceReader reader(reading);
    simdjson::dom::parser parser = json_parser(MAX_LINE_NESTING);
    while (const std::optional<std::string_view> line = reading.source.next()) {
        if (line->find_first_not_of(" \t") == std::string_view::npos) {
            continue;
        }
        Element element;
        const simdjson::error_code error =
            parser.parse(line->data(), line->size(), false).get(element);
        if (error == simdjson::SUCCESS) {
            reader.take(as<JsonObject>(element, "a line"));
        } else if (reading.source.is_torn()) {
            reading.warn("line ", reading.source.line_number(),
                         ", the last, is cut short and was left out");
        } else {
            refuse_json(error, MAX_LINE_NESTING);
        }
    }
    if (reading.run.hang()) {
        reading.run.details().ended = RunEnding::hung;
    }
    if (!reader.has_summary()) {
        reading.result.ended_cleanly = false;
        reading.warn("it has no summary, so the game is still running or did not end cleanly");
    }
}

} // namespace perfring::detail
