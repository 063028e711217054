// `perfring report` for many runs. It reads them on every core, and keeps only a little of each.
#include "console.hpp"
#include "playtest/playtest.hpp"
#include "report.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <iostream>
#include <thread>

namespace perfring::cli {
namespace {

using namespace detail;

/// What came of one file.
struct FileOutcome {
    std::optional<PlaytestRun> run{};
    std::vector<std::string> warnings{};
    std::string error{};
};

class PlaytestReader {
public:
    PlaytestReader(const ReportRequest& request, const ReadOptions& options, const Symbols& symbols)
        : examples(!request.html.empty()), request_(request), options_(options), symbols_(symbols) {
    }

    /// In the order of the files.
    [[nodiscard]] std::vector<FileOutcome> read_all(std::span<const RunFile> files);

    WorstExamples examples;

private:
    [[nodiscard]] FileOutcome read_one(const RunFile& file, std::size_t number);

    const ReportRequest& request_;
    const ReadOptions& options_;
    const Symbols& symbols_;
};

FileOutcome PlaytestReader::read_one(const RunFile& file, std::size_t number) {
    ReadResult result = read_file(file.path, options_);
    if (result.is_summary || (!file.must_be_a_run && !has_data(result))) {
        return {.warnings = {"skipped " + result.error}};
    }
    FileOutcome outcome{.warnings = result.warnings, .error = result.error};
    if (has_data(result)) {
        symbols_.name(result.capture);
        PlaytestRun& run = outcome.run.emplace(file.name, result);
        examples.offer(number, run, result.capture);
        if (request_.as_json) {
            Json json(run.json);
            write_run(json.open('{'), file.path, result);
        }
    }
    return outcome;
}

std::vector<FileOutcome> PlaytestReader::read_all(std::span<const RunFile> files) {
    std::vector<FileOutcome> outcomes(files.size());
    std::atomic<std::size_t> started = 0;
    std::atomic<std::size_t> done = 0;
    std::vector<std::future<void>> workers(
        std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, files.size()));
    for (std::future<void>& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (std::size_t index = 0; (index = started++) < files.size(); ++done) {
                outcomes[index] = read_one(files[index], index);
            }
        });
    }
    Progress progress;
    for (std::future<void>& worker : workers) {
        while (worker.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
            progress.show(
                Line("read ", Grouped{done.load()}, " of ", Count{files.size(), "file", "files"}));
        }
        worker.get();
    }
    return outcomes;
}

} // namespace

int report_playtest(const ReportRequest& request, ReadOptions options, const Symbols& symbols,
                    bool prints) {
    if (!request.png.empty() || !request.svg.empty()) {
        return fail("--png and --svg show one run; name one file, or use --html");
    }
    options.keep = request.html.empty() ? Keep::summary : Keep::hitches;
    const std::vector<RunFile> files = find_run_files(request.files);
    PlaytestReader reader(request, options, symbols);
    std::vector<PlaytestRun> runs;
    std::vector<DamagedFile> damaged;
    for (std::size_t index = 0; FileOutcome & outcome : reader.read_all(files)) {
        const RunFile& file = files[index++];
        std::ranges::for_each(outcome.warnings, warn);
        if (!outcome.error.empty()) {
            fail(outcome.error);
            // An error starts with the file's whole path, which is not for a page.
            damaged.push_back(
                {file.name, outcome.error.substr(join_text(Printable{file.path}, ": ").size())});
        }
        if (outcome.run) {
            runs.push_back(std::move(*outcome.run));
        }
    }
    // Files that were named one by one are each meant.
    if (std::ranges::any_of(request.files, is_playtest_folder)) {
        if (const std::size_t count = merge_reports_into_their_runs(runs); count != 0) {
            warn(Line(Count{count, "file has", "files have"},
                      " less of a run than another file has, and added only notes"));
        }
    }
    Playtest playtest(std::move(runs), reader.examples);
    playtest.damaged = std::move(damaged);
    std::ranges::copy(symbols.misses(), std::back_inserter(playtest.warnings));
    std::ranges::for_each(playtest.warnings, warn);

    if (prints && request.as_json) {
        std::string text;
        Json json(text);
        write_playtest_fields(json.open('{').field("version", REPORT_JSON_VERSION), playtest);
        json.close('}');
        std::cout << text << '\n';
    } else if (prints) {
        std::cout << playtest_text(playtest);
    }
    if (!request.html.empty()) {
        write_output(request.html, playtest_page(playtest, request.style));
    }
    if (!request.markdown.empty()) {
        write_output(request.markdown, playtest_markdown(playtest, request.style));
    }
    return playtest.damaged.empty() ? 0 : 1;
}

} // namespace perfring::cli
