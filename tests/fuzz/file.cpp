// Any bytes as a file: the line source, whichever reader they look to be for, and every output.
#include <perfring/read.hpp>
#include <perfring/report.hpp>

#include "report/exports.hpp"
#include "report/heap_report.hpp"
#include "report/picture/run_picture.hpp"
#include "report/text_report.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace {

using namespace perfring;

ReadResult read_bytes(std::string_view bytes, const ReadOptions& options) {
    static const int file = memfd_create("input", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) < 0) {
        std::abort();
    }
    return read_file("/proc/self/fd/" + std::to_string(file), options);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ReadOptions options{.first_frame = size % 7 == 0 ? 3U : 0U,
                              .frame_span = size % 5 == 0 ? "a" : "",
                              .budget_ms = size % 11 == 0 ? 5.0 : 0.0};
    const ReadResult result = read_bytes({reinterpret_cast<const char*>(data), size}, options);
    // The outputs take far longer than the parsers, so they get only some of the inputs.
    if (size % 16 != 0) {
        return 0;
    }
    const Capture& run = result.capture;
    detail::Drawing drawing("");
    draw_run(drawing, run);
    std::ostringstream exported;
    detail::write_chrome(exported, run);
    detail::write_csv(exported, run);
    std::string fields;
    detail::Json json(fields);
    detail::write_run_fields(json.open('{'), run);
    if (!run.heap_snapshots().empty()) {
        const detail::HeapStretch stretch(run);
        fields += heap_report(run, stretch) + heap_json(run, stretch);
    }
    const std::string shown = fields + result.error + detail::text_report(run) + markdown_of(run) +
                              html_of(run) + svg_text(drawing);
    if (shown.find('\x1B') != std::string::npos) {
        std::abort();
    }
    return 0;
}
