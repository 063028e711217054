#include <perfring/read.hpp>

#include "model/limits.hpp"
#include "read/cells.hpp"
#include "read/readers.hpp"
#include "trace/schema.hpp"

#include <algorithm>

namespace perfring {
namespace detail {
namespace {

using Reader = void (*)(const Reading&);

/// Any of them may have a title above it.
Reader table_reader_for(std::string_view start) {
    for (std::size_t count = 0; count < MAX_TITLE_LINES && !start.empty(); ++count) {
        const std::string_view line = start.substr(0, start.find_first_of("\r\n"));
        if (starts_unreal(line)) {
            return read_unreal;
        }
        if (starts_afterburner(line)) {
            return read_afterburner;
        }
        start.remove_prefix(std::min(start.find_first_not_of("\r\n", line.size()), start.size()));
    }
    return read_table;
}

/// Tells the format from the start of the file.
Reader reader_for(std::string_view start) {
    constexpr std::string_view SPACE = " \t\r\n";
    const auto take = [&](std::string_view token) {
        start.remove_prefix(std::min(start.find_first_not_of(SPACE), start.size()));
        const bool there = start.starts_with(token);
        start.remove_prefix(there ? token.size() : 0);
        return there;
    };
    if (start.find_first_not_of(SPACE) == std::string_view::npos) {
        throw Refusal("it is empty");
    }
    if (start.substr(0, 4096).find('\0') != std::string_view::npos) {
        throw Refusal("it is not text; perfring reads traces, CSV logs and Chrome traces, gzipped "
                      "or not. If it is UTF-16 without a byte-order mark, save it as UTF-8");
    }
    const std::string_view all = start;
    if (take("{")) {
        const auto has = [&](std::string_view key) {
            return all.find(key) != std::string_view::npos;
        };
        if (has("\"Runs\"") && has("\"CaptureData\"") && !has("\"traceEvents\"") &&
            !start.starts_with(in_quotes(schema::KIND_KEY))) {
            return read_capframex;
        }
        // A trace's first key is its kind, unless a tool has sorted the keys.
        const std::string kind = in_quotes(schema::KIND_KEY);
        const std::string_view line = start.substr(0, start.find('\n'));
        const bool is_trace =
            take(kind) || (line.find(kind) != std::string_view::npos &&
                           line.find("\"traceEvents\"") == std::string_view::npos);
        return is_trace ? read_trace : read_chrome;
    }
    return take("[") && (take("{") || take("]")) ? read_chrome : table_reader_for(all);
}

void explain_no_frames(const RunBuilder& run, const ReadOptions& options, const Capture& capture) {
    if (run.frames_seen() == 0 || capture.summary().frames != 0) {
        return;
    }
    Line why("none of its ", Count{run.frames_seen(), "frame", "frames"}, " is among those chosen");
    if (!options.section.empty()) {
        why << "; its sections are:" << (capture.summary().sections.size() == 1 ? " none" : "");
        for (const SectionSummary& section : std::span(capture.summary().sections).subspan(1)) {
            why << ' ' << in_quotes(section.name);
        }
    }
    throw Refusal(why.c_str());
}

void read_into(ReadResult& result, const std::string& path, const ReadOptions& options) {
    if (!is_valid_budget(options.budget_ms)) {
        throw Refusal("the budget must be from 0 to 60,000 ms");
    }
    LineSource source(path, options.progress);
    RunBuilder run(options, source.file_bytes());
    try {
        reader_for(source.unread())({source, run, options, result});
    } catch (const Damage& damage) {
        const std::uint64_t line = source.line_number();
        result.error = (line != 0 ? "line " + std::to_string(line) + ": " : "") + damage.what();
    }
    result.capture = run.finish();
    if (result.error.empty()) {
        explain_no_frames(run, options, result.capture);
    }
}

} // namespace
} // namespace detail

ReadResult read_file(const std::string& path, const ReadOptions& options) {
    ReadResult result;
    try {
        detail::read_into(result, path, options);
    } catch (const std::bad_alloc&) {
        result.error = "there is not enough memory to read it";
    } catch (const std::runtime_error& refusal) {
        result.error = refusal.what();
    }
    const std::string name(detail::Line(detail::Printable{path}, ": "));
    for (std::string& warning : result.warnings) {
        warning.insert(0, name);
    }
    result.error.insert(0, result.error.empty() ? "" : name);
    return result;
}

} // namespace perfring
