// perfring-attach: runs a game that was never built with perfring, with the overlay in it.
#include <perfring/read.hpp>

#include "base/text.hpp"
#include "launcher.hpp"
#include "model/limits.hpp"
#include "os/system.hpp"
#include "protocol.hpp"
#include "scratch_folder.hpp"
#include "trace/trace_file.hpp"
#include "trace/trace_folder.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <iostream>
#include <optional>
#include <utility>

namespace perfring::attach {
namespace {

namespace fs = std::filesystem;
using detail::Line;
using detail::Printable;

constexpr std::string_view USAGE =
    R"(Usage: perfring-attach [--trace FILE] [--budget-ms N] [--heap] -- GAME [ARGUMENT...]

Runs an SDL, OpenGL or Vulkan game, or its launcher, with perfring in it, and sums the run up at the end.
F3 works the HUD and the panel, and F4 saves a report. The exit status is the game's.

  --trace FILE   keep the whole run, for "perfring report" and perfring-view; in a folder,
                 each run gets a dated file
  --budget-ms N  how long a frame should take; without it, that is inferred
  --heap         count its allocations too, and name the places that make them
  --help, --version

If the game needs those keys: PERFRING_KEYS=overlay=F9,tools=Shift+F9,save=F10
)";

struct Request {
    std::string trace = detail::os::environment("PERFRING_TRACE");
    std::span<char* const> game{}; ///< it ends with null
    std::string budget_ms{};
    bool counts_heap = false;
};

/// What follows the first word that is no flag is the game's, whatever it looks like.
std::optional<Request> parse(std::span<char* const> words) {
    Request request;
    for (; words[0] != nullptr && words[0][0] == '-'; words = words.subspan(1)) {
        const std::string_view word = words[0];
        if (word == "--") {
            words = words.subspan(1);
            break;
        }
        if (word == "--help" || word == "-h" || word == "--version") {
            std::cout << (word == "--version" ? PERFRING_VERSION "\n" : USAGE);
            return std::nullopt;
        }
        if (word == "--heap") {
            request.counts_heap = true;
            continue;
        }
        const std::string_view flag = word.substr(0, word.find('='));
        if (flag != "--trace" && flag != "--budget-ms") {
            throw std::runtime_error(
                Line(Printable{word}, " is no flag of its own; a game's go after its name")
                    .c_str());
        }
        words = words.subspan(flag == word ? 1 : 0);
        const std::string_view next = words[0] != nullptr ? words[0] : "";
        const std::string_view value = flag == word ? next : word.substr(flag.size() + 1);
        (flag == "--trace" ? request.trace : request.budget_ms) = value;
        if (flag == "--trace" && (value.empty() || value == "--")) {
            throw std::runtime_error("--trace needs a file's name");
        }
        if (flag == "--budget-ms" && !detail::parse_budget_ms(value)) {
            throw std::runtime_error("--budget-ms needs a number from 0 to 60,000");
        }
    }
    if (words[0] == nullptr) {
        throw std::runtime_error(
            "name a game: perfring-attach [--trace FILE] -- GAME [ARGUMENT...]");
    }
    request.game = words;
    return request;
}

/// Fails at once if the trace cannot be written, and not after an hour's play.
void check_trace(const fs::path& trace) {
    std::error_code unknown;
    if (detail::is_trace_folder(trace)) {
        fs::create_directories(trace, unknown);
    }
    if (access((fs::exists(trace, unknown) ? trace : trace.parent_path() / "").c_str(), W_OK) !=
        0) {
        throw std::runtime_error(
            Line("cannot write the trace ", Printable{trace.string()}, ": ", std::strerror(errno))
                .c_str());
    }
}

/// How many processes presented a frame.
unsigned count_runs(const fs::path& folder) {
    unsigned count = 0;
    for (std::error_code unknown; fs::exists(folder / run_file(count + 1).data(), unknown);) {
        ++count;
    }
    return count;
}

/// The files that those processes wrote. `earlier` are the dated traces that were there before.
std::vector<std::string> traces_of_runs(const fs::path& trace, unsigned runs,
                                        const std::set<std::string>& earlier) {
    std::vector<std::string> paths;
    if (detail::is_trace_folder(trace)) {
        std::ranges::set_difference(detail::dated_traces_in(trace), earlier,
                                    std::back_inserter(paths));
        return paths;
    }
    for (unsigned number = 1; number <= runs; ++number) {
        paths.push_back(detail::numbered_trace_path(trace.string(), number));
    }
    return paths;
}

void sum_up(const std::vector<std::string>& traces, bool is_kept, std::time_t started) {
    for (std::error_code unknown; const std::string& path : traces) {
        // Reading a pipe or a device would wait for ever.
        if (!fs::is_regular_file(path, unknown)) {
            continue;
        }
        const ReadResult result = read_file(path, {.keep = Keep::summary});
        if (result.error.empty() &&
            std::cmp_less(result.capture.details().started_unix_s, started)) {
            std::cerr << Line("perfring-attach: nothing was recorded in ", Printable{path},
                              ", which is an earlier run's\n")
                             .view();
            continue;
        }
        std::cerr << (result.error.empty() ? short_summary(result.capture)
                                           : "perfring-attach: " + result.error + '\n');
        if (!result.ended_cleanly) {
            std::cerr << "  It did not exit in the usual way, so its last 250 ms may be missing.\n";
        }
        if (is_kept) {
            std::cerr << Line("  The trace is ", Printable{path}, '\n').view();
        }
    }
}

Ending run(const Request& request) {
    std::optional<cli::ScratchFolder> scratch;
    fs::path folder;
    fs::path trace = request.trace.empty() ? "" : fs::absolute(request.trace);
    if (!trace.empty()) {
        check_trace(trace);
    }
    std::string why_not;
    try {
        folder = fs::absolute(scratch.emplace().path());
        trace = trace.empty() ? folder / "trace.jsonl" : trace;
        setenv(BUDGET_VARIABLE, request.budget_ms.c_str(), 1);
        why_not = prepare_environment(folder, trace, request.counts_heap);
    } catch (const std::system_error& failure) {
        why_not = Line(Printable{failure.what()}).view();
    }
    if (!why_not.empty()) {
        say_why_not(why_not.c_str());
    }

    const std::set<std::string> earlier_traces = detail::dated_traces_in(trace);
    const std::time_t started = std::time(nullptr);
    bool has_warned = false;
    const Ending ending = run_child(request.game, [&] {
        if (const char* const why =
                why_not.empty() && count_runs(folder) == 0 ? why_no_frames(folder) : nullptr) {
            has_warned = true;
            say_why_not(why, Line(" (so far, after ", unsigned{GRACE_SECONDS}, " s)").c_str());
        }
    });
    if (ending.error != 0) {
        std::cerr << Line("perfring-attach: cannot run ", Printable{request.game[0]}, ": ",
                          std::strerror(ending.error), '\n')
                         .view();
    } else if (const unsigned runs = why_not.empty() ? count_runs(folder) : 0; runs != 0) {
        sum_up(traces_of_runs(trace, runs, earlier_traces), !request.trace.empty(), started);
    } else if (why_not.empty()) {
        if (ending.left_others_running) {
            std::cerr << "perfring-attach: no summary: the launcher has ended, and left something "
                         "running\n";
        } else if (const char* const why = has_warned ? nullptr : why_no_frames(folder)) {
            say_why_not(why);
        }
    }
    return ending;
}

} // namespace
} // namespace perfring::attach

int main(int count, char** words) {
    using namespace perfring::attach;
    try {
        if (const std::optional<Request> request =
                parse({words + 1, static_cast<std::size_t>(count)})) {
            end_like(run(*request));
        }
        return 0;
    } catch (const std::exception& failure) {
        std::cerr << "perfring-attach: " << failure.what() << '\n';
        return 1;
    }
}
