#include "ui/panel/whole_run.hpp"

#include "model/capture_data.hpp"

namespace perfring::detail {

std::span<const FrameRecord> WholeRun::frames_of(const Capture& capture) {
    const CaptureData* const data = data_if_any(capture);
    frames_.clear();
    if (data == nullptr || !data->outline || capture.frames().empty()) {
        return frames_;
    }
    FrameRecord record;
    record.budget_ns = capture.frames().back().budget_ns;
    record.typical_ns = capture.frames().back().typical_ns;
    record.has_detail = true;
    for (const RunOutline::Stretch& stretch : data->outline->stretches()) {
        // The numbers stay in order, so that they can be searched.
        record.frame = stretch.frame != 0 ? stretch.frame : record.frame;
        record.start_ns = frames_.size() * data->outline->stretch_ns();
        record.times.frame_ns = stretch.frame_ns;
        record.status = stretch.status;
        frames_.push_back(record);
    }
    return frames_;
}

} // namespace perfring::detail
