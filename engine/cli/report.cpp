#include <perfring/report.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "report/exports.hpp"
#include "report/headline.hpp"
#include "report/text_report.hpp"
#include "report/words.hpp"

#include <iostream>

namespace perfring::cli {
namespace {

using namespace detail;

constexpr std::uint32_t JSON_VERSION = 1;

void write_run(Json& json, const std::string& file, const ReadResult& result) {
    write_run_fields(json.field("file", file).field("format", result.format), result.capture);
}

std::string json_of(const std::string& file, const ReadResult& result) {
    std::string text;
    Json json(text);
    write_run(json.open('{').field("version", JSON_VERSION), file, result);
    SuspectTotals suspects;
    suspects.add(result.capture, file);
    write_suspects_field(json, suspects);
    json.close('}');
    return text + '\n';
}

std::string text_of(const std::string& file, const ReadResult& result) {
    const std::string details = details_text(result.capture.details());
    const char* const of = details.empty() ? "" : " of ";
    return join_text(Printable{file}, ": ", result.format, of, details, '\n') +
           text_report(result.capture);
}

int report_one(const ReportRequest& request, const ReadOptions& options) {
    const bool output_is_taken =
        check_outputs({request.png, request.svg, request.html}, request.as_json);
    const std::string& file = request.files[0];
    const ReadResult result = read_run(file, options);
    if (!has_data(result)) {
        return 1;
    }
    if (!output_is_taken) {
        std::cout << (request.as_json ? json_of : text_of)(file, result);
    }
    for (const auto& [path, bytes_of] :
         {std::pair(request.png, &png_of), std::pair(request.svg, &svg_of),
          std::pair(request.html, &html_of)}) {
        if (!path.empty()) {
            write_output(path, bytes_of(result.capture));
        }
    }
    return result.error.empty() ? 0 : 1;
}

int report_playtest(const ReportRequest& request, const ReadOptions& options) {
    if (options.keep != Keep::summary) {
        return fail("--png, --svg and --html show one run; name one file");
    }
    SuspectTotals suspects;
    std::size_t run_count = 0;
    std::string headlines = "\n";
    std::string text;
    Json json(text);
    json.open('{').field("version", JSON_VERSION).key("runs").open('[');
    int status = 0;
    for (const std::string& file : request.files) {
        const ReadResult result = read_run(file, options, /*skips_summary=*/true);
        status = result.error.empty() || result.is_summary ? status : 1;
        if (!has_data(result)) {
            continue;
        }
        ++run_count;
        suspects.add(result.capture, file);
        headlines.append(Line(Printable{file}, ": ", finding(result.capture))) += '\n';
        if (request.as_json) {
            write_run(json.open('{'), file, result);
            json.close('}');
        }
    }
    write_suspects_field(json.close(']'), suspects);
    json.close('}');
    std::cout << (request.as_json ? text + '\n' : playtest_report(suspects, run_count) + headlines);
    return status;
}

} // namespace

int report(const ReportRequest& request, const ReadOptions& options) {
    ReadOptions needed = options;
    needed.keep = request.png.empty() && request.svg.empty() && request.html.empty()
                      ? Keep::summary
                      : Keep::everything;
    return (request.files.size() == 1 ? report_one : report_playtest)(request, needed);
}

} // namespace perfring::cli
