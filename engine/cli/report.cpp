#include "report.hpp"

#include <perfring/report.hpp>

#include "console.hpp"
#include "report/exports.hpp"
#include "report/headline.hpp"
#include "report/markup.hpp"
#include "report/page/page.hpp"
#include "report/picture/run_picture.hpp"
#include "report/text_report.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <iostream>

namespace perfring::cli {
namespace {

using namespace detail;

std::string json_of(const std::string& file, const ReadResult& result) {
    std::string text;
    Json json(text);
    write_run(json.open('{').field("version", REPORT_JSON_VERSION), file, result);
    SuspectTotals suspects;
    suspects.add(result.capture, file);
    json.list("suspects", suspects.ranked(), [&](const SuspectTotal& suspect) {
        write_suspect_fields(json.open('{'), suspect);
        json.close('}');
    });
    json.close('}');
    return text + '\n';
}

std::string text_of(const std::string& file, const ReadResult& result) {
    const std::string details = details_text(result.capture.details());
    const char* const of = details.empty() ? "" : " of ";
    return join_text(Printable{file}, ": ", result.format, of, details, '\n') +
           text_report(result.capture);
}

int report_one(const ReportRequest& request, ReadOptions options, const Symbols& symbols,
               bool prints) {
    const RunFile file = find_run_files(request.files)[0];
    options.keep = request.png.empty() && request.svg.empty() && request.html.empty()
                       ? Keep::summary
                       : Keep::everything;
    ReadResult result = read_run(file.path, options);
    if (!has_data(result)) {
        return 1;
    }
    symbols.name(result.capture);
    std::ranges::for_each(symbols.misses(), warn);
    if (prints) {
        std::cout << (request.as_json ? json_of : text_of)(file.path, result);
    }
    const Capture& run = result.capture;
    ReportStyle style = request.style;
    // A trace names its game, and a log may name nothing.
    style.source = run.details().started_unix_s == 0 ? file.name + ", " + result.format : "";
    if (!request.png.empty()) {
        write_output(request.png, run_png(run, style));
    }
    if (!request.svg.empty()) {
        write_output(request.svg, run_svg(run, style));
    }
    if (!request.html.empty()) {
        write_output(request.html, run_page(run, style));
    }
    if (!request.markdown.empty()) {
        write_output(request.markdown, markdown_title(style.title) + markdown_of(run));
    }
    return result.error.empty() ? 0 : 1;
}

} // namespace

void write_run(Json& json, const std::string& path, const ReadResult& result) {
    write_run_fields(json.field("file", path).field("format", result.format), result.capture);
}

int report(const ReportRequest& request, const ReadOptions& options) {
    const bool prints =
        !check_outputs({request.png, request.svg, request.html, request.markdown}, request.as_json);
    const Symbols symbols(request.symbols);
    const bool is_one_run = request.files.size() == 1 && !is_playtest_folder(request.files[0]);
    return (is_one_run ? report_one : report_playtest)(request, options, symbols, prints);
}

} // namespace perfring::cli
