#include "commands.hpp"

#include "report/exports.hpp"
#include "report/playtest.hpp"
#include "report/text_report.hpp"
#include "stats/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace perfring::cli {
namespace {

using namespace detail;

constexpr std::uint32_t JSON_VERSION = 1;

/// With its warnings and any error said, and its progress once it has taken a second.
ReadResult read_aloud(const std::string& file, ReadOptions options) {
    using Clock = std::chrono::steady_clock;
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    Clock::time_point next = Clock::now() + std::chrono::seconds(1);
    bool shown = false;
    options.progress = [&](double share) {
        if (Clock::now() >= next) {
            next = Clock::now() + std::chrono::milliseconds(on_terminal ? 200 : 5000);
            shown = on_terminal;
            std::cerr << Line("reading ", Printable{file}, ": ", Fixed{share * 100, 0},
                              on_terminal ? "%\r" : "%\n")
                             .view();
        }
    };
    ReadResult result = read_file(file, options);
    std::cerr << (shown ? "\x1B[K" : "");
    for (const std::string& warning : result.warnings) {
        std::cerr << "perfring: warning: " << warning << '\n';
    }
    if (!result.error.empty()) {
        complain(result.error);
    }
    return result;
}

bool has_something(const ReadResult& result) noexcept {
    return result.error.empty() || result.capture.summary().frames != 0;
}

} // namespace

int complain(std::string_view why) {
    std::cerr << "perfring: " << why << '\n';
    return 1;
}

int report(const std::vector<std::string>& files, const ReadOptions& options, bool as_json) {
    const bool many = files.size() > 1;
    Playtest playtest;
    std::string json_text;
    std::string text;
    Json json(json_text);
    json.open('{').field("version", JSON_VERSION);
    if (many) {
        json.key("runs").open('[');
    }
    int status = 0;
    for (const std::string& file : files) {
        const ReadResult result = read_aloud(file, options);
        status = result.error.empty() ? status : 1;
        if (!has_something(result)) {
            continue;
        }
        playtest.add(file, result.capture);
        if (as_json) {
            (many ? json.open('{') : json).field("file", file).field("format", result.format);
            write_run_fields(json, result.capture);
            static_cast<void>(many ? json.close('}') : json);
        }
        if (!many) {
            Line title(Printable{file}, ": ", result.format);
            if (!result.program.empty()) {
                title << " of " << Printable{result.program};
            }
            text = title.c_str() + ("\n" + text_report(result.capture));
        }
    }
    if (!many && text.empty()) {
        return status;
    }
    playtest.write_suspects(many ? json.close(']') : json);
    json.close('}');
    std::cout << (as_json ? json_text + "\n" : (many ? playtest.text() : text));
    return status;
}

int export_frames(const std::string& file, const ReadOptions& options, const std::string& chrome,
                  const std::string& csv) {
    const std::string& path = chrome.empty() ? csv : chrome;
    if (std::error_code unknown; path != "-" && std::filesystem::is_regular_file(path, unknown)) {
        return complain(
            Line(Printable{path}, " exists, and is left as it is; remove it or name another file"));
    }
    const ReadResult result = read_aloud(file, options);
    if (!has_something(result)) {
        return 1;
    }
    if (result.capture.frames().size() < result.capture.summary().frames) {
        std::cerr << Line("perfring: warning: only the last ",
                          Grouped{result.capture.frames().size()},
                          " frames fit in memory; --frames picks others\n")
                         .view();
    }
    std::ofstream stream;
    if (path != "-") {
        stream.open(path, std::ios::binary);
    }
    std::ostream& out = path != "-" ? stream : std::cout;
    if (out) {
        (chrome.empty() ? write_csv : write_chrome)(out, result.capture);
    }
    if (!out.flush()) {
        return complain(Line("cannot write ", Printable{path}, ": ", std::strerror(errno)));
    }
    return result.error.empty() ? 0 : 1;
}

int heap(const std::string& file, const ReadOptions& options, std::uint64_t from,
         std::uint64_t to) {
    if (from > to) {
        return complain("--from is after --to");
    }
    const ReadResult result = read_aloud(file, options);
    const std::span<const HeapSnapshot> snapshots = result.capture.heap_snapshots();
    if (snapshots.empty()) {
        return result.error.empty()
                   ? complain(Line(Printable{file}, " has no heap snapshots; they are in the trace "
                                                    "of a game that links perfring::heap"))
                   : 1;
    }
    const auto last_by = [&](std::uint64_t frame) {
        const HeapSnapshot* found = &snapshots.front();
        for (const HeapSnapshot& snapshot : snapshots) {
            found = snapshot.frame <= frame ? &snapshot : found;
        }
        return found;
    };
    std::cout << heap_report(*last_by(std::max(from, options.first_frame)),
                             *last_by(std::min(to, options.last_frame)));
    return result.error.empty() ? 0 : 1;
}

} // namespace perfring::cli
