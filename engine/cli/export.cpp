#include "base/text.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "report/exports.hpp"
#include "report/files.hpp"

#include <cstring>
#include <fstream>
#include <iostream>

namespace perfring::cli {

int export_frames(const ExportRequest& request, const ReadOptions& options) {
    using namespace detail;
    const std::string& path = request.chrome.empty() ? request.csv : request.chrome;
    if (path.empty()) {
        return fail("export needs --chrome or --csv");
    }
    check_outputs({path});
    const ReadResult result = read_run(request.file, options);
    if (!has_data(result)) {
        return 1;
    }
    if (result.capture.frames().size() < result.capture.summary().frames) {
        warn(Line("only the last ", Grouped{result.capture.frames().size()},
                  " frames are at hand; in a streamed trace, --frames picks others"));
    }
    std::ofstream stream;
    if (path != "-") {
        stream.open(path_of(path), std::ios::binary);
    }
    std::ostream& out = path != "-" ? stream : std::cout;
    if (out) {
        (request.chrome.empty() ? write_csv : write_chrome)(out, result.capture);
    }
    if (!out.flush()) {
        return fail(cannot_write(path, std::strerror(errno)).error);
    }
    return result.error.empty() ? 0 : 1;
}

} // namespace perfring::cli
