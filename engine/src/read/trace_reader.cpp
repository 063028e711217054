#include "os/activity.hpp"
#include "read/json_fields.hpp"
#include "record/path_table.hpp"
#include "trace/vocabulary.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::size_t MAX_NESTING = 32;

std::uint32_t narrow(std::uint64_t value) noexcept {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, UINT32_MAX));
}

ThreadActivity activity_of(const std::optional<Fields>& fields) {
    ThreadActivity activity;
    for (const ActivityField& field : ACTIVITY_FIELDS) {
        activity.*field.member = fields ? fields->find<std::uint64_t>(field.key) : std::nullopt;
    }
    return activity;
}

class TraceReader {
public:
    explicit TraceReader(const Reading& reading) : reading_(reading), run_(reading.run) {}

    void take(const Fields& line);
    [[nodiscard]] bool has_summary() const noexcept { return has_summary_; }

private:
    /// The file's own numbers may be any, so each is looked up.
    using Numbering = std::unordered_map<std::uint64_t, std::uint32_t>;

    static std::uint32_t look_up(const Numbering& numbering, std::uint64_t id, const char* what);
    [[nodiscard]] std::uint32_t path(std::uint64_t id) const { return look_up(paths_, id, "path"); }

    void take_header(const Fields& line);
    void take_path(const Fields& line);
    FrameTimes read_times(const Fields& times);
    void read_detail(const Fields& line, FrameRecord& frame);
    std::span<const Mark> read_marks(const Fields& line);
    void take_frame(const Fields& line);
    void take_hitch(const Fields& line);
    void take_snapshot(const Fields& line);
    void take_summary(const Fields& line);

    const Reading& reading_;
    RunBuilder& run_;
    bool has_header_ = false;
    bool has_summary_ = false;
    Numbering paths_ = {{0, 0}};
    Numbering sections_ = {{0, 0}};
    std::vector<PhaseTime> phases_;
    std::vector<StoredSpan> spans_;
    std::vector<PathTime> times_;
    std::vector<CounterValue> counters_;
    std::vector<Mark> marks_;
    std::vector<GpuPass> passes_;
};

std::uint32_t TraceReader::look_up(const Numbering& numbering, std::uint64_t id, const char* what) {
    const auto found = numbering.find(id);
    if (found == numbering.end()) {
        throw Damage(Line(what, ' ', id, " is used before its line").c_str());
    }
    return found->second;
}

void TraceReader::take_header(const Fields& line) {
    const auto version = line.need<std::uint64_t>("version");
    if (version == 0 || version > TRACE_VERSION) {
        throw Refusal(Line("it is a trace of version ", version,
                           ", and this perfring reads up to version ", TRACE_VERSION)
                          .c_str());
    }
    if (std::exchange(has_header_, true)) {
        throw Damage("a second run starts here; keep each in a file of its own");
    }
    reading_.result.program = line.text("program");
    run_.judge_by(
        line.number("budget_ns"),
        std::clamp(line.find<double>("hitch_factor").value_or(Config().hitch_factor), 1.0, 1000.0));
}

void TraceReader::take_path(const Fields& line) {
    const PathInfo info{.parent = path(line.number("parent")),
                        .name = run_.keep(line.need<std::string_view>("name")),
                        .kind = line.choice<SpanKind>("class", SPAN_KINDS),
                        .frame_thread = !line.flag("other_thread"),
                        .file = run_.keep(line.text("file")),
                        .line = narrow(line.number("line"))};
    const auto [entry, is_new] = paths_.try_emplace(line.need<std::uint64_t>("id"), UNTRACKED_PATH);
    if (!is_new) {
        throw Damage(Line("path ", entry->first, " already has a line").c_str());
    }
    if (info.kind == SpanKind::profiler && info.name == COLLECTION_INFO.name) {
        entry->second = COLLECTION_PATH;
    } else if (info.kind != SpanKind::untracked) {
        entry->second = run_.add_path(info);
    }
}

FrameTimes TraceReader::read_times(const Fields& times) {
    phases_.clear();
    times.each_named<std::uint64_t>("phases", [&](std::string_view name, std::uint64_t ns) {
        phases_.push_back({run_.keep(name), ns, ns});
    });
    std::size_t index = 0;
    times.each<Element>("phases_busy_ns", [&](Element busy) {
        if (index < phases_.size()) {
            phases_[index++].busy_ns = as<std::uint64_t>(busy, "phases_busy_ns");
        }
    });
    const auto frame_ns = times.need<std::uint64_t>("frame_ns");
    return {frame_ns, times.find<std::uint64_t>("busy_ns").value_or(frame_ns),
            times.find<std::uint64_t>("gpu_ns"), phases_};
}

void TraceReader::read_detail(const Fields& line, FrameRecord& frame) {
    spans_.clear();
    times_.clear();
    frame.has_detail = line.find("spans").has_value();
    if (!frame.has_detail) {
        return;
    }
    line.each<Element>("spans", [&](Element item) {
        const auto [id, thread, start_ns, ns, flags] = row_of<5>(item, "spans");
        const std::uint32_t span_path = path(id);
        run_.name_thread(thread);
        spans_.push_back({start_ns, start_ns + ns, span_path, static_cast<std::uint16_t>(thread),
                          static_cast<std::uint8_t>(run_.depth_of(span_path)),
                          static_cast<std::uint8_t>(flags)});
    });
    line.each<Element>("paths", [&](Element item) {
        const auto [id, calls, total_ns, self_ns, allocs] = row_of<5>(item, "paths");
        times_.push_back({path(id), narrow(calls), total_ns, self_ns, allocs});
    });
    std::ranges::sort(times_, {}, &PathTime::path);
    if (std::ranges::adjacent_find(times_, {}, &PathTime::path) != times_.end()) {
        throw Damage("\"paths\" has a path twice");
    }
    frame.paths = times_;
}

std::span<const Mark> TraceReader::read_marks(const Fields& line) {
    marks_.clear();
    line.each("marks", [&](const Fields& mark) {
        run_.name_thread(mark.number("thread"));
        marks_.push_back(
            {run_.keep(mark.text("name")), mark.number("at_ns"), narrow(mark.number("thread"))});
    });
    return marks_;
}

void TraceReader::take_frame(const Fields& line) {
    FrameRecord frame{.frame = line.need<std::uint64_t>("frame"),
                      .start_ns = line.number("start_ns"),
                      .times = read_times(line.need<Fields>("times")),
                      .spans_dropped = line.number("spans_dropped"),
                      .marks = read_marks(line),
                      .status = line.choice<FrameStatus>("status", STATUSES),
                      .budget_inferred = line.flag("budget_inferred"),
                      .section = look_up(sections_, line.number("section"), "section"),
                      .budget_ns = line.number("budget_ns"),
                      .typical_ns = line.number("typical_ns"),
                      .profiler_ns = line.number("profiler_ns")};
    read_detail(line, frame);
    if (const std::optional<Fields> heap = line.find<Fields>("heap")) {
        frame.heap = {heap->number("live_bytes"), heap->number("peak_bytes"),
                      heap->number("allocs")};
    }
    counters_.clear();
    line.each_named<double>("counters", [&](std::string_view name, double value) {
        counters_.push_back({run_.keep(name), value});
    });
    passes_.clear();
    line.each("gpu_passes", [&](const Fields& pass) {
        passes_.push_back({run_.keep(pass.text("name")), pass.number("start_ns"), pass.number("ns"),
                           narrow(pass.number("depth"))});
    });
    frame.counters = counters_;
    frame.gpu_passes = passes_;
    run_.add_frame(frame, spans_);
}

void TraceReader::take_hitch(const Fields& line) {
    std::vector<PathChange> changes;
    line.each<Element>("changes", [&](Element item) {
        const auto row = row_of<7>(item, "changes");
        changes.push_back({path(row[0]), row[1], row[2], row[3], row[4], row[5], row[6]});
    });
    std::vector<CounterChange> moved;
    line.each("counters_moved", [&](const Fields& counter) {
        moved.push_back(
            {run_.keep(counter.text("name")), counter.real("value"), counter.real("typical")});
    });
    const auto frame = line.need<std::uint64_t>("frame");
    // A verdict is one printable line, whoever wrote the file.
    const Line text(Printable{line.text("text")});
    run_.add_hitch({.kind = line.choice<HitchKind>("class", HITCH_KINDS),
                    .frame = frame,
                    .start_ns = line.number("start_ns"),
                    .frame_ns = line.number("frame_ns"),
                    .typical_ns = line.number("typical_ns"),
                    .first_frame = line.find<std::uint64_t>("first_frame").value_or(frame),
                    .frame_count = std::max<std::uint64_t>(line.number("frame_count"), 1),
                    .lost_ns = line.number("lost_ns"),
                    .suspect_path = path(line.number("suspect_path")),
                    .suspect = line.text("suspect"),
                    .cause = line.find<std::string_view>("cause").value_or(CAUSE_NAMES[0]),
                    .text = text,
                    .changes = changes,
                    .counters = moved,
                    .marks = read_marks(line),
                    .activity = activity_of(line.find<Fields>("activity")),
                    .typical_activity = activity_of(line.find<Fields>("typical_activity"))});
}

void TraceReader::take_snapshot(const Fields& line) {
    HeapSnapshot snapshot{line.number("frame"), line.number("live_bytes"),
                          line.number("peak_bytes")};
    line.each("tags", [&](const Fields& tag) {
        snapshot.tags.push_back({tag.choice<TagClass>("class", TAG_CLASSES),
                                 std::string(run_.keep(tag.text("name"))), tag.number("live_bytes"),
                                 tag.number("live_blocks"), tag.number("allocated_bytes"),
                                 tag.number("peak_bytes"), tag.number("allocs")});
    });
    run_.add_snapshot(std::move(snapshot));
}

void TraceReader::take_summary(const Fields& line) {
    RunSummary summary;
    line.each("groups", [&](const Fields& group) {
        summary.hitch_groups.push_back(
            {path(group.number("path")), group.number("count"), group.number("lost_ns"),
             group.number("worst_ns"), group.number("worst_frame"), run_.keep(group.text("cause")),
             group.find<std::uint64_t>("period_ns"), group.flag("first_run_only")});
    });
    line.each("heap_growth", [&](const Fields& growth) {
        summary.heap_growth.push_back(
            {growth.choice<TagClass>("class", TAG_CLASSES), run_.keep(growth.text("name")),
             std::clamp(growth.real("bytes_per_second"), 0.0, 1e18), growth.number("over_ns")});
    });
    line.each("path_totals", [&](const Fields& total) {
        const std::uint32_t id = path(total.number("path"));
        summary.paths.resize(std::max<std::size_t>(summary.paths.size(), id + 1));
        summary.paths[id] = {total.number("frames"),   total.number("calls"),
                             total.number("total_ns"), total.number("self_ns"),
                             total.number("max_ns"),   total.number("allocs")};
    });
    if (const std::optional<Fields> lost = line.find<Fields>("losses")) {
        for (const LossField& field : LOSS_FIELDS) {
            summary.losses.*field.member = lost->number(field.key);
        }
    }
    if (const std::uint64_t missing = excess(line.number("frames"), run_.frames_seen());
        missing != 0) {
        reading_.warn(Count{missing, "frame is", "frames are"},
                      " not in the file, nor in its figures");
    }
    run_.set_summary(std::move(summary));
    has_summary_ = true;
}

void TraceReader::take(const Fields& line) {
    const auto kind = line.need<std::string_view>("kind");
    if (kind == "header") {
        take_header(line);
    } else if (!has_header_) {
        throw Damage("a trace must start with its header");
    } else if (kind == "frame") {
        take_frame(line);
    } else if (kind == "path") {
        take_path(line);
    } else if (kind == "thread") {
        run_.name_thread(line.number("id"), run_.keep(line.text("name")));
    } else if (kind == "section") {
        sections_[line.number("id")] =
            run_.add_section(run_.keep(line.text("name")), line.flag("expect_slow"));
    } else if (kind == "hitch") {
        take_hitch(line);
    } else if (kind == "snapshot") {
        take_snapshot(line);
    } else if (kind == "summary") {
        take_summary(line);
    }
}

} // namespace

void read_trace(const Reading& reading) {
    reading.result.format = "perfring trace";
    TraceReader reader(reading);
    simdjson::dom::parser parser;
    if (parser.allocate(4096, MAX_NESTING) != simdjson::SUCCESS) {
        throw std::bad_alloc();
    }
    while (const std::optional<std::string_view> line = reading.source.next()) {
        if (line->find_first_not_of(" \t") == std::string_view::npos) {
            continue;
        }
        Element element;
        const simdjson::error_code error =
            parser.parse(line->data(), line->size(), false).get(element);
        if (error == simdjson::SUCCESS) {
            reader.take(Fields(element, "a line"));
        } else if (reading.source.is_torn()) {
            reading.warn("line ", reading.source.line_number(),
                         ", the last, is cut short and was left out");
        } else {
            throw Damage(error == simdjson::DEPTH_ERROR
                             ? "it is nested past the limit of 32"
                             : std::string("it is not JSON: ") + simdjson::error_message(error));
        }
    }
    if (!reader.has_summary()) {
        reading.warn("it has no summary, so the game is still running or did not end cleanly");
    }
}

} // namespace perfring::detail
