#include "base/text.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "options.hpp"
#include "system.hpp"

#include <CLI/Validators.hpp>

#include <iostream>
#include <optional>
#include <sstream>

namespace perfring::cli {
namespace {

/// The command line. After add() has declared each command, `app.parse()` fills in the request of
/// the one that was named and runs it. CLI11 points into the requests, so they are static.
struct Program {
    /// Declares a command that takes files, and the flags that choose frames from them.
    template <class Request, class Files>
    CLI::App& add(const char* name, const char* what, Request& request, Files& files,
                  int (*run)(const Request&, const ReadOptions&), const char* operand = "FILE") {
        CLI::App& command = *app.add_subcommand(name, what);
        command.add_option(operand, files)->required()->type_name("");
        add_choices(command, options);
        command.callback([this, &request, run] { status = run(request, options); });
        return command;
    }

    CLI::App app{"Says what stuttered, and why, from a perfring trace or another tool's log.",
                 "perfring"};
    ReadOptions options;
    std::optional<int> status; ///< the exit status; none if no command was named
};

void add_output(CLI::App& command, const char* flag, std::string& path, const std::string& what) {
    add_value_option(command, flag, "F", path, what + ", to a new file or -");
}

void add_judging(CLI::App& command, std::vector<std::string>& horizons, bool& fail_if_slower,
                 bool& as_json) {
    add_value_option(command, "--horizon", "H", horizons,
                     "A difference that matters: 0% (the default), 1.5%, 0.5ms")
        ->allow_extra_args(false)
        ->delimiter(',');
    command.add_flag("--fail-if-slower", fail_if_slower,
                     "Exit with status 2 if the verdict is slower");
    command.add_flag("--json", as_json, "For a script");
}

void add_symbols(CLI::App& command, std::vector<std::string>& folders) {
    add_value_option(command, "--symbols", "FOLDER", folders,
                     "Unstripped binaries or debug files, to name a stripped build's stacks")
        ->allow_extra_args(false);
}

void parse_size(const std::string& text, detail::ReportStyle& style) {
    std::istringstream parts(text);
    char between = 0;
    parts >> style.width >> between >> style.height;
    if (!parts || !parts.eof() || (between != 'x' && between != 'X') || style.width < 640 ||
        style.height < 360 || style.width > 8192 || style.height > 8192) {
        throw CLI::ValidationError("--size", "it takes WIDTHxHEIGHT, from 640x360 to 8192x8192");
    }
}

void add_style(CLI::App& command, detail::ReportStyle& style) {
    const auto add = [&](const char* flag, const char* type, const char* help,
                         const std::function<void(const std::string&)>& take) {
        return command.add_option_function<std::string>(flag, take, help)->type_name(type);
    };
    add("--size", "WxH", "Of the picture (1600x900)",
        [&style](const std::string& text) { parse_size(text, style); });
    add("--theme", "", "Of the picture and the page (dark)", [&style](const std::string& name) {
        style.scheme = name == "light" ? detail::ColourScheme::light : detail::ColourScheme::dark;
    })->check(CLI::IsMember({"dark", "light"}));
    add("--title", "TEXT", "Goes above the finding, in all but the text and the JSON",
        [&style](const std::string& text) {
            style.title = text.empty() ? "" : detail::Line(detail::Printable{text}).view();
        });
}

void add_report(Program& program) {
    static ReportRequest request;
    CLI::App& command = program.add(
        "report", "Frame times and hitches; of many files or a folder, their suspects ranked",
        request, request.files, report);
    command.add_flag("--json", request.as_json, "For a script");
    add_output(command, "--png", request.png, "The picture for a bug report");
    add_output(command, "--svg", request.svg, "The same as SVG");
    add_output(command, "--html", request.html, "A page that works offline");
    add_output(command, "--markdown", request.markdown, "Text to paste");
    add_style(command, request.style);
    add_symbols(command, request.symbols);
}

void add_export(Program& program) {
    static ExportRequest request;
    CLI::App& command =
        program.add("export", "The frames, for another tool", request, request.file, export_frames);
    add_output(command, "--chrome", request.chrome, "For Perfetto or speedscope");
    add_output(command, "--csv", request.csv, "A row a frame");
    command.get_option("--csv")->excludes("--chrome");
}

void add_heap(Program& program) {
    static HeapRequest request;
    CLI::App& command =
        program.add("heap", "What held the heap, and what grew", request, request.file, heap);
    add_whole_option(command, "--from", request.from,
                     "Since the last snapshot by this frame (the first)");
    add_whole_option(command, "--to", request.to, "At the last snapshot by this frame (the last)");
    command.add_flag("--json", request.as_json, "For a script");
    add_symbols(command, request.symbols);
}

void add_check(Program& program, const std::string& typed) {
    static CheckRequest request{.command = typed};
    CLI::App& command =
        program.add("check", "Whether a run keeps to its budgets", request, request.file, check);
    add_value_option(command, "--budgets", "F", request.budgets, "The budget file")->required();
    add_value_option(command, "--budget", "NAME", request.budget, "Only the entries of this name");
    add_value_option(command, "--workload", "NAME", request.workload,
                     "Only this workload's (the run's own, if it has any)");
    add_whole_option(command, "--warmup", request.warmup, "Leave out the first frames (0)");
    add_value_option(command, "--machine", "NAME", request.machine,
                     "What to call this machine (its CPU)");
    command.add_flag("--skip-times", request.skip_times,
                     "Leave out times, hitches and stutter, away from the reference machine");
    command.add_flag("--allow-cut-short", request.allow_cut_short,
                     "Pass the trace of a game that crashed, was killed or is still running");
    command.add_flag("--record", request.record,
                     "Write the figures into the budget file, and add a baseline");
    add_value_option(command, "--baselines", "FOLDER", request.baselines,
                     "Where --record adds it; the default is baselines/, beside the budget file");
    add_value_option(command, "--markdown", "F", request.markdown,
                     "Add a table to the end of this file");
}

void add_compare(Program& program) {
    static CompareRequest request;
    CLI::App& command =
        program.add("compare", "Whether runs after a change are slower than runs before it",
                    request, request.before, compare, "BEFORE");
    add_value_option(command, "--vs", "AFTER", request.after,
                     "The runs after; five a side is a good number")
        ->required();
    add_value_option(command, "--metric", "M", request.metric,
                     "One figure, in place of p95 and stutter together: stutter, hitches, p50, "
                     "p95, p99, max, min or mean; or busy:p95, gpu:p50, allocs:p50, ...");
    add_judging(command, request.horizons, request.fail_if_slower, request.as_json);
    add_output(command, "--png", request.png, "Both distributions");
    add_output(command, "--svg", request.svg, "The same as SVG");
    add_symbols(command, request.symbols);
}

void add_bench(Program& program) {
    static BenchRequest request;
    CLI::App& command =
        program.add("bench", "Runs commands in turn until it can tell which is slower", request,
                    request.commands, bench, "COMMAND");
    command.get_option("COMMAND")->required(false)->description(
        "For the shell; the first is the baseline");
    add_value_option(command, "--metric", "M", request.metric,
                     "Judge this figure of a perfring game's trace, as compare does");
    add_whole_option(command, "--warmups", request.options.warmups,
                     "Runs of each to throw away (5)");
    add_whole_option(command, "--samples", request.options.samples,
                     "Runs of each before the first look (50)");
    add_whole_option(command, "--batch", request.options.batch, "Runs of each between looks (10)");
    add_value_option(command, "--timeout", "S", request.options.timeout_s,
                     "Start no batch after this many seconds (60)");
    add_value_option(command, "--filter", "TEXT", request.options.filter,
                     "Only the commands that have this in them");
    command.add_flag("--once", request.once, "One warm-up and one run each, and no verdict");
    add_judging(command, request.options.horizons, request.fail_if_slower, request.as_json);
    add_value_option(command, "--read", "F", request.saved, "Show a result that --json saved");
}

int run(int count, const char* const* arguments) {
    Program program;
    program.app.footer("FILE is a perfring trace, a Chrome trace, a column of frame times, or a "
                       "log of PresentMon,\n"
                       "CapFrameX, OCAT, FrameView, MangoHud, FRAPS, Afterburner or Unreal's CSV "
                       "profiler, gzipped or\n"
                       "not. The exit status is 1 for a bad flag or file, and 2 for a budget that "
                       "failed or, with\n"
                       "--fail-if-slower, a regression.");
    program.app.set_version_flag("--version", PERFRING_VERSION);
    program.app.require_subcommand(0, 1);
    std::string typed = "perfring";
    for (int index = 1; index < count; ++index) {
        typed.append(" ").append(arguments[index]);
    }
    add_report(program);
    add_export(program);
    add_heap(program);
    add_check(program, typed);
    add_compare(program);
    add_bench(program);
    try {
        program.app.parse(count, arguments);
    } catch (const CLI::Success& asked) {
        return program.app.exit(asked);
    }
    if (!program.status) {
        std::cerr << program.app.help();
    }
    return program.status.value_or(1);
}

} // namespace
} // namespace perfring::cli

int main(int count, char** arguments) {
    namespace cli = perfring::cli;
    cli::prepare_console();
    try {
        const int status = cli::run(count, arguments);
        return std::cout.flush() ? status : cli::fail("cannot write to standard output");
    } catch (const std::exception& error) {
        return cli::fail(perfring::detail::Line(perfring::detail::Printable{error.what()}));
    }
}
