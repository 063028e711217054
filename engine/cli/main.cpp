#include "commands.hpp"
#include "console.hpp"
#include "options.hpp"
#include "stats/text.hpp"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>
#include <optional>

namespace perfring::cli {
namespace {

/// What the flags fill in, and the status of the command that they name.
struct Program {
    Program();

    /// A command that reads files.
    template <class Request, class Files>
    CLI::App& add(const char* name, const char* what, Request& request, Files& files,
                  int (*run)(const Request&, const ReadOptions&)) {
        CLI::App& command = *app.add_subcommand(name, what);
        command.add_option("FILE", files)->required()->type_name("");
        add_choices(command, options);
        command.callback([this, &request, run] { status = run(request, options); });
        return command;
    }
    void add_report();
    void add_export();
    void add_heap();

    CLI::App app{"Says what stuttered, and why, from a perfring trace or another tool's log.",
                 "perfring"};
    ReadOptions options;
    ReportRequest reporting;
    ExportRequest exporting;
    HeapRequest weighing;
    std::optional<int> status;
};

void add_output(CLI::App& command, const char* flag, std::string& path, const std::string& what) {
    command.add_option(flag, path, what + ", to a new file or -")->type_name("F");
}

Program::Program() {
    app.footer("FILE is a perfring trace, a log of PresentMon, CapFrameX, OCAT, FrameView or "
               "MangoHud, a Chrome\n"
               "trace, or a column of frame times, gzipped or not. The exit status is 1 for a bad "
               "flag or file.");
    app.set_version_flag("--version", PERFRING_VERSION);
    app.require_subcommand(0, 1);
    add_report();
    add_export();
    add_heap();
}

void Program::add_report() {
    CLI::App& command =
        add("report", "Frame times and hitches; of many files, their suspects ranked", reporting,
            reporting.files, report);
    command.add_flag("--json", reporting.as_json, "For a script");
    add_output(command, "--png", reporting.png, "The picture for a bug report");
    add_output(command, "--svg", reporting.svg, "The same as SVG");
    add_output(command, "--html", reporting.html, "A page that works offline");
}

void Program::add_export() {
    CLI::App& command =
        add("export", "The frames, for another tool", exporting, exporting.file, export_frames);
    add_output(command, "--chrome", exporting.chrome, "For Perfetto or speedscope");
    add_output(command, "--csv", exporting.csv, "A row a frame");
    command.get_option("--csv")->excludes("--chrome");
}

void Program::add_heap() {
    CLI::App& command =
        add("heap", "What held the heap, and what grew", weighing, weighing.file, heap);
    add_frame_option(command, "--from", weighing.from,
                     "Since the last snapshot by this frame (the first)");
    add_frame_option(command, "--to", weighing.to, "At the last snapshot by this frame (the last)");
}

int run(int count, const char* const* arguments) {
    Program program;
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
    try {
        const int status = cli::run(count, arguments);
        return std::cout.flush() ? status : cli::complain("cannot write to standard output");
    } catch (const std::exception& error) {
        return cli::complain(perfring::detail::Line(perfring::detail::Printable{error.what()}));
    }
}
