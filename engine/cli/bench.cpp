#include "bench/compare/run_digest.hpp"
#include "bench/difference.hpp"
#include "bench/strict_json.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "report/files.hpp"
#include "report/words.hpp"
#include "scratch_folder.hpp"
#include "system.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace perfring::cli {
namespace {

using namespace detail;

struct CommandFailure {
    int status = 1;
    std::string message{};
};

/// Takes one sample of a shell command at a time: how long it ran or, with --metric, a figure from
/// the trace that it wrote.
class CommandSampler {
public:
    CommandSampler(const BenchRequest& request, const ReadOptions& options) : options_(options) {
        if (!request.metric.empty()) {
            metric_ = RunMetric::parse(request.metric);
            set_environment("PERFRING_TRACE", trace_);
        }
    }

    /// Throws CommandFailure.
    void sample(const std::string& command, BenchTimer& timer) const {
        const auto stop = [&](int status, std::string_view why) {
            throw CommandFailure{status,
                                 join_text(Printable{command}, ": ", why, '\n') + tail_of(errors_)};
        };
        std::filesystem::remove(path_of(trace_));
        if (!metric_) {
            timer.start();
        }
        const int status = run_in_shell(command, errors_);
        timer.stop();
        if (status != 0) {
            stop(status, "it ended with status " + std::to_string(status));
        }
        if (!metric_) {
            return;
        }
        if (!std::filesystem::exists(path_of(trace_))) {
            stop(1, "it left no trace; --metric needs a game that has perfring in it");
        }
        const ReadResult result = read_file(trace_, without_spans(options_));
        const std::optional<double> ms = RunDigest(result.capture).figure(*metric_);
        if (!ms || !result.error.empty()) {
            stop(1, result.error.empty()
                        ? "its trace has too little for a figure of " + metric_->words()
                        : result.error);
        }
        timer.add_ms(ms.value_or(0));
    }

private:
    const ReadOptions& options_;
    std::optional<RunMetric> metric_;
    ScratchFolder scratch_;
    std::string trace_ = scratch_.file("trace.jsonl");
    std::string errors_ = scratch_.file("errors.txt");
};

BenchResult measure(const BenchRequest& request, const ReadOptions& options) {
    const CommandSampler sampler(request, options);
    Progress progress;
    BenchOptions settings = request.options;
    settings.progress = [&](std::string_view name, std::int64_t taken) {
        const auto number = static_cast<std::size_t>(taken + 1);
        const bool shows_total = number <= request.options.samples && !request.once;
        const Word total(" of ", request.options.samples);
        const Word step("sample ", number, shows_total ? total.view() : "");
        progress.show(
            Line(taken < 0 ? "warming up" : step.view(), ": ", Printable{utf8_prefix(name, 50)}));
    };
    BenchRunner runner(settings);
    for (auto command = request.commands.begin(); command != request.commands.end(); ++command) {
        // A command against itself shows how noisy the machine is.
        const auto copy = std::count(request.commands.begin(), command, *command) + 1;
        runner.add(*command + (copy > 1 ? " #" + std::to_string(copy) : ""),
                   [&, command](BenchTimer& timer) { sampler.sample(*command, timer); });
    }
    return request.once ? runner.run_once() : runner.run();
}

BenchResult load(const std::string& path) {
    try {
        return bench_result_of(read_file_within(path, 256));
    } catch (const BadJson& bad) {
        return {.error = bad.what()};
    }
}

} // namespace

int bench(const BenchRequest& request, const ReadOptions& options) {
    if (request.commands.empty() == request.saved.empty()) {
        return fail("bench needs commands, each in quotes, or else --read");
    }
    try {
        const BenchResult result =
            request.saved.empty() ? measure(request, options) : load(request.saved);
        if (!result.error.empty()) {
            const std::string file =
                request.saved.empty() ? "" : join_text(Printable{request.saved}, ": ");
            return fail(file + result.error);
        }
        const RunMetric metric =
            request.metric.empty() ? RunMetric{} : RunMetric::parse(request.metric);
        if (!request.as_json && !request.metric.empty()) {
            std::cout << "Each sample is one run's " << metric.words() << ".\n\n";
        }
        std::cout << (request.as_json ? json_of(result) : bench_text(result, metric.unit()));
        const bool is_slower =
            std::ranges::any_of(result.differences, [&](const Difference& difference) {
                return difference.verdict == Verdict::slower && !result.variants.empty() &&
                       difference.b == result.variants[0].name;
            });
        return request.fail_if_slower && is_slower ? 2 : 0;
    } catch (const CommandFailure& failure) {
        std::cerr << "perfring: " << failure.message;
        return failure.status;
    }
}

} // namespace perfring::cli
