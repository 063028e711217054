#include "commands.hpp"

#include "stats/text.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>
#include <iostream>

namespace perfring::cli {
namespace {

/// Leaves `frame` as it is if the text is empty.
void parse_frame(const std::string& flag, std::string_view text, std::uint64_t& frame) {
    const char* const end = text.data() + text.size();
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the end
    if (const auto parsed = std::from_chars(text.data(), end, frame);
        !text.empty() && (parsed.ptr != end || parsed.ec != std::errc())) {
        throw CLI::ValidationError(flag, std::string(text) + " is not a frame number");
    }
}

void add_frame_option(CLI::App& command, const std::string& flag, std::uint64_t& frame,
                      const std::string& help) {
    command
        .add_option_function<std::string>(
            flag, [flag, &frame](const std::string& text) { parse_frame(flag, text, frame); }, help)
        ->type_name("N");
}

void add_choices(CLI::App& command, ReadOptions& options) {
    const auto take_range = [&options](const std::string& range) {
        const std::size_t colon = range.find(':');
        parse_frame("--frames", std::string_view(range).substr(0, colon), options.first_frame);
        parse_frame("--frames", std::string_view(range).substr(colon + 1), options.last_frame);
        if (colon == std::string::npos || options.first_frame > options.last_frame) {
            throw CLI::ValidationError("--frames",
                                       "it takes FIRST:LAST, as in 100:700, 100: or :700");
        }
    };
    const std::string group = "Choosing frames";
    command.add_option_function<std::string>("--frames", take_range, "Only these, both included")
        ->type_name("A:B")
        ->group(group);
    command.add_option("--section", options.section, "Only this section")
        ->type_name("NAME")
        ->group(group);
    command.add_option("--process", options.process, "Which process in a PresentMon log")
        ->type_name("NAME|PID")
        ->group(group);
    command
        .add_option("--frame-span", options.frame_span,
                    "The event that starts each frame of a Chrome trace")
        ->type_name("TEXT")
        ->group(group);
    command.add_option("--budget-ms", options.budget_ms, "Judge by this budget")
        ->type_name("N")
        ->group(group);
}

int run(int count, const char* const* arguments) {
    CLI::App app("Says what stuttered, and why, from a perfring trace or another tool's log.",
                 "perfring");
    app.footer("FILE is a perfring trace, a log of PresentMon, CapFrameX, OCAT, FrameView or "
               "MangoHud, a Chrome\n"
               "trace, or a column of frame times, gzipped or not. The exit status is 1 for a bad "
               "flag or file.");
    app.set_version_flag("--version", PERFRING_VERSION);
    app.require_subcommand(0, 1);
    std::vector<std::string> files;
    ReadOptions options;
    const auto add_command = [&](const char* name, const char* what, int most_files) {
        CLI::App* const command = app.add_subcommand(name, what);
        command->add_option("FILE", files)->required()->expected(1, most_files)->type_name("");
        add_choices(*command, options);
        return command;
    };

    bool as_json = false;
    CLI::App* const reporting =
        add_command("report", "Frame times and hitches; of many files, their suspects ranked", -1);
    reporting->add_flag("--json", as_json, "For a script");

    std::string chrome;
    std::string csv;
    CLI::App* const exporting = add_command("export", "The frames, for another tool", 1);
    CLI::Option* const to_chrome =
        exporting->add_option("--chrome", chrome, "A new file for Perfetto or speedscope, or -")
            ->type_name("F");
    exporting->add_option("--csv", csv, "A new file with a row a frame, or -")
        ->type_name("F")
        ->excludes(to_chrome);

    std::uint64_t from = 0;
    std::uint64_t to = UINT64_MAX;
    CLI::App* const weighing = add_command("heap", "What held the heap, and what grew", 1);
    add_frame_option(*weighing, "--from", from,
                     "Since the last snapshot by this frame (the first)");
    add_frame_option(*weighing, "--to", to, "At the last snapshot by this frame (the last)");

    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& asked) {
        return app.exit(asked);
    }
    if (reporting->parsed()) {
        return report(files, options, as_json);
    }
    if (files.size() > 1) {
        return complain("only report takes more than one file");
    }
    if (exporting->parsed()) {
        return chrome.empty() && csv.empty() ? complain("export needs --chrome or --csv")
                                             : export_frames(files[0], options, chrome, csv);
    }
    if (weighing->parsed()) {
        return heap(files[0], options, from, to);
    }
    std::cerr << app.help();
    return 1;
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
