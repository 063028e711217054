// The size of a trace, and the time and memory that `perfring report` takes to read one.
#include <perfring/perfring.hpp>
#include <perfring/read.hpp>

#include "os/counter.hpp"
#include "trace/lines.hpp"

#include <fcntl.h>
#include <simdjson.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>

namespace {

namespace fs = std::filesystem;
using namespace perfring;

constexpr std::uint64_t HOUR_FRAMES = 216'000;

/// An hour at 60 fps: 200 spans in three phases, four counters, and a hitch every ten seconds.
void play_an_hour(const std::string& path) {
    std::uint64_t now_ns = 0;
    Profiler profiler({.clock = {[](void* now) { return *static_cast<std::uint64_t*>(now); },
                                 &now_ns, 1'000'000'000},
                       .trace_path = path});
    std::mt19937_64 random(1);
    const auto work = [&](int calls) {
        for (int call = 0; call < calls; ++call) {
            PERFRING_SPAN("entity");
            now_ns += 40'000 + random() % 20'000;
        }
    };
    for (std::uint64_t frame = 1; frame <= HOUR_FRAMES; ++frame) {
        profiler.begin_frame();
        PERFRING_COUNTER("draw calls", random() % 3000);
        PERFRING_COUNTER("triangles", random() % 900'000);
        PERFRING_COUNTER("entities", random() % 500);
        PERFRING_COUNTER("voices", random() % 32);
        {
            PERFRING_PHASE("input");
            work(3);
        }
        {
            PERFRING_PHASE("update");
            work(120);
            now_ns += frame % 600 == 350 ? 40'000'000U : 0;
        }
        {
            PERFRING_PHASE("draw");
            work(73);
        }
        {
            PERFRING_WAIT("present");
            now_ns += 16'666'667 - now_ns % 16'666'667 + random() % 99'999;
        }
        profiler.set_gpu_time(frame, 5'000'000 + random() % 999'999);
        profiler.end_frame();
        if (frame % 1000 == 0) {
            profiler.flush(); // or the game would outrun the writer
        }
    }
    if (profiler.capture().summary().losses.trace_records != 0) {
        throw std::runtime_error("the trace lost records");
    }
}

/// The same hour, over and over.
void repeat_hour(const std::string& hour, const std::string& path, std::uint64_t hours) {
    const Capture run = read_file(hour).capture;
    std::string text;
    detail::write_header(text, run.details(), detail::TraceSource::stream);
    for (std::uint32_t id = 1; id < run.paths().size(); ++id) {
        detail::write_path(text, id, run.paths()[id]);
    }
    std::ofstream file(path, std::ios::binary);
    for (std::uint64_t before = 0; before < hours * HOUR_FRAMES; before += HOUR_FRAMES) {
        for (FrameRecord frame : run.frames()) {
            frame.frame += before;
            detail::write_frame(text, frame);
        }
        for (Hitch hitch : run.hitches()) {
            hitch.frame += before;
            hitch.first_frame += before;
            detail::write_hitch(text, hitch);
        }
        file << text;
        text.clear();
    }
    detail::write_summary(text, {});
    if (!(file << text).flush()) {
        throw std::runtime_error("cannot write " + path);
    }
}

/// Reads the file a megabyte at a time, and builds each line's DOM.
void parse_barely(const std::string& path) {
    constexpr std::size_t BLOCK = std::size_t{1} << 20U;
    std::ifstream file(path, std::ios::binary);
    std::string text(2 * BLOCK + simdjson::SIMDJSON_PADDING, ' ');
    simdjson::dom::parser parser;
    for (std::size_t size = 0; file.read(&text[size], BLOCK).gcount() > 0;) {
        std::string_view rest(text.data(), size + static_cast<std::size_t>(file.gcount()));
        for (std::size_t end = rest.find('\n'); end != std::string::npos; end = rest.find('\n')) {
            // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the size
            if (parser.parse(rest.data(), end, false).error() != simdjson::SUCCESS) {
                throw std::runtime_error("simdjson refused a line");
            }
            rest.remove_prefix(end + 1);
        }
        size = rest.size();
        std::copy(rest.begin(), rest.end(), text.begin());
    }
}

struct Cost {
    double seconds = 0;
    double resident_mb = 0;
};

/// In a process of its own, with its output thrown away.
Cost cost_of(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&quiet, STDOUT_FILENO, STDERR_FILENO);
    const std::uint64_t start_ns = detail::os::steady_ns();
    pid_t child = 0;
    int status = posix_spawn(&child, arguments[0], &quiet, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&quiet);
    rusage usage{};
    if (status != 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        throw std::runtime_error(words[0] + " " + words[1] + " failed");
    }
    return {static_cast<double>(detail::os::steady_ns() - start_ns) / 1e9,
            static_cast<double>(usage.ru_maxrss) * 1024 / 1e6};
}

/// The median, over rounds in which the two take turns.
double time_ratio(const std::vector<std::string>& command, const std::vector<std::string>& base) {
    std::array<double, 9> ratios{};
    for (double& ratio : ratios) {
        ratio = cost_of(command).seconds / cost_of(base).seconds;
    }
    std::ranges::sort(ratios);
    return ratios[ratios.size() / 2];
}

int measure(const std::string& self, const std::string& perfring, const std::string& folder) {
    const std::string hour = folder + "/hour.jsonl";
    const std::string longer = folder + "/longer.jsonl";
    bool all_hold = true;
    const auto row = [&](const char* what, double figure, double target) {
        std::printf("%-58s %8.2f  target %g%s\n", what, figure, target,
                    figure <= target ? "" : "  MISSED");
        std::fflush(stdout);
        all_hold &= figure <= target;
    };
    // Each in a process of its own, since a child's peak memory starts from its parent's.
    cost_of({self, "--play", hour});
    const std::uint64_t hour_bytes = fs::file_size(hour);
    row("An hour's trace, in MB", static_cast<double>(hour_bytes) / 1e6, 200);
    row("report, as a multiple of simdjson's bare parse",
        time_ratio({perfring, "report", hour}, {self, "--parse", hour}), 2);
    cost_of({self, "--repeat", hour, longer, "10"});
    row("report on ten hours, as a multiple of one",
        time_ratio({perfring, "report", longer}, {perfring, "report", hour}), 12);
    cost_of({self, "--repeat", hour, longer, std::to_string(5'100'000'000 / hour_bytes + 1)});
    row("report's peak memory on 5 GB, in MB", cost_of({perfring, "report", longer}).resident_mb,
        500);
    return all_hold ? 0 : 2;
}

} // namespace

int main(int count, char** arguments) {
    try {
        const std::vector<std::string> words(arguments, arguments + count);
        if (words.at(1) == "--play") {
            play_an_hour(words.at(2));
        } else if (words[1] == "--parse") {
            parse_barely(words.at(2));
        } else if (words[1] == "--repeat") {
            repeat_hour(words.at(2), words.at(3), std::stoull(words.at(4)));
        } else {
            return measure(words[0], words[1], words.at(2));
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "trace_cost PERFRING SCRATCH_FOLDER: %s\n", error.what());
        return 1;
    }
}
