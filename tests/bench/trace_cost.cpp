// The size of a trace, and the time and memory that `perfring report` takes on one and on many.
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

/// At 60 fps: 200 spans in three phases, four counters, and a hitch every ten seconds, in one of
/// `suspects` places.
void play(const std::string& path, std::uint64_t frames, std::uint64_t suspects,
          std::uint64_t seed) {
    std::uint64_t now_ns = 0;
    Profiler profiler({.clock = {[](void* now) { return *static_cast<std::uint64_t*>(now); },
                                 &now_ns, 1'000'000'000},
                       .trace_path = path,
                       .build = std::to_string(seed % 3)});
    std::mt19937_64 random(seed);
    const auto work = [&](int calls) {
        for (int call = 0; call < calls; ++call) {
            PERFRING_SPAN("entity");
            now_ns += 40'000 + random() % 20'000;
        }
    };
    for (std::uint64_t frame = 1; frame <= frames; ++frame) {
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
            if (frame % 600 == 350) {
                PERFRING_SPAN_DYNAMIC("job " + std::to_string(random() % suspects));
                now_ns += 40'000'000;
            }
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
double time_ratio(const std::vector<std::string>& command, const std::vector<std::string>& base,
                  std::size_t rounds = 9) {
    std::vector<double> ratios(rounds);
    for (double& ratio : ratios) {
        ratio = cost_of(command).seconds / cost_of(base).seconds;
    }
    std::ranges::sort(ratios);
    return ratios[ratios.size() / 2];
}

/// Prints each figure beside its upper limit.
struct Rows {
    void operator()(const char* what, double figure, double target) {
        std::printf("%-58s %8.2f  target %g%s\n", what, figure, target,
                    figure <= target ? "" : "  MISSED");
        std::fflush(stdout);
        status = figure <= target ? status : 2;
    }

    int status = 0;
};

int measure_playtest(const std::string& self, const std::string& perfring, const fs::path& folder) {
    // They are links to twenty different runs, since a thousand would take 20 GB.
    constexpr unsigned DIFFERENT = 20;
    const auto file = [&](const char* part, unsigned number) {
        return folder / part / (std::to_string(number) + ".jsonl");
    };
    fs::create_directory(folder / "many");
    fs::create_directory(folder / "few");
    for (unsigned run = 0; run < 1000; ++run) {
        if (run < DIFFERENT) {
            cost_of({self, "--play-ten-minutes", file("many", run), std::to_string(run)});
        } else {
            fs::create_hard_link(file("many", run % DIFFERENT), file("many", run));
        }
        if (run < 100) {
            fs::create_hard_link(file("many", run), file("few", run));
        }
    }
    const std::string page = folder / "playtest.html";
    const std::vector<std::string> few = {perfring, "report", folder / "few", "--html", "-"};
    std::vector<std::string> few_on_one_core = {"/usr/bin/taskset", "--cpu-list", "0"};
    std::vector<std::string> few_on_two_cores = {"/usr/bin/taskset", "--cpu-list", "0,1"};
    few_on_one_core.insert(few_on_one_core.end(), few.begin(), few.end());
    few_on_two_cores.insert(few_on_two_cores.end(), few.begin(), few.end());

    Rows row;
    const double seconds_before = cost_of(few).seconds;
    const Cost many = cost_of({perfring, "report", folder / "many", "--html", page});
    std::printf("1,000 ten-minute traces took %.1f s\n", many.seconds);
    row("That, as a multiple of 100", 2 * many.seconds / (seconds_before + cost_of(few).seconds),
        12);
    row("Its peak memory, in MB", many.resident_mb, 500);
    row("Its page, in MB", static_cast<double>(fs::file_size(page)) / 1e6, 10);
    row("The time on two cores, as a multiple of that on one",
        time_ratio(few_on_two_cores, few_on_one_core, 3), 1 / 1.6);
    return row.status;
}

int measure(const std::string& self, const std::string& perfring, const std::string& folder) {
    const std::string hour = folder + "/hour.jsonl";
    const std::string longer = folder + "/longer.jsonl";
    Rows row;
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
    return row.status;
}

} // namespace

int main(int count, char** arguments) {
    try {
        const std::vector<std::string> words(arguments, arguments + count);
        if (words.at(1) == "--play") {
            play(words.at(2), HOUR_FRAMES, 1, 1);
        } else if (words[1] == "--play-ten-minutes") {
            play(words.at(2), HOUR_FRAMES / 6, 300, std::stoull(words.at(3)));
        } else if (words[1] == "--playtest") {
            return measure_playtest(words[0], words.at(2), words.at(3));
        } else if (words[1] == "--parse") {
            parse_barely(words.at(2));
        } else if (words[1] == "--repeat") {
            repeat_hour(words.at(2), words.at(3), std::stoull(words.at(4)));
        } else {
            return measure(words[0], words[1], words.at(2));
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "trace_cost [--playtest] PERFRING SCRATCH_FOLDER: %s\n", error.what());
        return 1;
    }
}
