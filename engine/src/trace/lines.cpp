#include "trace/lines.hpp"

#include "model/frame_copy.hpp"
#include "trace/schema.hpp"

namespace perfring::detail {
namespace {

using schema::LineKind;

/// The `io` that writes a table's fields into an open JSON object. See trace/schema.hpp.
class FieldWriter {
public:
    explicit FieldWriter(Json& json) noexcept : json_(json) {}

    template <class Value>
    void field(std::string_view key, const Value& value, schema::Rules rules = 0) {
        bool is_zero = false;
        if constexpr (std::is_scalar_v<Value>) {
            is_zero = value == Value{};
        } else if constexpr (std::ranges::range<Value>) {
            is_zero = value.empty();
        }
        if (!is_zero || (rules & schema::OMIT_ZERO) == 0) {
            json_.key(key);
            write(value);
        }
    }
    template <class Value>
    void field(std::string_view key, const std::optional<Value>& value, schema::Rules rules = 0) {
        if (value) {
            field(key, *value, rules);
        }
    }
    void field(std::string_view key, bool value, schema::Rules rules = 0) {
        field<bool>(key, value != ((rules & schema::NEGATED) != 0), rules);
    }
    void field_or(std::string_view key, const auto& value, const auto& /*fallback*/) {
        field(key, value);
    }
    void field_if(std::string_view key, const auto& value, bool present, schema::Rules rules = 0) {
        if (present) {
            field(key, value, rules);
        }
    }
    void object(std::string_view key, auto table) {
        json_.key(key).open('{');
        table(*this);
        json_.close('}');
    }
    void by_name(std::string_view key, auto items, auto member, schema::Rules rules = 0) {
        if ((rules & schema::OMIT_ZERO) == 0 || !items.empty()) {
            json_.list(
                key, items, [&](auto& item) { json_.named(item.name).value(item.*member); }, '{');
        }
    }
    void array_of(std::string_view key, auto items, auto member, auto /*fallback*/) {
        json_.list(key, items, [&](auto& item) { json_.value(item.*member); });
    }

private:
    template <class Value>
    void write(const Value& value) {
        if constexpr (std::is_enum_v<Value>) {
            json_.value(name_of(value, schema::names_of(value)));
        } else if constexpr (requires { json_.value(value); }) {
            json_.value(value);
        } else if constexpr (requires { schema::columns(value); }) {
            std::apply([&](auto... numbers) { json_.row(numbers...); }, schema::columns(value));
        } else if constexpr (std::ranges::range<Value>) {
            json_.open('[');
            write_items(value);
            json_.close(']');
        } else {
            json_.open('{');
            schema::fields(*this, value);
            json_.close('}');
        }
    }

    void write_items(const auto& items) {
        for (const auto& item : items) {
            write(item);
        }
    }
    void write_items(const SpanRange& spans) {
        const SpanStorage& storage = storage_of(spans);
        for (const StoredSpan& span : std::span(storage.spans, storage.count)) {
            const std::uint64_t rate = storage.names->ticks_per_second;
            const std::uint64_t start_ns = ticks_to_ns(span.start_ticks, rate);
            write(schema::SpanRow{span.path, span.thread, start_ns,
                                  ticks_to_ns(span.end_ticks, rate) - start_ns, span.flags});
        }
    }
    void write_items(const std::vector<PathSummary>& totals) {
        for (std::uint32_t path = 0; path < totals.size(); ++path) {
            if (totals[path].frames != 0) {
                json_.open('{');
                schema::path_total_fields(*this, path, totals[path]);
                json_.close('}');
            }
        }
    }

    Json& json_;
};

/// Appends a whole line. `table` is given a FieldWriter, to write the fields after the kind.
void write_line(std::string& out, LineKind kind, auto table) {
    Json json(out);
    FieldWriter io(json.open('{').field(schema::KIND_KEY, name_of(kind, schema::LINE_KINDS)));
    table(io);
    json.close('}');
    out += '\n';
}

} // namespace

void write_finding_fields(Json& json, const Hitch& hitch) {
    FieldWriter io(json);
    schema::hitch_finding_fields(io, hitch);
}

void write_hung_threads(Json& json, const Hang& hang) {
    FieldWriter io(json);
    schema::hang_thread_fields(io, hang);
}

void write_header(std::string& out, const RunDetails& details, TraceSource source) {
    const std::string_view source_name = name_of(source, SOURCES);
    write_line(out, LineKind::header, [&](auto& io) {
        io.field(schema::VERSION_KEY, TRACE_VERSION);
        schema::header_line(io, details, source_name);
    });
}

void write_display(std::string& out, std::string_view gpu, std::uint32_t width,
                   std::uint32_t height) {
    write_line(out, LineKind::display,
               [&](auto& io) { schema::display_line(io, gpu, width, height); });
}

void write_path(std::string& out, std::uint32_t id, const PathInfo& path) {
    write_line(out, LineKind::path, [&](auto& io) { schema::path_line(io, id, path); });
}

void write_thread(std::string& out, std::uint32_t id, std::string_view name) {
    write_line(out, LineKind::thread, [&](auto& io) { schema::thread_line(io, id, name); });
}

void write_section(std::string& out, std::uint32_t id, std::string_view name, bool expect_slow) {
    write_line(out, LineKind::section,
               [&](auto& io) { schema::section_line(io, id, name, expect_slow); });
}

void write_frame(std::string& out, const FrameRecord& frame, bool context) {
    write_line(out, LineKind::frame, [&](auto& io) { schema::frame_line(io, frame, context); });
}

void write_hitch(std::string& out, const Hitch& hitch, bool amends) {
    write_line(out, amends ? LineKind::verdict : LineKind::hitch,
               [&](auto& io) { schema::hitch_line(io, hitch); });
}

void write_hang(std::string& out, const Hang& hang) {
    write_line(out, LineKind::hang, [&](auto& io) { schema::hang_line(io, hang); });
}

void write_resumed(std::string& out, std::uint64_t frame) {
    write_line(out, LineKind::resumed, [&](auto& io) { schema::resumed_line(io, frame); });
}

void write_snapshot(std::string& out, const HeapSnapshot& snapshot) {
    write_line(out, LineKind::snapshot, [&](auto& io) { schema::snapshot_line(io, snapshot); });
}

void write_diff(std::string& out, const HeapDiff& diff) {
    write_line(out, LineKind::diff, [&](auto& io) { schema::diff_line(io, diff); });
}

void write_latencies(std::string& out, std::span<const LatencySummary> latencies) {
    if (!latencies.empty()) {
        write_line(out, LineKind::stats, [&](auto& io) { schema::stats_line(io, latencies); });
    }
}

void write_trends(std::string& out, std::span<const Trend> trends) {
    write_line(out, LineKind::trends, [&](auto& io) { schema::trends_line(io, trends); });
}

void write_outline(std::string& out, const RunOutline& outline) {
    const std::vector<RunOutline::Point> points = outline.points();
    write_line(out, LineKind::outline, [&](auto& io) { schema::outline_line(io, points); });
}

void write_note(std::string& out, std::string_view text) {
    write_line(out, LineKind::note, [&](auto& io) { schema::note_line(io, text); });
}

void write_summary(std::string& out, const RunSummary& summary, RunEnding ended) {
    write_line(out, LineKind::summary, [&](auto& io) { schema::summary_line(io, summary, ended); });
}

} // namespace perfring::detail
