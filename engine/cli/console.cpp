#include "console.hpp"

#include "base/text.hpp"
#include "report/files.hpp"
#include "system.hpp"

#include <filesystem>
#include <iostream>
#include <set>

namespace perfring::cli {

using namespace detail;

int fail(std::string_view why) {
    std::cerr << "perfring: " << why << '\n';
    return 1;
}

void warn(std::string_view what) {
    std::cerr << "perfring: warning: " << what << '\n';
}

Progress::Progress()
    : next_(std::chrono::steady_clock::now() + std::chrono::seconds(1)),
      on_terminal_(is_error_stream_a_terminal()) {}

Progress::~Progress() {
    std::cerr << (shown_ && on_terminal_ ? "\x1B[K" : "");
}

void Progress::show(std::string_view text) {
    if (const auto now = std::chrono::steady_clock::now(); now >= next_) {
        next_ = now + std::chrono::milliseconds(on_terminal_ ? 200 : 5000);
        shown_ = true;
        std::cerr << text << (on_terminal_ ? "\x1B[K\r" : "\n");
    }
}

ReadResult read_run(const std::string& file, ReadOptions options, bool skips_summary) {
    ReadResult result = [&] {
        Progress progress;
        options.progress = [&](double share) {
            progress.show(Line("reading ", Printable{file}, ": ", Fixed{share * 100, 0}, '%'));
        };
        return read_file(file, options);
    }();
    for (const std::string& warning : result.warnings) {
        warn(warning);
    }
    if (result.is_summary && skips_summary) {
        warn("skipped " + result.error);
    } else if (!result.error.empty()) {
        fail(result.error);
    }
    return result;
}

ReadOptions without_spans(ReadOptions options) {
    options.keep = Keep::totals;
    return options;
}

bool has_data(const ReadResult& result) noexcept {
    return result.error.empty() || result.capture.summary().frames != 0;
}

bool check_outputs(std::initializer_list<std::string> paths, bool as_json) {
    std::set<std::string> seen;
    for (const std::string& path : paths) {
        if (!path.empty() && !seen.insert(path).second) {
            throw std::runtime_error(path + " is named for two outputs");
        }
        if (std::error_code unknown;
            path != "-" && std::filesystem::is_regular_file(path_of(path), unknown)) {
            throw std::runtime_error(
                path + " exists, and is left as it is; remove it or name another file");
        }
    }
    if (seen.contains("-") && as_json) {
        throw std::runtime_error("--json needs standard output for itself");
    }
    return seen.contains("-");
}

void write_output(const std::string& path, std::string_view bytes) {
    if (path == "-") {
        std::cout << bytes;
    } else if (const Outcome written = write_file(path, bytes, Existing::keep); !written) {
        throw std::runtime_error(written.error);
    }
}

} // namespace perfring::cli
