// Writes a Capture as a trace: its last frames, its kept hitches and the whole run's summary.
#include <perfring/report.hpp>

#include "model/capture_data.hpp"
#include "trace/lines.hpp"

#include <map>

namespace perfring {
namespace detail {
namespace {

void write_names(std::string& out, const Capture& capture) {
    const RunDetails& details = capture.details();
    write_header(out, details, TraceSource::memory);
    if (details.width != 0 || !details.gpu.empty()) {
        write_display(out, details.gpu, details.width, details.height);
    }
    for (std::uint32_t id = 0; id < capture.threads().size(); ++id) {
        write_thread(out, id, capture.threads()[id]);
    }
    for (std::uint32_t id = 1; id < capture.paths().size(); ++id) {
        write_path(out, id, capture.paths()[id]);
    }
    const std::vector<SectionSummary>& sections = capture.summary().sections;
    for (std::uint32_t id = 1; id < sections.size(); ++id) {
        write_section(out, id, sections[id].name, sections[id].expect_slow);
    }
}

void write_frames(std::string& out, const Capture& capture) {
    struct Copy {
        const FrameRecord* frame;
        bool is_context;
    };
    std::map<std::uint64_t, Copy> copies;
    for (const FrameRecord& frame : capture.frames()) {
        copies[frame.frame] = {&frame, false};
    }
    for (const Hitch& hitch : capture.hitches()) {
        for (const FrameRecord& frame : hitch.frames) {
            Copy& copy = copies.try_emplace(frame.frame, Copy{&frame, true}).first->second;
            copy.frame = copy.frame->has_detail ? copy.frame : &frame;
        }
    }
    for (const auto& [number, copy] : copies) {
        write_frame(out, *copy.frame, copy.is_context);
    }
}

} // namespace
} // namespace detail

std::string trace_of(const Capture& capture) {
    std::string out;
    detail::write_names(out, capture);
    detail::write_frames(out, capture);
    for (const Hitch& hitch : capture.hitches()) {
        detail::write_hitch(out, hitch);
    }
    for (const HeapSnapshot& snapshot : capture.heap_snapshots()) {
        detail::write_snapshot(out, snapshot);
    }
    if (const Hang* const hang = capture.hang()) {
        detail::write_hang(out, *hang);
    }
    if (const detail::CaptureData* const data = data_if_any(capture);
        data != nullptr && data->outline && capture.frames().size() < capture.summary().frames) {
        detail::write_outline(out, *data->outline);
    }
    detail::write_latencies(out, capture.latencies());
    detail::write_summary(out, capture.summary(), capture.details().ended);
    for (const std::string& note : capture.details().notes) {
        detail::write_note(out, note);
    }
    return out;
}

} // namespace perfring
