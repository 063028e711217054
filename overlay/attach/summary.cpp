#include "launcher.hpp"

#include "protocol.hpp"
#include "report/games_heap.hpp"
#include "report/headline.hpp"
#include "report/smoothness.hpp"
#include "report/text_report.hpp"

namespace perfring::attach {

std::string short_summary(const Capture& capture) {
    using namespace detail;
    std::string text(Line("perfring-attach: ", Printable{capture.details().program}, ": ",
                          finding(capture), '\n'));
    if (const Hang* const hang = capture.hang()) {
        text += "  " + hang->text + '\n' + other_threads_text(*hang);
    }
    if (const TimeStats& frame = capture.summary().frame; frame.count != 0) {
        text += Line("  p50 ", ms_text(frame.p50_ns).view(), "  p95 ", ms_text(frame.p95_ns).view(),
                     "  p99 ", ms_text(frame.p99_ns).view(), "  max ", ms_text(frame.max_ns).view(),
                     " ms, ", over_budget_text(capture), '\n')
                    .view();
    }
    for (const RunProblem& problem : run_problems(capture)) {
        text += join_text("  ", problem.title, ": ", problem.text, "\n      ",
                          advice_text(problem.advice), '\n');
    }
    if (!capture.heap_snapshots().empty()) {
        const HeapSnapshot& last = capture.heap_snapshots().back();
        text += join_text("  Heap at frame ", last.frame, ": ", Bytes{games_heap(last).live_bytes},
                          ". ", own_memory_text(last), '\n');
    }
    for (const std::string& line : leak_lines(capture.summary())) {
        text += "  " + line + '\n';
    }
    for (const Hitch* const hitch : worst_hitches(capture, 3)) {
        text += verdict_lines(*hitch, "  ");
    }
    return text;
}

const char* why_no_frames(const std::filesystem::path& folder) {
    const auto has = [&](Note note) {
        std::error_code unknown;
        return std::filesystem::exists(folder / NOTE_FILES[static_cast<std::size_t>(note)],
                                       unknown);
    };
    if (has(Note::refused)) {
        return nullptr;
    }
    return has(Note::preloaded)
               ? "no frame was shown through SDL, GLX, EGL or Vulkan by a 64-bit program that kept "
                 "LD_PRELOAD"
               : "it is static, 32-bit or set-user-ID, or ended while it was being loaded";
}

} // namespace perfring::attach
