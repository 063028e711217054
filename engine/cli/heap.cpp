#include "base/text.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "report/heap_report.hpp"
#include "symbols.hpp"

#include <algorithm>
#include <iostream>

namespace perfring::cli {

int heap(const HeapRequest& request, const ReadOptions& options) {
    using namespace detail;
    if (request.from > request.to) {
        return fail("--from is after --to");
    }
    const Symbols symbols(request.symbols);
    ReadResult result = read_run(request.file, options);
    if (result.capture.heap_snapshots().empty()) {
        return result.error.empty()
                   ? fail(Line(
                         Printable{request.file},
                         " has no heap snapshots; they are in the trace of a game that links "
                         "perfring::heap or perfring::malloc, or ran under perfring-attach --heap"))
                   : 1;
    }
    symbols.name(result.capture);
    std::ranges::for_each(symbols.misses(), warn);
    const HeapStretch stretch(result.capture, std::max(request.from, options.first_frame),
                              std::min(request.to, options.last_frame));
    std::cout << (request.as_json ? heap_json : heap_report)(result.capture, stretch);
    return result.error.empty() ? 0 : 1;
}

} // namespace perfring::cli
