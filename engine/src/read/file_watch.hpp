#pragma once

#include <perfring/run_details.hpp>

#include "analysis/beat_watch.hpp"
#include "analysis/judder_watch.hpp"
#include "analysis/trends.hpp"

namespace perfring::detail {

/// Looks for trends, a beat and judder in the frames of a file, with the same analysis as a live
/// run.
class FileWatch {
public:
    FileWatch(const RunDetails& details, const std::vector<PathInfo>& paths)
        : details_(details), paths_(paths), spans_(0) {}

    /// Before the frame is judged. `shown_ns` is how long it was on the screen, if the file says.
    /// Returns BeatWatch::longest_ns().
    std::uint64_t watch_pacing(const FrameRecord& frame, std::optional<std::uint64_t> shown_ns,
                               bool is_chosen) noexcept;
    /// After a chosen frame has been judged.
    void add(const FrameRecord& frame);
    void write(RunSummary& summary) const;

private:
    const RunDetails& details_;
    const std::vector<PathInfo>& paths_;
    BeatWatch beat_watch_;
    std::optional<Beat> beat_; // in the chosen frames
    JudderWatch judder_;
    SpanTrends spans_;
};

} // namespace perfring::detail
